// `dist/widget.mjs`: <glass-lab> as an anywidget, for Jupyter and MyST. `www/python` holds its other half.

import {
  type Attributes,
  applyChanges,
  DISPLAY,
  isParameter,
  parametersOf,
  setParameters,
} from "./element/attributes.ts";
import { defineElements } from "./element/define.ts";
import type { GlassLab } from "./element/lab.ts";
import type { Report } from "./types.ts";

interface WidgetModel {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  save_changes(): void;
  send(content: unknown, callbacks: undefined, buffers: ArrayBuffer[]): void;
}

/** Python's matrix. In `parameters`, the key `matrix` stands for it. */
type Matrix = { n: number } & Record<"rows" | "cols" | "values" | "diagonal", DataView<ArrayBuffer>>;

/** Running work says so this often, so that Python can tell it from a browser that it cannot hear. */
const BEAT_MS = 2000;
const SHOWN = ["view", ...DISPLAY];
const TRAITS = [...SHOWN, "parameters"];

/** MyST has no kernel, and its model throws when asked to reach one. */
function ifSupported(action: () => void): void {
  try {
    action();
  } catch {}
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** From the API's spelling or Python's, in which `from_` stands for a reserved word. */
const spelling = (name: string) =>
  name
    .replace(/_$/, "")
    .replace(/(?<=[a-z])[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
    .replaceAll("_", "-");

function text(value: unknown): string {
  if (Array.isArray(value)) return value.map(text).join(Array.isArray(value[0]) ? "; " : " ");
  return isObject(value) ? JSON.stringify(value) : String(value);
}

/** A parameter as attributes. A profile's fields stand beside the others, and a null is left to its default. */
function flattened(name: string, value: unknown): [string, string][] {
  if (value === null || value === undefined) return [];
  if (!["profile", "couplings"].includes(name) || !isObject(value)) return [[spelling(name), text(value)]];
  const { kind = name === "couplings" ? name : "", seed, ...fields } = value;
  return Object.entries({ profile: kind, graphSeed: seed, ...fields }).flatMap(([name, value]) =>
    flattened(name, value),
  );
}

function attributesOf(view: unknown, parameters: unknown): Attributes {
  const given = isObject(parameters) ? parameters : {};
  // As an attribute, `values` belongs to a matrix.
  const named = (name: string) => (name === "values" && view === "sweep" && !("rows" in given) ? "at" : name);
  const pairs = Object.entries(given).flatMap(([name, value]) => flattened(named(name), value));
  return Object.fromEntries(pairs.filter(([name]) => isParameter(name)));
}

async function matrixAttributes({ n, rows, cols, values, diagonal }: Matrix): Promise<Attributes> {
  // A view into a message need not be aligned.
  const own = ({ buffer, byteOffset, byteLength }: DataView<ArrayBuffer>) =>
    buffer.slice(byteOffset, byteOffset + byteLength);
  const sites = { rows: new Uint32Array(own(rows)), cols: new Uint32Array(own(cols)) };
  const numbers = { values: new Float64Array(own(values)), diagonal: new Float64Array(own(diagonal)) };
  // Each widget loads a copy of this module, and the first defines the element.
  const defined = (await customElements.whenDefined("glass-lab")) as typeof GlassLab;
  return defined.attributesOf({ n, ...sites, ...numbers, labels: [] }, "from Python");
}

/** A heatmap's table would pass the size that Jupyter allows a message. */
async function gzipped(table: string): Promise<ArrayBuffer> {
  return new Response(new Blob([table]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
}

async function resultsOf(element: GlassLab): Promise<{ content: object; tables: ArrayBuffer[] }> {
  const state = element.getAttribute("state");
  const report = state === "done" ? (element.presentation?.exported("index.html") as Report | undefined) : undefined;
  if (!report) return { content: { state, error: element.error }, tables: [] };
  const { values, notes, link = null, figures } = report;
  return { content: { state, values, notes, link }, tables: await Promise.all(figures.map(({ csv }) => gzipped(csv))) };
}

function render({ model, el }: { model: WidgetModel; el: HTMLElement }): () => void {
  void defineElements();
  const element = document.createElement("glass-lab") as GlassLab;
  // Without this, JupyterLab takes the keys typed in a field as its own shortcuts.
  element.dataset.lmSuppressShortcuts = "true";
  const question = () => ({ view: model.get("view"), parameters: model.get("parameters") });
  /** What the element's attributes say, and which of them hold Python's matrix. */
  let shown = question();
  let matrix: { key: string; attributes: Attributes } | undefined;
  let lastSent = "";

  const update = async () => {
    const asked = question();
    const { matrix: key, ...attributes } = attributesOf(asked.view, asked.parameters);
    const given = model.get("_matrix") as Matrix | undefined;
    if (key !== matrix?.key) {
      // If the core cannot start, the element says so.
      const ofMatrix = key && given && (await matrixAttributes(given).catch(() => ({})));
      if (asked.parameters !== model.get("parameters")) return;
      matrix = key && ofMatrix ? { key, attributes: ofMatrix } : undefined;
    }
    shown = asked;
    applyChanges(
      element,
      Object.fromEntries(SHOWN.map((name) => [name, flattened(name, model.get(name))[0]?.[1] ?? null])),
    );
    setParameters(element, { ...matrix?.attributes, ...attributes });
    // The element notices new attributes first. If there were none, its results answer this question too.
    setTimeout(sendResults);
  };

  /** Each answer names its question, so that Python never takes it for that of a later one. */
  const sendResults = async () => {
    const asked = shown;
    const state = element.getAttribute("state");
    const beat = state === "running" ? Math.floor(performance.now() / BEAT_MS) : 0;
    const news = JSON.stringify([asked, state, beat, element.error]);
    if (!model.get("_wants_results") || news === lastSent) return;
    lastSent = news;
    const { content, tables } = await resultsOf(element);
    // A trait would not do: its next change waits until the kernel is idle, and a cell may be waiting for this.
    if (news === lastSent) model.send({ ...asked, ...content }, undefined, tables);
  };

  element.addEventListener("glass-change", () => {
    const own = Object.entries(parametersOf(element));
    const isOfMatrix = ([name, value]: [string, string]) => matrix?.attributes[name] === value;
    const hasMatrix = own.some((pair) => isOfMatrix(pair) && pair[0] !== "n");
    const others = Object.fromEntries(own.filter((pair) => !(hasMatrix && isOfMatrix(pair))));
    ifSupported(() => {
      model.set("parameters", hasMatrix ? { ...others, matrix: matrix?.key } : others);
      model.save_changes();
    });
  });
  for (const event of ["glass-update", "glass-state"]) element.addEventListener(event, sendResults);
  for (const name of TRAITS) model.on(`change:${name}`, update);
  // Python may be waiting for the numbers, wherever the reader has scrolled to.
  if (model.get("_wants_results")) element.setAttribute("loading", "eager");
  void update().then(() => el.append(element));

  return () => {
    element.remove();
    for (const name of TRAITS) ifSupported(() => model.off(`change:${name}`, update));
  };
}

export default { render };
