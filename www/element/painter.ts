// Painting a `blocks` profile on its heatmap, with undo.

import { html, type TemplateResult } from "lit";
import { Plan } from "#wasm";
import { type Changes, parametersOf } from "./attributes.ts";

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
  paint(i: number, j: number, startsStroke: boolean): void {
    this.#isNewStroke ||= startsStroke;
    this.#edit((plan) => plan.painted(i, j, this.#brush.trim() === "" ? Number.NaN : Number(this.#brush)));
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
  #edit(make: (plan: Plan) => Record<string, string>): void {
    let plan: Plan | undefined;
    try {
      plan = new Plan("profile", parametersOf(this.#host), true, undefined);
      const [before, after] = [this.#profile(), make(plan)];
      this.#problem = "";
      if (after.variances === before.variances) return;
      if (!this.#canUndo) this.#history = [];
      if (this.#isNewStroke || this.#history.length === 0) this.#history.push(before);
      this.#isNewStroke = false;
      this.#set({ preset: null, n: null, ...after });
    } catch (error) {
      this.#problem = (error as Error).message;
    } finally {
      plan?.free();
      this.#host.requestUpdate();
    }
  }

  render(): TemplateResult {
    const toggle = () => {
      this.isOn = !this.isOn;
      this.#host.requestUpdate();
    };
    const split = () => {
      this.#isNewStroke = true;
      this.#edit((plan) => plan.split());
    };
    const setBrush = (event: Event) => {
      this.#brush = (event.target as HTMLInputElement).value;
    };
    return html`
      <div class="painter" @keydown=${(event: Event) => event.stopPropagation()}>
        <button aria-pressed=${this.isOn} @click=${toggle}>Paint</button>
        <label title="n times the variance that a stroke gives. 0 erases.">brush <input type="text" .value=${this.#brush} @input=${setBrush} /></label>
        <button title="Cut every block in two" @click=${split}>Finer</button>
        <button ?disabled=${!this.#canUndo} @click=${() => this.undo()}>Undo</button>
      </div>
      <p class=${this.#problem ? "error" : "notes"} role="status" ?hidden=${!this.#problem && !this.isOn}>
        ${this.#problem || "Drag on the matrix, or use the arrow keys and Enter. The brush is n times the variance; 0 erases."}
      </p>
    `;
  }
}
