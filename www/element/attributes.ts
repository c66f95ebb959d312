// A view's parameters as attributes, and changes to them.

export type Attributes = Record<string, string>;

/** New values for some attributes; `null` returns one to its default. */
export type Changes = Record<string, string | null>;

/** Attributes that configure the element itself, or that HTML gives every element under another name. */
const OWN = ["view", "controls", "state", "loading", "class", "tabindex", "is", "contenteditable", "accesskey"];

/** Anything else is taken as a parameter, so that a misspelt one is reported instead of ignored. */
export function isParameter(name: string): boolean {
  return /^(?!data-|aria-)[a-z]/.test(name) && !OWN.includes(name) && !(name in HTMLElement.prototype);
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

export function announce(source: Element, changes: Changes): void {
  source.dispatchEvent(new CustomEvent<Changes>("adjust", { detail: changes, bubbles: true }));
}
