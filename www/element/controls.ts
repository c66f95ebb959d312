// Controls, built from the core's description of a view's parameters.

import { html, LitElement, noChange, nothing, type TemplateResult, unsafeCSS } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { type Choice, type Control, newSeed, type Stretch } from "#wasm";
import type { Refusal } from "../types.ts";
import { announce, noProfile } from "./attributes.ts";
import sharedStyle from "./common.css";
import style from "./controls.css";
import { profileIcon } from "./icon.ts";
import { slider } from "./slider.ts";
import { typeset } from "./text.ts";

const FRAME_MS = 220;

export class GlassControls extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];
  static override properties = {
    controls: { attribute: false },
    stretches: { attribute: false },
    refusal: { attribute: false },
    player: { state: true },
  };

  declare controls: Control[] | undefined;
  /** The regimes, to colour the slider of t. */
  declare stretches: Stretch[] | undefined;
  declare refusal: Refusal | undefined;
  declare player: ReturnType<typeof setInterval> | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pause();
  }

  #set(control: Control, value: string): void {
    announce(this, { [control.attribute]: value.trim() === "" ? null : value });
  }

  protected override render(): unknown {
    // Arrow keys belong to the focused control, not to a host that turns its pages with them.
    const keepKeys = (event: KeyboardEvent) => event.key !== "Escape" && event.stopPropagation();
    return repeat(
      this.controls ?? [],
      (control) => control.attribute,
      (control) =>
        html`<div class="control ${control.kind}" title=${control.help} @keydown=${keepKeys}>${this.#control(control)}</div>`,
    );
  }

  #control(control: Control): unknown {
    const label = html`<label for=${control.attribute}>${typeset(control.label)}</label>`;
    const set = (value: string) => this.#set(control, value);
    switch (control.kind) {
      case "profile":
        return control.choices.map((choice) => this.#profileButton(control, choice));
      case "choice":
        return html`${label}
          <select id=${control.attribute} @change=${(event: Event) => set((event.target as HTMLSelectElement).value)}>
            ${control.choices.map(({ value, label }) => html`<option value=${value} .selected=${live(value === control.value)}>${label}</option>`)}
          </select>`;
      case "flag":
        return html`<input id=${control.attribute} type="checkbox" .checked=${live(control.value !== "false")}
            @change=${(event: Event) => set(String((event.target as HTMLInputElement).checked))} />${label}`;
      case "seed":
        return html`${label}${this.#field(control)}<button @click=${() => set(String(newSeed()))}>new</button>`;
      case "text":
        return html`${label}${this.#formula(control)}`;
      case "frame":
        return this.#frames(control, label);
      default:
        return html`${label}${slider(control, set, control.attribute === "t" ? this.stretches : [])}${this.#field(control)}`;
    }
  }

  #field(control: Control): TemplateResult {
    return html`<input
      id=${control.attribute}
      type="text"
      autocomplete="off"
      spellcheck="false"
      placeholder="auto"
      aria-invalid=${this.refusal?.field === control.attribute ? "true" : nothing}
      .value=${control.value}
      @change=${(event: Event) => {
        const field = event.target as HTMLInputElement;
        this.#set(control, field.value);
        // An emptied field returns to its default, which may be the value that it already had.
        if (field.value.trim() === "") field.value = control.value;
      }}
    />`;
  }

  /** A field that takes effect as one types, and marks the character that an error points to. */
  #formula(control: Control): TemplateResult {
    const problem = this.refusal?.field === control.attribute ? this.refusal : undefined;
    const position = problem?.position ?? 0;
    const letters = [...control.value, " "];
    const type = (event: Event) => announce(this, { [control.attribute]: (event.target as HTMLInputElement).value });
    // While it has the focus, the field is ahead of the control, whose text is also trimmed.
    const isTyping = this.shadowRoot?.activeElement?.id === control.attribute;
    return html`
  <input id=${control.attribute} type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
    aria-invalid=${problem ? "true" : nothing} .value=${isTyping ? noChange : live(control.value)} @input=${type} />
  <code ?hidden=${!position}>${letters.slice(0, position - 1)}<mark>${letters[position - 1]}</mark>${letters.slice(position)}</code>
`;
  }

  #profileButton(control: Control, { value, label, help }: Choice): TemplateResult {
    const choose = () =>
      (value !== control.value || this.refusal) && announce(this, { ...noProfile(), profile: value });
    return html`<button title=${help} aria-pressed=${value === control.value} @click=${choose}>${profileIcon(value)}${label}</button>`;
  }

  /** The frame that a control shows, and its last one. */
  #position(attribute: string): [number, number] {
    const control = this.controls?.find((control) => control.attribute === attribute);
    const last = control?.slider?.max ?? 1;
    return [Math.min(Number(control?.value) || last, last), last];
  }

  #frames(control: Control, label: TemplateResult): TemplateResult {
    const [now, last] = this.#position(control.attribute);
    // The last frame is left unset, so that it stays the last if the run grows.
    const go = (frame: number) =>
      this.#set(control, frame >= this.#position(control.attribute)[1] ? "" : String(frame));
    const step = (frame: number) => {
      this.#pause();
      go(frame);
    };
    const play = () => {
      let frame = now >= last ? 1 : now + 1;
      go(frame);
      this.player = setInterval(() => {
        const { top, bottom, width } = this.getBoundingClientRect();
        const isInSight = width > 0 && bottom > 0 && top < innerHeight;
        if (isInSight) go(++frame);
        if (!isInSight || frame >= last) this.#pause();
      }, FRAME_MS);
    };
    const shown = { ...control, value: String(now) };
    return html`
      <button class="play" @click=${this.player ? this.#pause : play}>${this.player ? "Pause" : "Play"}</button>
      <button @click=${() => step(now >= last ? 1 : now + 1)}>Step</button>
      ${label}${slider(shown, (value) => step(Number(value)))}${this.#field(shown)}
    `;
  }

  #pause(): void {
    clearInterval(this.player);
    this.player = undefined;
  }
}
