// <glass-lab>: one view, with its figures, numbers, notes and controls.

import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { about, type Control, type Presentation, type ReportText, type Value } from "#wasm";
import { WorkerLoss } from "../engine/pool.ts";
import { isRefusal } from "../engine/refusal.ts";
import { loadWasm } from "../engine/wasm.ts";
import type { Refusal } from "../types.ts";
import { applyChanges, type Changes, isParameter, parametersOf } from "./attributes.ts";
import sharedStyle from "./common.css";
import { fileOf, labelsOf } from "./files.ts";
import style from "./lab.css";
import { Painter } from "./painter.ts";
import { Runner } from "./runner.ts";
import { readout, typeset } from "./text.ts";

export class GlassLab extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];

  /** The numbers behind the picture, as `lab.run` gives them. */
  values: Record<string, Value> = {};
  /** The text of the picture. */
  report: ReportText | undefined;
  /** Why the picture is not the one asked for, if it is not. */
  error = "";
  /** The same, if a parameter is at fault. */
  refusal: Refusal | undefined;

  readonly #painter = new Painter(this, (changes) => this.#adjust(changes));
  #labels: unknown[] = [];
  #runner: Runner | undefined;
  #presentation: Presentation | undefined;
  #controls: Control[] = [];
  #progress: number | undefined;
  #isDark = false;
  #isPrinting = false;
  #isInSight = false;
  #isStale = true;
  #isStopped = false;
  #mayRetry = false;

  readonly #attributeWatch = new MutationObserver((records) => {
    const matters = (name: string) => isParameter(name) || ["view", "controls", "loading"].includes(name);
    if (records.some((record) => matters(record.attributeName ?? ""))) this.#invalidate();
  });

  readonly #sightWatch = new IntersectionObserver(
    (entries) => {
      this.#isInSight = entries.at(-1)?.isIntersecting ?? false;
      this.#readTheme();
      if (this.#mayRun) {
        void this.#refresh();
      } else if (this.getAttribute("state") === "running") {
        this.#runner?.stop();
        this.#isStale = true;
      }
    },
    { rootMargin: "200px" },
  );

  /** Paper is white, whatever the host's theme. */
  readonly #onPrint = (event: Event) => {
    this.#isPrinting = event.type === "beforeprint";
    this.requestUpdate();
  };

  /** The report on show. It is freed when the next one arrives. */
  get presentation(): Presentation | undefined {
    return this.#presentation;
  }

  /** Whether the picture is finished, and is the one that the attributes ask for. */
  get isCurrent(): boolean {
    return this.getAttribute("state") === "done";
  }

  get #mayRun(): boolean {
    return this.isConnected && (this.#isInSight || this.getAttribute("loading") === "eager");
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#attributeWatch.observe(this, { attributes: true });
    this.#sightWatch.observe(this);
    for (const type of ["beforeprint", "afterprint"]) addEventListener(type, this.#onPrint);
    this.#invalidate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#attributeWatch.disconnect();
    this.#sightWatch.disconnect();
    for (const type of ["beforeprint", "afterprint"]) removeEventListener(type, this.#onPrint);
    this.#isInSight = false;
    this.#runner?.dispose();
  }

  #invalidate(): void {
    this.#isStale = true;
    this.#isStopped = false;
    this.setAttribute("state", "running");
    void this.#refresh();
  }

  async #refresh(): Promise<void> {
    if (!this.#mayRun) return;
    try {
      const module = await loadWasm();
      if (!this.#isStale || !this.#mayRun) return;
      this.#isStale = false;
      this.#runner ??= new Runner(module, {
        onPresentation: (presentation) => void this.#show(presentation),
        onProgress: (fraction) => {
          this.#progress = fraction;
          this.requestUpdate();
        },
        onEnd: (error) => void this.#end(error),
      });
      const [view, parameters] = [this.getAttribute("view") ?? "amp", parametersOf(this)];
      const offered = chosen(about(view, parameters).controls, this.getAttribute("controls"));
      this.#controls = offered.filter((control) => !control.isIdle);
      this.#runner.request({ view, parameters, flat: true, file: fileOf(parameters) });
      this.#labels = labelsOf(parameters);
      this.requestUpdate();
    } catch (error) {
      this.#runner?.stop();
      await this.#end(error);
    }
  }

  async #show(presentation: Presentation): Promise<void> {
    const old = this.#presentation;
    if (!old) this.#readTheme();
    this.#presentation = presentation;
    this.report = presentation.text();
    this.values = presentation.values();
    this.error = "";
    this.refusal = undefined;
    this.requestUpdate();
    await this.updateComplete;
    old?.free();
    this.dispatchEvent(new Event("glass-update", { bubbles: true }));
  }

  async #end(error?: unknown): Promise<void> {
    this.error = error === undefined ? "" : error instanceof Error ? error.message : String(error);
    this.refusal = isRefusal(error) ? error : undefined;
    this.#mayRetry = error instanceof WorkerLoss;
    this.#progress = undefined;
    this.requestUpdate();
    if (!this.#isStale || this.error) this.setAttribute("state", this.error || this.#isStopped ? "error" : "done");
    await this.updateComplete;
    this.dispatchEvent(new Event("glass-update", { bubbles: true }));
  }

  #adjust(changes: Changes): void {
    applyChanges(this, changes);
    this.dispatchEvent(new CustomEvent("glass-change", { detail: changes, bubbles: true }));
  }

  #stop(): void {
    this.#runner?.stop();
    this.#isStopped = true;
    void this.#end();
  }

  /** Hosts switch themes in many ways, but all of them change the colour of their text. */
  #readTheme(): void {
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!pixel) return;
    pixel.fillStyle = getComputedStyle(this).color;
    pixel.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
    this.#isDark = 0.3 * red + 0.6 * green + 0.1 * blue > 140;
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { figures = [], readouts = [], notes = [], zoom, paintable } = this.report ?? {};
    const isDark = this.#isDark && !this.#isPrinting;
    const adjust = (event: CustomEvent<Changes>) => this.#adjust(event.detail);
    const retry = this.#mayRetry ? html` <button @click=${this.#invalidate}>Try again</button>` : nothing;
    const painter = paintable && this.#painter.isOn ? this.#painter : undefined;
    return html`
      <span class="theme-probe" @transitionrun=${this.#readTheme}></span>
      <div class="view ${isDark ? "dark" : "light"}" @adjust=${adjust}>
        <div class="stage ${this.error && figures.length > 0 ? "outdated" : ""}">
          ${this.error ? html`<p class="error" role="alert">${this.error}${retry}</p>` : nothing}
          <div class="figures count-${figures.length} ${this.report || this.error ? "" : "waiting"}">
            ${figures.map(
              (text, index) => html`
                <glass-figure .figure=${{ presentation: this.#presentation, index, text, zoom, isDark, hasTitle: figures.length > 1, labels: this.#labels, painter }}></glass-figure>
              `,
            )}
          </div>
          ${this.#status()}
        </div>
        <glass-controls .controls=${this.#controls} .refusal=${this.refusal} .stretches=${this.report?.stretches} ?hidden=${this.#controls.length === 0}></glass-controls>
        ${paintable ? this.#painter.render() : nothing}
        <ul class="readouts">${readouts.map(readout)}</ul>
        <p class="notes">${notes.map((note) => html`${typeset(note)} `)}</p>
      </div>
    `;
  }

  #status(): unknown {
    if (this.#isStopped) {
      return html`<p class="status">Stopped before the end. <button @click=${this.#invalidate}>Resume</button></p>`;
    }
    if (this.#progress === undefined) return nothing;
    return html`
      <p class="status working">
        <progress value=${this.#progress} aria-label="Progress"></progress><button @click=${this.#stop}>Stop</button>
      </p>
    `;
  }
}

/** The controls that the `controls` attribute names. Without it, those of the view itself that have a slider or a list. */
function chosen(controls: Control[], names: string | null): Control[] {
  const isOwn = (control: Control) => !control.inProfile && control.kind !== "profile";
  if (names === null)
    return controls.filter((control) => isOwn(control) && (control.kind !== "number" || control.slider));
  return names.split(/[\s,]+/).flatMap((name) => {
    const found = controls.filter((control) => control.attribute === name || (name === "profile" && control.inProfile));
    if (name && found.length === 0) {
      const known = controls.map((control) => control.attribute).join(", ");
      throw new Error(`controls names "${name}", which is not a parameter here; use ${known}`);
    }
    return found;
  });
}
