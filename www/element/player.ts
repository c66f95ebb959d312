// Plays a view's frames in turn.

import type { LitElement, ReactiveController } from "lit";

const FRAME_MS = 220;

export class Player implements ReactiveController {
  readonly #host: LitElement;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  get isPlaying(): boolean {
    return this.#timer !== undefined;
  }

  play(first: number, last: number, show: (frame: number) => void): void {
    let frame = first;
    show(frame);
    this.#timer = setInterval(() => {
      const goesOn = frame < last && this.#isViewInSight();
      if (goesOn) show(++frame);
      if (!goesOn || frame === last) this.pause();
    }, FRAME_MS);
    this.#host.requestUpdate();
  }

  pause(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.pause();
  }

  /** It is the figures that matter, and the button may well have scrolled away. */
  #isViewInSight(): boolean {
    const view = (this.#host.getRootNode() as ShadowRoot).host ?? this.#host;
    const { top, bottom, width } = view.getBoundingClientRect();
    return width > 0 && bottom > 0 && top < innerHeight;
  }
}
