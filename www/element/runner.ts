// Decides when an element's work starts and when its picture is replaced.

import type { Presentation } from "#wasm";
import type { ViewRequest } from "../engine/messages.ts";
import { Pool } from "../engine/pool.ts";
import { Tasks } from "../engine/tasks.ts";

/** Work younger than this may finish before a newer request starts, so a dragged slider still gets pictures. */
const GRACE_MS = 90;
/** Unfinished work is drawn no sooner than this after it starts, so quick work never flickers. */
const FIRST_DRAFT_MS = 70;
const DRAFT_MS = 120;

export interface Listener {
  onPresentation(presentation: Presentation, request: ViewRequest): void;
  onProgress(fraction: number): void;
  /** The latest request has ended, with an error or without. */
  onEnd(request: ViewRequest, error?: unknown): void;
}

let pool: Pool | undefined;

/** All the elements of a page share one pool. */
export function pagePool(module: WebAssembly.Module): Pool {
  pool ??= new Pool(module);
  return pool;
}

export class Runner {
  readonly #tasks: Tasks;
  readonly #listener: Listener;
  #waiting: ViewRequest | undefined;
  /** The run under way. Whatever an earlier one still says is ignored. */
  #run: { started: number; request: ViewRequest } | undefined;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  #draftTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(module: WebAssembly.Module, listener: Listener) {
    this.#tasks = new Tasks(pagePool(module));
    this.#listener = listener;
  }

  request(request: ViewRequest): void {
    this.#waiting = request;
    clearTimeout(this.#graceTimer);
    const grace = this.#run ? this.#run.started + GRACE_MS - performance.now() : 0;
    if (grace > 0) this.#graceTimer = setTimeout(() => this.#next(), grace);
    else void this.#next();
  }

  outcomeOf(key: string): Uint8Array | undefined {
    return this.#tasks.outcomeOf(key);
  }

  stop(): void {
    this.#waiting = undefined;
    this.#settle();
    this.#tasks.stop();
  }

  dispose(): void {
    this.stop();
    this.#tasks.dispose();
  }

  #settle(): void {
    this.#run = undefined;
    clearTimeout(this.#graceTimer);
    clearTimeout(this.#draftTimer);
    this.#draftTimer = undefined;
  }

  async #next(): Promise<void> {
    const request = this.#waiting;
    if (!request) return;
    this.#waiting = undefined;
    this.#settle();
    const run = { started: performance.now(), request };
    this.#run = run;
    let failure: unknown;
    try {
      await this.#tasks.start(request, () => this.#draftSoon());
      if (this.#run === run) this.#show();
    } catch (error) {
      failure = error;
    }
    if (this.#run !== run) return;
    this.#settle();
    this.#tasks.stop();
    if (this.#waiting) void this.#next();
    else this.#listener.onEnd(request, failure);
  }

  #draftSoon(): void {
    if (!this.#run) return;
    const age = performance.now() - this.#run.started;
    this.#draftTimer ??= setTimeout(
      () => {
        this.#draftTimer = undefined;
        this.#listener.onProgress(this.#tasks.progress);
        this.#show();
      },
      age < FIRST_DRAFT_MS ? FIRST_DRAFT_MS - age : DRAFT_MS,
    );
  }

  #show(): void {
    const presentation = this.#tasks.report();
    if (presentation && !presentation.isPending && this.#run)
      this.#listener.onPresentation(presentation, this.#run.request);
    else presentation?.free();
  }
}
