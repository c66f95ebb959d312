// A view's parameters as attributes, and changes to them.

import { profileAttributes } from "#wasm";

export type Attributes = Record<string, string>;

/** New values for some attributes; `null` returns one to its default. */
export type Changes = Record<string, string | null>;

/** Attributes that say how the element shows its view. */
export const DISPLAY = ["controls", "figures", "height", "units"];

/** Those, the element's other own, and those that HTML gives every element without a property of that name. */
const OWN = new Set([
  ...DISPLAY,
  ..."view state loading class tabindex is contenteditable accesskey inputmode exportparts itemprop markdown xmlns".split(
    " ",
  ),
]);

/** Anything else is taken as a parameter, so that a misspelt one is reported instead of ignored. */
export function isParameter(name: string): boolean {
  const isHandler = name.startsWith("on") && name !== "onsager";
  return (
    /^(?!data-|aria-)[a-z][\w-]*$/i.test(name) &&
    !OWN.has(name.toLowerCase()) &&
    !isHandler &&
    !(name in HTMLElement.prototype)
  );
}

export function parametersOf(element: Element): Attributes {
  const parameters = [...element.attributes].filter(({ name }) => isParameter(name));
  return Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
}

export function applyChanges(element: Element, changes: Changes): void {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/** Removes the fields of every kind of profile. */
export function noProfile(): Changes {
  return Object.fromEntries(profileAttributes().map((name) => [name, null]));
}

/** The changes that make these the element's only parameters. */
export function replacing(element: Element, parameters: Attributes): Changes {
  const cleared = Object.keys(parametersOf(element)).map((name) => [name, null]);
  return { ...Object.fromEntries(cleared), ...parameters };
}

export function setParameters(element: Element, parameters: Attributes): void {
  applyChanges(element, replacing(element, parameters));
}

export function announce(source: Element, changes: Changes): void {
  source.dispatchEvent(new CustomEvent<Changes>("adjust", { detail: changes, bubbles: true, composed: true }));
}
