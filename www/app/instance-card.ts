// While the Lab's model has fixed couplings, the Lab also shows their ground state.

import { about, isShared } from "#wasm";
import { type Attributes, applyChanges, type Changes, parametersOf, replacing } from "../element/attributes.ts";
import type { GlassLab } from "../element/lab.ts";
import { PHONE } from "./lab-tabs.ts";
import { part } from "./parts.ts";

/** A view that has the whole of the Lab's model, and its defaults. */
const MODEL_VIEW = "amp";

const only = (attributes: Attributes, isOfModel: boolean) =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => isShared(MODEL_VIEW, name) === isOfModel));

/** It takes its model from the Lab, and its other parameters from the view's own card, which links know. */
export class InstanceCard {
  readonly #card = part<HTMLTemplateElement>("#instance-card").content.firstElementChild as HTMLElement;
  readonly view: GlassLab;

  constructor(onChange: (changes: Changes) => void, onShare: () => void) {
    customElements.upgrade(document.adoptNode(this.#card));
    this.view = this.#card.querySelector("glass-lab") as GlassLab;
    this.view.addEventListener("glass-change", (event) => onChange((event as CustomEvent<Changes>).detail));
    this.#card.querySelector(".share")?.addEventListener("click", onShare);
    PHONE.addEventListener("change", () => this.#card.isConnected && this.#place());
  }

  /** `isAsked` says that the reader has just set this model, so that even a large job starts. */
  follow(lab: GlassLab, ownCard: GlassLab, isAsked: boolean): void {
    const model = only(parametersOf(lab), true);
    if (model.profile !== "couplings") {
      this.#card.remove();
      return;
    }
    // The view has defaults of its own for t and h, and refuses a signal, even one that is set to its default.
    const { controls } = about(MODEL_VIEW, {});
    const usual = (name: string) => controls.find(({ attribute }) => attribute === name)?.value;
    for (const name of ["t", "h"]) model[name] ??= usual(name) ?? "";
    for (const name of ["mean", "planted", "hint"]) if (model[name] === usual(name)) delete model[name];
    const changes = replacing(this.view, { ...model, ...only(parametersOf(ownCard), false) });
    if (isAsked) this.view.setByHand(changes);
    else applyChanges(this.view, changes);
    if (!this.#card.isConnected) this.#place();
  }

  /** On a phone the place of the views is taken by the one that is pinned. */
  #place(): void {
    part(PHONE.matches ? "#lab .bench" : "#lab-tabs").after(this.#card);
  }
}
