// The Lab's panel: the controls of the shared model, with its free energy and regimes.

import { render } from "lit";
import { about, type Control, isShared } from "#wasm";
import { type Changes, parametersOf } from "../element/attributes.ts";
import type { GlassControls } from "../element/controls.ts";
import type { GlassLab } from "../element/lab.ts";
import { readout } from "../element/text.ts";
import { part } from "./parts.ts";

/** The view whose parameters are the whole of the model, its seed included. */
const VIEW = "amp";

export class ModelPanel {
  readonly #controls = part<GlassControls>("#model");
  readonly #energy: GlassLab;

  /** `energy` is the free-energy view, which holds the model and reports on it. */
  constructor(energy: GlassLab, onChange: (changes: Changes) => void) {
    this.#energy = energy;
    this.#controls.addEventListener("adjust", (event) => onChange((event as CustomEvent<Changes>).detail));
    for (const type of ["glass-update", "glass-state"]) energy.addEventListener(type, () => this.#showReport());
  }

  refresh(): void {
    const parameters = parametersOf(this.#energy);
    const { controls } = about(VIEW, parameters, this.#energy.getAttribute("units") === "physics");
    const shared = controls.filter((control) => isShared(VIEW, control.attribute) && !control.isIdle);
    const isMain = (control: Control) => control.isMain || control.inProfile || control.kind === "profile";
    this.#controls.panel = {
      view: VIEW,
      parameters,
      main: shared.filter(isMain),
      more: shared.filter((control) => !isMain(control)),
    };
  }

  #showReport(): void {
    const { error, refusal, isOld } = this.#energy;
    const report = isOld && this.#energy.getAttribute("state") !== "running" ? undefined : this.#energy.report;
    Object.assign(this.#controls, { refusal, stretches: report?.stretches });
    Object.assign(part("#model-error"), { textContent: error, hidden: !error });
    part("#headline").classList.toggle("old", isOld);
    render(report?.readouts.slice(0, 3).map(readout), part("#headline"));
  }
}
