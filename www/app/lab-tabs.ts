// On a phone the Lab pins one view at a time above the model's controls. These tabs choose it.

import { html, render } from "lit";
import { applyChanges } from "../element/attributes.ts";
import type { GlassLab } from "../element/lab.ts";
import { explained } from "../element/text.ts";
import { part, parts } from "./parts.ts";

/** As in lab.css. */
export const PHONE = matchMedia("screen and (width < 760px)");
const PINNED_HEIGHT = "376";

export class LabTabs {
  readonly #views = parts<GlassLab>("#lab [data-tab] glass-lab");
  readonly #onChoose: (view: GlassLab) => void;
  #front = this.#views[0];

  constructor(onChoose: (view: GlassLab) => void) {
    this.#onChoose = onChoose;
    PHONE.addEventListener("change", () => this.#render());
    for (const view of this.#views) {
      view.addEventListener("glass-update", () => this.#followChange());
      view.addEventListener("glass-state", () => this.#renderNotes());
    }
    this.#render();
  }

  show(view: Element): void {
    this.#front = this.#views.find((own) => own === view) ?? this.#front;
    this.#render();
  }

  /** Whoever moves a control should see something change. */
  #followChange(): void {
    const altered = this.#views.find((view) => view.alteredFigures?.length);
    if (PHONE.matches && altered && this.#front?.alteredFigures?.length === 0) this.show(altered);
    this.#renderNotes();
  }

  #render(): void {
    const tab = (view: GlassLab) => {
      const card = view.closest<HTMLElement>(".card");
      card?.classList.toggle("front", view === this.#front);
      applyChanges(view, { height: PHONE.matches ? PINNED_HEIGHT : null });
      return html`<button aria-pressed=${view === this.#front} @click=${() => this.#onChoose(view)}>${card?.dataset.tab}</button>`;
    };
    render(this.#views.map(tab), part("#lab-tabs"));
    this.#renderNotes();
  }

  /** The pinned view has no room for its notes, so they follow the controls. */
  #renderNotes(): void {
    const notes = PHONE.matches && this.#front?.presentation ? this.#front.report?.notes : [];
    render(explained(notes ?? [], "lab"), part("#lab-notes"));
  }
}
