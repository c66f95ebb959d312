// Keeps the state in the URL's hash, with one step of history for each pause.

import { savedLink } from "./saved-page.ts";

const PAUSE_MS = 400;

export class AddressBar {
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `onOpen` hears of links that the reader follows, and of back and forward. */
  constructor(onOpen: (link: string) => void) {
    addEventListener("hashchange", () => {
      this.#forget();
      onOpen(this.current());
    });
  }

  current(): string {
    return location.hash.slice(1) || savedLink();
  }

  /** The first change after a pause adds a step at once, and those that follow it closely amend that step. */
  record(link: string, alone = false): void {
    const write = (how: "pushState" | "replaceState") => {
      try {
        history[how](null, "", `${location.href.split("#")[0]}#${link}`);
      } catch {
        // A srcdoc or sandboxed frame has no history of its own. Share still gives the link.
      }
    };
    const isNewStep = alone || this.#timer === undefined;
    if (isNewStep && link === this.current()) return;
    this.#forget();
    if (isNewStep) write("pushState");
    if (alone) return;
    this.#timer = setTimeout(() => {
      this.#forget();
      write("replaceState");
    }, PAUSE_MS);
  }

  #forget(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
