// The Share dialog: ways to pass a view on.

import { html, nothing, render, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { about, type Control, type State } from "#wasm";
import { type Attributes, parametersOf } from "../element/attributes.ts";
import { heightOf } from "../element/display.ts";
import type { GlassLab } from "../element/lab.ts";
import { typeset } from "../element/text.ts";
import { type Download, download, fallback } from "./download.ts";
import { dataFiles, figureFiles, type Save } from "./exports.ts";
import { matrixIn, withoutOtherMatrices } from "./own-matrix.ts";
import { part } from "./parts.ts";
import { savedPage } from "./saved-page.ts";
import { pageNote, snippets } from "./snippets.ts";

export interface Subject {
  element: GlassLab;
  state: State;
  /** The element that shows AMP on the same model. */
  ampRun: GlassLab;
}

const matrixCount = ({ attributes }: State) => Object.values(attributes).filter(matrixIn).length;

/** A sweep has a model for each point. */
const hasOneModel = (controls: Control[]) =>
  controls.some(({ kind }) => kind === "profile") && !controls.some(({ attribute }) => attribute === "vary");

export function openShare({ element, state: wholeState, ampRun }: Subject): void {
  const dialog = part<HTMLDialogElement>("#share-dialog");
  const closing = new AbortController();
  const state = withoutOtherMatrices(wholeState);
  const large = state.attributes[state.view]?.file;
  const { title, controls } = about(state.view, {});
  const leftOut = new Set<number>();
  let height = "";
  let isPhysical = state.display.units === "physics";
  let message = "";
  let status = "";
  let last: Download | undefined;

  const save: Save = async (name, make) => {
    say(`Preparing ${name}…`);
    try {
      last = download(name, await make());
      say(`${name} was handed to the browser.`);
    } catch (error) {
      if (!closing.signal.aborted) say((error as Error).message);
    }
  };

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
      <div class="snippet">
        <label for=${id}>${label}</label>
        <textarea id=${id} readonly rows="2" .value=${text}></textarea>
        <button aria-label="Copy: ${label}" @click=${() => copy(label, part(`#${id}`))}>Copy</button>
      </div>
    `;
  }

  function shown(): Attributes {
    const kept = (element.report?.figures ?? []).flatMap((_, k) => (leftOut.has(k) ? [] : [k + 1]));
    const pixels = heightOf(height);
    return {
      ...(leftOut.size > 0 && { figures: kept.join(" ") }),
      ...(pixels && { height: String(pixels) }),
      ...(isPhysical && { units: "physics" }),
    };
  }

  function choices(): TemplateResult {
    const figures = element.report?.figures ?? [];
    const onInput = (change: (field: HTMLInputElement) => unknown) => (event: Event) => {
      change(event.target as HTMLInputElement);
      say("");
    };
    const box = (label: unknown, isOn: boolean, set: (isOn: boolean) => unknown) =>
      html`<label><input type="checkbox" .checked=${live(isOn)} @change=${onInput((field) => set(field.checked))} /> ${label}</label>`;
    // The last figure cannot be left out too.
    const keep = (k: number, isOn: boolean) =>
      isOn ? leftOut.delete(k) : leftOut.size + 1 < figures.length && leftOut.add(k);
    const setHeight = onInput((field) => {
      height = field.value;
    });
    const setUnits = (isOn: boolean) => {
      isPhysical = isOn;
    };
    return html`
      <p class="choices">
        ${figures.length > 1 ? figures.map(({ title }, k) => box(typeset(title), !leftOut.has(k), (isOn) => keep(k, isOn))) : nothing}
        ${controls.some((control) => control.attribute === "t") ? box("Temperature and field as T and H", isPhysical, setUnits) : nothing}
        <label>Height in pixels <input type="text" inputmode="numeric" placeholder="auto" .value=${live(height)} aria-invalid=${height !== "" && !heightOf(height)} @input=${setHeight} /></label>
      </p>
    `;
  }

  function say(text: string): void {
    message = text;
    status = element.getAttribute("state") + element.error;
    const attributes = { ...parametersOf(element), ...element.presentation?.attributes() };
    const { hash, link, slide, iframe, tag } = snippets(state, attributes, title, shown());
    const warnings = [
      large && "Your matrix is too large for a link, an iframe or a tag. It travels in the saved HTML file.",
      matrixCount(state) < matrixCount(wholeState) &&
        "Your matrix in another view stays private. To pass it on, share that view.",
      pageNote(),
    ];
    const content = html`
      <form method="dialog"><h2 id="share-title">Share: ${title}</h2><button>Close</button></form>
      ${warnings.map((warning) => (warning ? html`<p class="caution">${warning}</p>` : nothing))}
      ${snippet("share-link", "Link", link)}
      <p class="files"><button @click=${() => save("glasslab.html", () => savedPage(hash, large ? [large] : []))}>Save this as one HTML file</button></p>
      <h3>This view alone, for notes or a projector</h3>
      ${choices()} ${snippet("share-iframe", "Iframe", iframe)} ${snippet("share-tag", "Tag", tag)} ${snippet("share-slide", "Slide", slide)}
      <h3>Figures, each with its link</h3>
      ${element.report?.rate ? html`<p class="lead">These are of a seeded run of fixed length, which the link reproduces, not of the moment on screen.</p>` : nothing}
      ${figureFiles(element, save)}
      ${hasOneModel(controls) ? dataFiles(element, ampRun, save, closing.signal) : nothing}
      <p role="status">${message}</p>
      ${fallback(last)}
    `;
    render(content, dialog);
  }

  // A live view has a new picture many times a second, none of which changes what is shared.
  element.addEventListener(
    "glass-update",
    () => element.getAttribute("state") + element.error !== status && say(message),
    { signal: closing.signal },
  );
  dialog.addEventListener("close", () => closing.abort(), { signal: closing.signal });
  say("");
  dialog.showModal();
}
