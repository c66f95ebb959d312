// The Lab chapter: one panel sets the model for four views.

import { render } from "lit";
import { about } from "#wasm";
import { applyChanges, type Changes, parametersOf } from "../element/attributes.ts";
import type { GlassControls } from "../element/controls.ts";
import type { GlassLab } from "../element/lab.ts";
import type { Zone } from "../element/slider.ts";
import { readout } from "../element/text.ts";
import { loadWasm } from "../engine/wasm.ts";

const MODEL = ["profile", "t", "h", "seed"];
const WHOLE_MATRIX: Changes = { span: null, row: null, column: null };

export async function startLabChapter(chapter: HTMLElement): Promise<void> {
  const part = <T extends HTMLElement>(selector: string) => chapter.querySelector(selector) as T;
  const views = [...chapter.querySelectorAll<GlassLab>("glass-lab")];
  const [panel, message] = [part<GlassControls>("#model"), part("#model-error")];
  const energy = part<GlassLab>("[view=free-energy]");

  const showModel = () => {
    const { controls } = about("amp", parametersOf(energy));
    panel.controls = controls.filter((control) => control.inProfile || MODEL.includes(control.name));
  };

  panel.addEventListener("adjust", (event) => {
    const changes = (event as CustomEvent<Changes>).detail;
    for (const view of views) applyChanges(view, changes);
    if ("profile" in changes) applyChanges(part("[view=profile]"), WHOLE_MATRIX);
    showModel();
  });

  energy.addEventListener("glass-update", () => {
    panel.error = energy.error;
    panel.zones = { t: regimes(energy) };
    message.textContent = energy.error;
    message.hidden = !energy.error;
    render(energy.error ? [] : energy.report?.readouts.slice(0, 2).map(readout), part("#headline"));
  });

  // If the core cannot start, each view says why.
  await loadWasm().then(showModel, () => {});
}

function regimes({ values }: GlassLab): Zone[] {
  const [proven, stable] = [values.provenBelow, values.stabilityThreshold].map((end) => Number(end ?? Infinity)) as [
    number,
    number,
  ];
  return [
    { label: "proven", tone: "good", from: 0, to: proven },
    { label: "stable", tone: "caution", from: proven, to: stable },
    { label: "unstable", tone: "bad", from: stable, to: Infinity },
  ];
}
