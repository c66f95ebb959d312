// Keeps the state in the URL's hash, with one step of history for each pause.

import { savedLink } from "./saved-page.ts";

const PAUSE_MS = 400;

export class AddressBar {
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `onOpen` hears of links that the reader follows, and of back and forward. */
  constructor(onOpen: (link: string) => void) {
    addEventListener("hashchange", () => {
      clearTimeout(this.#timer);
      onOpen(this.current());
    });
  }

  current(): string {
    return location.hash.slice(1) || savedLink();
  }

  record(link: string, atOnce = false): void {
    const write = () => {
      try {
        if (link !== this.current()) history.pushState(null, "", `${location.href.split("#")[0]}#${link}`);
      } catch {
        // A srcdoc or sandboxed frame has no history of its own. Share still gives the link.
      }
    };
    clearTimeout(this.#timer);
    if (atOnce) write();
    else this.#timer = setTimeout(write, PAUSE_MS);
  }
}
