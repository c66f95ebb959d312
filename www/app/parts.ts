// Finds parts of the page, which the build guarantees are there.

export function part<T extends HTMLElement>(selector: string): T {
  return document.querySelector(selector) as T;
}

export function parts<T extends HTMLElement>(selector: string, within: ParentNode = document): T[] {
  return [...within.querySelectorAll<T>(selector)];
}
