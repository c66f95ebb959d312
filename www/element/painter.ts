// Painting a `blocks` profile on its heatmap, with undo.

import { html, type TemplateResult } from "lit";
import { painted, split } from "#wasm";
import { type Attributes, type Changes, parametersOf } from "./attributes.ts";
import { keepKeys } from "./keys.ts";

const OWNED = ["profile", "preset", "n", "sizes", "variances"];

export class Painter {
  isOn = false;
  readonly #host: HTMLElement & { requestUpdate(): void };
  readonly #apply: (changes: Changes) => void;
  #brush = "2";
  #problem = "";
  /** The profile before each stroke, and after the last. */
  #history: Changes[] = [];
  #latest = "";
  #isNewStroke = true;

  constructor(host: HTMLElement & { requestUpdate(): void }, apply: (changes: Changes) => void) {
    this.#host = host;
    this.#apply = apply;
  }

  /** A stroke is one step of undo, however many blocks it crosses. */
  paint(sites: [number, number][], startsStroke: boolean): void {
    this.#isNewStroke ||= startsStroke;
    const brush = this.#brush.trim() === "" ? Number.NaN : Number(this.#brush);
    const dab = (profile: Attributes, [i, j]: [number, number]) => ({
      profile: "blocks",
      ...painted(profile, i, j, brush),
    });
    if (sites.length > 0) this.#edit((profile) => sites.reduce(dab, profile));
  }

  undo(): void {
    const before = this.#canUndo && this.#history.pop();
    if (before) this.#set(before);
  }

  /** Once something else has changed the profile, the strokes before it are history no more. */
  get #canUndo(): boolean {
    return this.#history.length > 0 && JSON.stringify(this.#profile()) === this.#latest;
  }

  #profile(): Changes {
    return Object.fromEntries(OWNED.map((name) => [name, this.#host.getAttribute(name)]));
  }

  #set(profile: Changes): void {
    this.#apply(profile);
    this.#latest = JSON.stringify(this.#profile());
  }

  /** Edits start from the attributes and not from the picture, which may lag a stroke behind. */
  #edit(make: (profile: Attributes) => Attributes): void {
    try {
      const before = this.#profile();
      const after = make(parametersOf(this.#host));
      this.#problem = "";
      if (after.variances === before.variances) return;
      if (!this.#canUndo) this.#history = [];
      if (this.#isNewStroke || this.#history.length === 0) this.#history.push(before);
      this.#isNewStroke = false;
      this.#set({ preset: null, n: null, sizes: after.sizes ?? null, variances: after.variances ?? null });
    } catch (error) {
      this.#problem = (error as Error).message;
    } finally {
      this.#host.requestUpdate();
    }
  }

  render(): TemplateResult {
    const toggle = () => {
      this.isOn = !this.isOn;
      this.#host.requestUpdate();
    };
    const refine = () => {
      this.#isNewStroke = true;
      this.#edit(split);
    };
    const sizes = this.#host.getAttribute("sizes");
    const toPreset = () => {
      const n = sizes?.split(/[\s,]+/).reduce((sum, size) => sum + Number(size), 0);
      if (!this.#canUndo) this.#history = [];
      this.#history.push(this.#profile());
      this.#set({ sizes: null, variances: null, n: String(n) });
    };
    const setBrush = (event: Event) => {
      this.#brush = (event.target as HTMLInputElement).value;
    };
    return html`
      <div class="painter" @keydown=${keepKeys}>
        <button aria-pressed=${this.isOn} @click=${toggle}>Paint</button>
        <label title="n times the variance that a stroke gives. 0 erases.">brush <input type="text" .value=${this.#brush} @input=${setBrush} /></label>
        <button title="Cut every block in two" @click=${refine}>Finer</button>
        <button ?disabled=${!this.#canUndo} @click=${() => this.undo()}>Undo</button>
        <button title="Go back to the ready-made blocks" ?disabled=${!sizes} @click=${toPreset}>Presets</button>
      </div>
      <p class=${this.#problem ? "error" : "aside"} role="status" ?hidden=${!this.#problem && !this.isOn}>
        ${this.#problem || "Drag on the matrix, or use the arrow keys and Enter. The brush is n times the variance; 0 erases."}
      </p>
    `;
  }
}
