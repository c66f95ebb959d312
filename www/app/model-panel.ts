// The Lab's panel: the controls of the shared model, with its free energy and regimes.

import { render } from "lit";
import { about, isShared } from "#wasm";
import { type Changes, parametersOf } from "../element/attributes.ts";
import type { GlassControls } from "../element/controls.ts";
import type { GlassLab } from "../element/lab.ts";

import { readout } from "../element/text.ts";
import { part } from "./parts.ts";

export class ModelPanel {
  readonly #controls = part<GlassControls>("#model");
  readonly #energy: GlassLab;

  /** `energy` is the free-energy view, which holds the model and reports on it. */
  constructor(energy: GlassLab, onChange: (changes: Changes) => void) {
    this.#energy = energy;
    this.#controls.addEventListener("adjust", (event) => onChange((event as CustomEvent<Changes>).detail));
    energy.addEventListener("glass-update", () => {
      const { error, refusal, report } = energy;
      Object.assign(this.#controls, { refusal, stretches: report?.stretches });
      Object.assign(part("#model-error"), { textContent: error, hidden: !error });
      render(error ? [] : report?.readouts.slice(0, 3).map(readout), part("#headline"));
    });
  }

  refresh(): void {
    const { controls } = about("amp", parametersOf(this.#energy));
    this.#controls.controls = controls.filter((control) => isShared("amp", control.attribute));
  }
}
