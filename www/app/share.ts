// The Share dialog: ways to pass a view on, and its figures and data as files.

import { html, nothing, render, type TemplateResult } from "lit";
import { about, type State } from "#wasm";
import { parametersOf } from "../element/attributes.ts";
import { fileOf } from "../element/files.ts";
import type { GlassLab } from "../element/lab.ts";
import { pagePool } from "../element/runner.ts";
import { typeset } from "../element/text.ts";
import { wrap } from "../engine/parcel.ts";
import { loadWasm } from "../engine/wasm.ts";
import { type Download, download, fallback } from "./download.ts";
import { part } from "./parts.ts";
import { savedPage } from "./saved-page.ts";
import { PAGE, PAGE_NOTE, snippets } from "./snippets.ts";

const DATA = [
  { call: "variances", label: "variances S", name: "variances.mtx" },
  { call: "couplings", label: "couplings W", name: "couplings.mtx" },
  { call: "solve", label: "fixed point q", name: "fixed-point.csv" },
  { call: "amp", label: "AMP's m", name: "amp.csv" },
  { call: "exact", label: "exact m", name: "exact.csv" },
  { call: "monteCarlo", label: "Monte Carlo m", name: "monte-carlo.csv" },
];

export function openShare(element: GlassLab, state: State): void {
  const dialog = part<HTMLDialogElement>("#share-dialog");
  const closing = new AbortController();
  const { view } = state;
  const large = Object.values(state.attributes).flatMap(({ file }) => file ?? []);
  let message = "";
  let last: Download | undefined;

  async function save(name: string, make: () => string | Uint8Array | Promise<Uint8Array>): Promise<void> {
    say(`Preparing ${name}…`);
    try {
      last = download(name, await make());
      say(`${name} was handed to the browser.`);
    } catch (error) {
      if (!closing.signal.aborted) say((error as Error).message);
    }
  }

  async function copy(label: string, field: HTMLTextAreaElement): Promise<void> {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      say(`${label} copied.`);
    } catch {
      say("The clipboard is blocked here. The text is selected: copy it with the keyboard.");
    }
  }

  function snippet(id: string, label: string, text: string): TemplateResult {
    return html`
      <label for=${id}>${label}</label>
      <textarea id=${id} readonly rows="3" .value=${text}></textarea>
      <button aria-label="Copy: ${label}" @click=${() => copy(label, part(`#${id}`))}>Copy</button>
    `;
  }

  function figureFiles(): unknown {
    const { presentation, report } = element;
    // A file must match its link, so an unfinished or outdated picture is not exported.
    if (element.error) return html`<p class="error">There are no figures to save: ${element.error}</p>`;
    if (!presentation || !report || !element.isCurrent)
      return html`<p>The figures can be saved once they are finished.</p>`;
    const scratch = () =>
      document.createElement("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    return report.figures.map(({ title }, k) => {
      const name = report.figures.length > 1 ? `${view}-${k + 1}` : view;
      const makers = {
        svg: () => presentation.svg(k, PAGE),
        png: () => presentation.png(k, PAGE, scratch()),
        csv: () => presentation.csv(k, PAGE),
      };
      const button = ([type, make]: [string, () => string | Uint8Array]) =>
        html`<button aria-label="Save ${name}.${type}" @click=${() => save(`${name}.${type}`, make)}>${type.toUpperCase()}</button>`;
      return html`<p class="files"><span>${typeset(title)}</span>${Object.entries(makers).map(button)}</p>`;
    });
  }

  function dataFiles(): unknown {
    const make = async (saving: string) => {
      const parameters = parametersOf(element);
      const file = fileOf(parameters);
      const request = { view, parameters, flat: true, file: file && wrap(file), saving };
      return (await pagePool(await loadWasm()).run(request, { signal: closing.signal })) as Uint8Array;
    };
    const button = ({ call, label, name }: (typeof DATA)[number]) =>
      html`<button @click=${() => save(name, () => make(call))}>${label}</button>`;
    return html`<h3>Data of this model</h3><p class="files">${DATA.map(button)}</p>`;
  }

  function say(text: string): void {
    message = text;
    const { title, controls } = about(view, {});
    const attributes = { ...parametersOf(element), ...(element.isCurrent ? element.presentation?.attributes() : {}) };
    const height = (element.report?.figures.length ?? 1) > 2 ? 860 : 640;
    const { hash, link, iframe, tag } = snippets(state, attributes, title, height);
    const content = html`
      <form method="dialog"><h2 id="share-title">Share: ${title}</h2><button>Close</button></form>
      <div class="snippets">
        ${snippet("share-link", "Link", link)} ${snippet("share-iframe", "Iframe", iframe)} ${snippet("share-tag", "Tag", tag)}
      </div>
      ${large.length > 0 ? html`<p class="caution">Your matrix is too large for a link, an iframe or a tag. It travels in the saved HTML file.</p>` : nothing}
      ${PAGE_NOTE ? html`<p class="lead">${PAGE_NOTE}</p>` : nothing}
      <p class="files"><button @click=${() => save("glasslab.html", () => savedPage(hash, large))}>Save this as one HTML file</button></p>
      <h3>Figures, each with its link</h3>
      ${figureFiles()} ${controls.some((control) => control.kind === "profile") ? dataFiles() : nothing}
      <p role="status">${message}</p>
      ${fallback(last)}
    `;
    render(content, dialog);
  }

  element.addEventListener("glass-update", () => say(message), { signal: closing.signal });
  dialog.addEventListener("close", () => closing.abort(), { signal: closing.signal });
  say("");
  dialog.showModal();
}
