// The Lab's panel: the controls of the shared model, with its free energy and regimes.

import { render } from "lit";
import { about, isShared } from "#wasm";
import { type Changes, parametersOf } from "../element/attributes.ts";
import type { GlassControls } from "../element/controls.ts";
import type { GlassLab } from "../element/lab.ts";
import type { Zone } from "../element/slider.ts";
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
      const { error, report } = energy;
      Object.assign(this.#controls, { error, zones: { t: regimes(energy) } });
      Object.assign(part("#model-error"), { textContent: error, hidden: !error });
      render(error ? [] : report?.readouts.slice(0, 2).map(readout), part("#headline"));
    });
  }

  refresh(): void {
    const { controls } = about("amp", parametersOf(this.#energy));
    this.#controls.controls = controls.filter((control) => isShared("amp", control.attribute));
  }
}

function regimes({ values }: GlassLab): Zone[] {
  if (values.regime === "given") return [];
  const [proven, stable] = [Number(values.provenBelow ?? Infinity), Number(values.stabilityThreshold ?? Infinity)];
  return [
    { label: "proven", tone: "good", from: 0, to: proven },
    { label: "stable", tone: "caution", from: proven, to: stable },
    { label: "unstable", tone: "bad", from: stable, to: Infinity },
  ];
}
