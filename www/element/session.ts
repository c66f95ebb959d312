// The life of an element's picture: when its work starts, what is on show, and whether that is still current.

import type { Presentation, ReportText } from "#wasm";
import type { ViewRequest } from "../engine/messages.ts";
import { type Chore, doLater, doNow, forget } from "./background.ts";
import { type Cost, costOf, isLarge, isSmall } from "./cost.ts";
import { Runner } from "./runner.ts";

export type Phase =
  /** The settings are new, or their work waits for its turn. */
  | { name: "due" }
  | { name: "running"; progress: number }
  | { name: "held"; cost: Cost }
  | { name: "stopped" }
  | { name: "failed"; error: unknown }
  | { name: "done" };

export interface Picture {
  /** It is freed when the next one has been drawn. */
  presentation: Presentation;
  text: ReportText;
  request: ViewRequest;
}

interface Job {
  request: ViewRequest;
  cost: Cost;
  isAskedFor: boolean;
}

export interface Host {
  /** Resolves once the change is on screen. */
  onChange(isNews: boolean): Promise<void>;
}

export class Session implements Chore {
  phase: Phase = { name: "due" };
  picture: Picture | undefined;
  readonly #host: Host;
  #runner: Runner | undefined;
  #job: Job | undefined;
  #isInSight = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Whether the picture belongs to earlier settings. */
  get isOld(): boolean {
    return this.picture !== undefined && this.picture.request !== this.#job?.request;
  }

  /** That of the current settings, once they are known to be sound. */
  get request(): ViewRequest | undefined {
    return this.#job?.request;
  }

  outcomeOf(key: string): Uint8Array | undefined {
    return this.#runner?.outcomeOf(key);
  }

  /** The settings have changed. Work under way goes on until `ask`, in case the new ones share it. */
  outdate(): void {
    this.#job = undefined;
    this.#enter({ name: "due" });
  }

  /** It throws if the request cannot be planned. */
  ask(module: WebAssembly.Module, request: ViewRequest, isAskedFor: boolean): void {
    this.#runner ??= new Runner(module, {
      onPresentation: (presentation, request) => void this.#show(presentation, request),
      onProgress: (progress) => this.phase.name === "running" && this.#enter({ name: "running", progress }),
      onEnd: (request, error) =>
        request === this.#job?.request && this.#end(error === undefined ? { name: "done" } : { name: "failed", error }),
    });
    this.#job = { request, cost: costOf(request), isAskedFor };
    this.#schedule();
  }

  setInSight(isInSight: boolean): void {
    if (isInSight === this.#isInSight) return;
    this.#isInSight = isInSight;
    if (this.phase.name === "due" || this.phase.name === "running") this.#schedule();
  }

  /** The reader asks for work that was held, stopped or lost. */
  resume(): void {
    if (this.#job) this.#job.isAskedFor = true;
    this.#schedule();
  }

  start(): void {
    if (!this.#job) return void forget(this);
    this.#runner?.request(this.#job.request);
    this.#enter({ name: "running", progress: 0 });
  }

  interrupt(): void {
    this.#runner?.stop();
    this.#enter({ name: "due" });
  }

  stop(): void {
    this.#end({ name: "stopped" });
  }

  fail(error: unknown): void {
    this.#job = undefined;
    this.#end({ name: "failed", error });
  }

  dispose(): void {
    forget(this);
    this.#runner?.dispose();
    this.#job = undefined;
    this.#isInSight = false;
  }

  /** An element with no place on the page is not printed either, so its work can wait. */
  shelve(): void {
    if (this.phase.name !== "due" && this.phase.name !== "running") return;
    forget(this);
    this.#runner?.stop();
    this.outdate();
  }

  #schedule(): void {
    if (!this.#job) return;
    const { cost, isAskedFor } = this.#job;
    if (isLarge(cost) && !isAskedFor) {
      this.#end({ name: "held", cost });
    } else if (this.#isInSight) {
      doNow(this);
      this.start();
    } else {
      this.interrupt();
      if (isSmall(cost)) doLater(this);
      else forget(this);
    }
  }

  #end(phase: Phase): void {
    this.#runner?.stop();
    forget(this);
    this.phase = phase;
    void this.#host.onChange(true);
  }

  #enter(phase: Phase): void {
    this.phase = phase;
    void this.#host.onChange(false);
  }

  async #show(presentation: Presentation, request: ViewRequest): Promise<void> {
    const replaced = this.picture;
    this.picture = { presentation, text: presentation.text(), request };
    await this.#host.onChange(true);
    replaced?.presentation.free();
  }
}
