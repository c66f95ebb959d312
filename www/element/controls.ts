// Controls, built from the core's description of a view's parameters.

import { html, LitElement, noChange, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { type Choice, type Control, fromPhysicsUnits, newSeed, type Stretch, switchKind } from "#wasm";
import type { Refusal } from "../types.ts";
import { type Attributes, announce, noProfile } from "./attributes.ts";
import sharedStyle from "./common.css";
import style from "./controls.css";
import type { ControlGroups } from "./display.ts";
import { offerHints } from "./hints.ts";
import { profileIcon } from "./icon.ts";
import { keepKeys } from "./keys.ts";
import { menus } from "./menus.ts";
import { Player } from "./player.ts";
import { slider } from "./slider.ts";
import { typeset } from "./text.ts";

/** A view's controls, with the settings that they show. */
export interface Panel extends ControlGroups {
  view: string;
  parameters: Attributes;
}

export class GlassControls extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];
  static override properties = {
    panel: { attribute: false },
    stretches: { attribute: false },
    refusal: { attribute: false },
  };

  declare panel: Panel | undefined;
  /** The regimes, to colour the slider of t. */
  declare stretches: Stretch[] | undefined;
  declare refusal: Refusal | undefined;

  readonly #player = new Player(this);

  protected override firstUpdated(): void {
    offerHints(this.renderRoot as ShadowRoot);
  }

  protected override updated(changed: PropertyValues): void {
    const isAtFault = (control: Control) => control.attribute === this.refusal?.field;
    const more = this.renderRoot.querySelector("details");
    if (more && changed.has("refusal") && this.panel?.more.some(isAtFault)) more.open = true;
  }

  #set(control: Control, value: string): void {
    const isEmpty = value.trim() === "";
    if (isEmpty || !control.isPhysical || !this.panel) {
      const resets = Object.fromEntries(control.resets.map((attribute) => [attribute, null]));
      announce(this, { ...resets, [control.attribute]: isEmpty ? null : value });
      return;
    }
    // No attribute could hold a bad T or H, so the field itself says what is wrong.
    const field = this.shadowRoot?.getElementById(control.attribute) as HTMLInputElement;
    try {
      announce(this, fromPhysicsUnits(this.panel.view, this.panel.parameters, control.attribute, value));
      field.setCustomValidity("");
    } catch (error) {
      field.setCustomValidity((error as Error).message);
      field.reportValidity();
    }
  }

  protected override render(): unknown {
    const { main = [], more = [] } = this.panel ?? {};
    const row = (control: Control) =>
      html`<div class="control ${control.kind}"><div>${this.#control(control)}</div></div>`;
    const group = (controls: Control[]) =>
      html`<div class="group" @keydown=${keepKeys}>${repeat(controls, (control) => control.attribute, row)}</div>`;
    return html`
      ${group(main)}
      ${more.length > 0 ? html`<details><summary>more</summary>${group(more)}<slot></slot></details>` : nothing}
    `;
  }

  #control(control: Control): unknown {
    const { attribute, help } = control;
    // A tap on a true label would open the keyboard over the hint.
    const label = html`<span class="label" id="${attribute}-label" tabindex="-1" data-help=${help}>${typeset(control.label)}</span>`;
    const set = (value: string) => this.#set(control, value);
    switch (control.kind) {
      case "profile":
        return control.choices.map((choice) => this.#profileButton(control, choice));
      case "choice":
        return html`${label}
          <select id=${attribute} aria-labelledby="${attribute}-label" aria-description=${help} @change=${(event: Event) => set((event.target as HTMLSelectElement).value)}>
            ${control.choices.map(({ value, label }) => html`<option value=${value} .selected=${live(value === control.value)}>${label}</option>`)}
          </select>`;
      case "choices":
        return html`${label}<span class="menus">${menus(control, set)}</span>`;
      case "flag":
        return html`<label data-help=${help}><input id=${attribute} type="checkbox" .checked=${live(control.value !== "false")}
            @change=${(event: Event) => set(String((event.target as HTMLInputElement).checked))} /><span>${typeset(control.label)}</span></label>`;
      case "seed":
        return html`${label}${this.#field(control)}<button @click=${() => set(String(newSeed()))}>new</button>`;
      case "text":
        return html`${label}${this.#formula(control)}`;
      case "frame":
        return this.#frames(control, label);
      default: {
        const stretches = attribute === "t" && !control.isPhysical ? this.stretches : [];
        return html`${label}${slider(control, set, stretches)}${this.#field(control)}`;
      }
    }
  }

  #field(control: Control): TemplateResult {
    return html`<input
      id=${control.attribute}
      type="text"
      autocomplete="off"
      spellcheck="false"
      placeholder="auto"
      aria-labelledby="${control.attribute}-label"
      aria-description=${control.help}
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
    // The control's text is trimmed, and the blank that was just typed must stay.
    const field = this.shadowRoot?.getElementById(control.attribute) as HTMLInputElement | null;
    const value = field?.value.trim() === control.value ? noChange : live(control.value);
    const mark = html`<code>${letters.slice(0, position - 1)}<mark>${letters[position - 1]}</mark>${letters.slice(position)}</code>`;
    return html`
      <input id=${control.attribute} type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
        aria-labelledby="${control.attribute}-label" aria-description=${control.help}
        aria-invalid=${problem ? "true" : nothing} .value=${value} @input=${type} />
      ${position > 0 ? mark : nothing}
    `;
  }

  #profileButton(control: Control, { value, label, help }: Choice): TemplateResult {
    const isChosen = value === control.value;
    const choose = () => {
      if (isChosen || !this.panel) return;
      announce(this, { ...noProfile(), ...switchKind(this.panel.view, this.panel.parameters, value) });
    };
    return html`<button title=${help} aria-pressed=${isChosen} @click=${choose}>${profileIcon(value)}${label}</button>`;
  }

  #frames(control: Control, label: TemplateResult): TemplateResult {
    const last = control.slider?.max ?? 1;
    const now = Math.min(Number(control.value) || last, last);
    const next = now >= last ? 1 : now + 1;
    // The last frame is left unset, so that it stays the last if the run grows.
    const go = (frame: number) => this.#set(control, frame >= last ? "" : String(frame));
    const step = (frame: number) => {
      this.#player.pause();
      go(frame);
    };
    const { isPlaying } = this.#player;
    const toggle = () => (isPlaying ? this.#player.pause() : this.#player.play(next, last, go));
    const shown = { ...control, value: String(now) };
    return html`
      <button class="play" @click=${toggle}>${isPlaying ? "Pause" : "Play"}</button>
      <button @click=${() => step(next)}>Step</button>
      ${label}${slider(shown, (value) => step(Number(value)))}${this.#field(shown)}
    `;
  }
}
