// One view that fills the window: an embedded figure, or a slide.

import type { State } from "#wasm";
import { applyChanges, DISPLAY, setParameters } from "../element/attributes.ts";
import type { GlassLab } from "../element/lab.ts";
import { part } from "./parts.ts";

const LEAST_HEIGHT = 240;

export const isAlone = ({ display }: State) => "embed" in display || "present" in display;

export class Alone {
  readonly #element = part<GlassLab>("#alone");
  #followsWindow = false;

  constructor() {
    addEventListener("resize", () => this.#fit());
  }

  /** Without a state, it hides. */
  show(state: State | undefined): void {
    this.#element.hidden = !state;
    this.#followsWindow = state !== undefined && state.display.height === undefined;
    const display = Object.fromEntries(DISPLAY.map((name) => [name, state?.display[name] ?? null]));
    applyChanges(this.#element, { ...display, view: state?.view ?? null, loading: state ? "eager" : null });
    setParameters(this.#element, state?.attributes[state.view] ?? {});
    this.#fit();
  }

  #fit(): void {
    if (!this.#followsWindow) return;
    const margin = Number.parseFloat(getComputedStyle(document.body).paddingTop);
    applyChanges(this.#element, { height: String(Math.max(LEAST_HEIGHT, Math.floor(innerHeight - 2 * margin))) });
  }
}
