// Redraws an element for paper. Printing cannot wait, not even for a microtask.

import { LitElement, type ReactiveController } from "lit";

const EVENTS = ["beforeprint", "afterprint"];

/** Renders an element, and those inside it, now. */
function flush(element: LitElement): void {
  // Lit calls this method protected, and also documents it as the way to update at once.
  (element as unknown as { performUpdate(): void }).performUpdate();
  for (const inner of element.renderRoot.querySelectorAll("*")) if (inner instanceof LitElement) flush(inner);
}

export class Printing implements ReactiveController {
  readonly #host: LitElement;
  readonly #medium = matchMedia("print");
  #isAnnounced = false;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  get isOn(): boolean {
    return this.#isAnnounced || this.#medium.matches;
  }

  handleEvent({ type }: Event): void {
    if (type !== "change") this.#isAnnounced = type === "beforeprint";
    this.#host.requestUpdate();
    flush(this.#host);
  }

  hostConnected(): void {
    for (const type of EVENTS) addEventListener(type, this);
    this.#medium.addEventListener("change", this);
  }

  hostDisconnected(): void {
    for (const type of EVENTS) removeEventListener(type, this);
    this.#medium.removeEventListener("change", this);
  }
}
