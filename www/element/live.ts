// Runs a view live. Its chain lives on in a worker of its own, and takes each new request's settings as it goes.

import { html, type TemplateResult } from "lit";
import { PlannedView } from "#wasm";
import type { ViewRequest } from "../engine/messages.ts";
import { Pool } from "../engine/pool.ts";
import { loadWasm } from "../engine/wasm.ts";
import { keepKeys } from "./keys.ts";
import type { Picture } from "./session.ts";

/** However high the speed, a frame takes no more steps than fit in about this time. */
const FRAME_MS = 25;

const nextFrame = () => new Promise(requestAnimationFrame);

export interface Host {
  /** Resolves once the change is on screen. */
  onChange(): Promise<void>;
  onError(error: unknown): void;
  /** Of the view's other tasks. */
  outcomeOf(key: string): Uint8Array | undefined;
}

export class Live {
  picture: Picture | undefined;
  readonly #host: Host;
  #pool: Pool | undefined;
  /** Absent while the view is out of sight, or has no sound settings. */
  #request: ViewRequest | undefined;
  #isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #isRunning = false;
  #lastFrame: Uint8Array | undefined;
  /** Steps that are due, and the most that one frame can afford. */
  #owed = 1;
  #affordable = 1;

  constructor(host: Host) {
    this.#host = host;
    if (!this.#isPlaying) this.#owed = 0;
  }

  follow(request: ViewRequest | undefined): void {
    this.#request = request;
    void this.#run();
  }

  /** The view's other tasks have news, which a paused picture would miss. */
  redraw(): void {
    if (!this.#isPlaying && this.picture && this.#lastFrame) void this.#show(this.picture.request, this.#lastFrame);
  }

  dispose(): void {
    this.#request = undefined;
    this.#pool?.close();
    this.#pool = undefined;
  }

  render(): TemplateResult {
    const set = (isPlaying: boolean, steps: number) => () => {
      this.#isPlaying = isPlaying;
      this.#owed = steps;
      void this.#host.onChange();
      void this.#run();
    };
    return html`
      <span class="offers" @keydown=${keepKeys}>
        <button class="play" @click=${this.#isPlaying ? set(false, 0) : set(true, 1)}>${this.#isPlaying ? "Pause" : "Play"}</button>
        <button @click=${set(false, 1)}>Step</button>
      </span>
    `;
  }

  async #run(): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      await this.#play();
    } catch (error) {
      // Without a pool, it was disposed of on purpose.
      if (this.#pool) this.#host.onError(error);
    }
    this.#isRunning = false;
  }

  async #play(): Promise<void> {
    let drawn: Promise<void> | undefined;
    let last = this.picture?.request;
    let time = performance.now();
    for (let request = this.#request; request; request = this.#request) {
      // New settings may make each step far dearer.
      if (request !== last) this.#affordable = 1;
      const now = performance.now();
      const earned = this.#isPlaying ? ((this.picture?.text.rate ?? 0) * (now - time)) / 1000 : 0;
      this.#owed = Math.min(this.#owed + earned, this.#affordable + 0.999);
      time = now;
      const steps = Math.floor(this.#owed);
      // A paused chain still shows new settings.
      if (steps === 0 && (last === undefined || last === request)) {
        if (!this.#isPlaying) return;
        await nextFrame();
        continue;
      }
      this.#owed -= steps;
      last = request;
      const outcome = await this.#advance(request, steps);
      // The worker takes the next steps while this frame is drawn.
      await drawn;
      drawn = nextFrame().then(() => this.#show(request, outcome));
    }
  }

  async #advance(request: ViewRequest, steps: number): Promise<Uint8Array> {
    const module = await loadWasm();
    this.#pool ??= new Pool(module, 1, true);
    const start = performance.now();
    const outcome = (await this.#pool.run({ plan: request, steps }, {})) as Uint8Array;
    const fitting = (steps * FRAME_MS) / (performance.now() - start);
    this.#affordable = Math.max(1, Math.min(2 * this.#affordable, Math.floor(fitting)));
    return outcome;
  }

  async #show(request: ViewRequest, outcome: Uint8Array): Promise<void> {
    const plan = new PlannedView(request.view, request.parameters, request.flat, request.file);
    const others = plan
      .keys()
      .slice(1)
      .map((key) => this.#host.outcomeOf(key));
    const presentation = plan.report([outcome, ...others], false);
    plan.free();
    const replaced = this.picture;
    this.#lastFrame = outcome;
    this.picture = { presentation, text: presentation.text(), request };
    await this.#host.onChange();
    replaced?.presentation.free();
  }
}
