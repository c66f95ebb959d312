// A reader's own matrix is private. It travels only with a view that shows it.

import { profileAttributes, type State } from "#wasm";
import { type Attributes, applyChanges, type Changes, noProfile, parametersOf } from "../element/attributes.ts";

/** Equal for equal matrices, and empty if the attributes hold none. */
export function matrixIn({ file, rows, cols, values, labels }: Attributes): string {
  return file ?? (values === undefined ? "" : JSON.stringify([rows, cols, values, labels]));
}

/** The state without any matrix but that of the view in front. */
export function withoutOtherMatrices(state: State): State {
  const own = matrixIn(state.attributes[state.view] ?? {});
  const ofMatrix = new Set([...profileAttributes(), "profile", "fields"]);
  const cleaned = (attributes: Attributes) =>
    ["", own].includes(matrixIn(attributes))
      ? attributes
      : Object.fromEntries(Object.entries(attributes).filter(([name]) => !ofMatrix.has(name)));
  const attributes = Object.entries(state.attributes).map(([view, attributes]) => [view, cleaned(attributes)]);
  return { ...state, attributes: Object.fromEntries(attributes) };
}

/** Lends the Lab's matrix to views of other chapters, and gives them back what they had once it is put away. */
export class Loans {
  readonly #replaced = new Map<Element, Changes>();

  lend(view: Element, changes: Changes): void {
    const had = Object.keys(changes).map((name) => [name, view.getAttribute(name)]);
    this.#replaced.set(view, matrixIn(parametersOf(view)) === "" ? Object.fromEntries(had) : {});
    applyChanges(view, changes);
  }

  recall(view: Element): void {
    applyChanges(view, { ...noProfile(), profile: null, ...this.#replaced.get(view) });
    this.#replaced.delete(view);
  }
}
