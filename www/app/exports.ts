// The Share dialog's files: each figure, and the data of the model.

import { html } from "lit";
import { parametersOf } from "../element/attributes.ts";
import { fileOf, labelsOf } from "../element/files.ts";
import type { GlassLab } from "../element/lab.ts";
import { pagePool } from "../element/runner.ts";
import { typeset } from "../element/text.ts";
import { loadWasm } from "../engine/wasm.ts";
import { PAGE } from "./snippets.ts";

type Maker = () => string | Uint8Array | Promise<Uint8Array>;
export type Save = (name: string, make: Maker) => void;

const DATA = [
  { call: "variances", label: "variances S", name: "variances.mtx" },
  { call: "couplings", label: "couplings W", name: "couplings.mtx" },
  { call: "solve", label: "fixed point q", name: "fixed-point.csv" },
  { call: "amp", label: "AMP's m", name: "amp.csv" },
  { call: "exact", label: "exact m", name: "exact.csv" },
  { call: "monteCarlo", label: "Monte Carlo m", name: "monte-carlo.csv" },
  { call: "groundState", label: "ground state", name: "ground-state.csv" },
];

export function figureFiles(element: GlassLab, save: Save): unknown {
  const { presentation, report } = element;
  // A file must match its link, so an unfinished or outdated picture is not exported.
  if (element.error) return html`<p class="error">There are no figures to save: ${element.error}</p>`;
  if (!presentation || !report || element.getAttribute("state") !== "done") {
    return html`<p>The figures can be saved once they are finished.</p>`;
  }
  const view = element.getAttribute("view");
  const scratch = () =>
    document.createElement("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  return report.figures.map(({ title }, k) => {
    const name = report.figures.length > 1 ? `${view}-${k + 1}` : view;
    const makers = {
      svg: () => presentation.svg(k, PAGE),
      pdf: () => presentation.pdf(k, PAGE),
      png: () => presentation.png(k, PAGE, scratch()),
      csv: () => presentation.csv(k, PAGE),
    };
    const button = ([type, make]: [string, Maker]) =>
      html`<button aria-label="Save ${name}.${type}" @click=${() => save(`${name}.${type}`, make)}>${type.toUpperCase()}</button>`;
    return html`<p class="files"><span>${typeset(title)}</span>${Object.entries(makers).map(button)}</p>`;
  });
}

/** `ampRun` is the element that shows AMP on the same model: its steps and method make AMP's file. */
export function dataFiles(element: GlassLab, ampRun: GlassLab, save: Save, signal: AbortSignal): unknown {
  const make = async (saving: string) => {
    const source = saving === "amp" ? ampRun : element;
    const parameters = parametersOf(source);
    const labels = labelsOf(parameters);
    const file = labels.length > 0 ? { ...fileOf(parameters), labels } : fileOf(parameters);
    const plan = { view: source.getAttribute("view") ?? "", parameters, flat: true, file };
    return (await pagePool(await loadWasm()).run({ plan, saving }, { signal })) as Uint8Array;
  };
  const button = ({ call, label, name }: (typeof DATA)[number]) =>
    html`<button @click=${() => save(name, () => make(call))}>${label}</button>`;
  return html`<h3>Data of this model</h3><p class="files">${DATA.map(button)}</p>`;
}
