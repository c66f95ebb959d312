// Keeps the state in the URL's hash, with one step of history for each thing that the reader does.

import { savedLink } from "./saved-page.ts";

const PAUSE_MS = 400;

function write(how: "pushState" | "replaceState", link: string): void {
  try {
    // The browser would restore the scroll before the chapter is back in place.
    if (how === "pushState") history.replaceState({ scrollY }, "");
    history[how](null, "", `${location.href.split("#")[0]}#${link}`);
  } catch {
    // A srcdoc or sandboxed frame has no history of its own. Share still gives the link.
  }
}

export class AddressBar {
  /** The last step, while more changes of the same kind may still amend it. */
  #open: { subject: string; link: string; timer: ReturnType<typeof setTimeout> } | undefined;

  /** `onOpen` hears of links that the reader follows, and of back and forward, with where the reader then was. */
  constructor(onOpen: (link: string, scrollY?: number) => void) {
    addEventListener("hashchange", () => {
      clearTimeout(this.#open?.timer);
      this.#open = undefined;
      onOpen(this.current(), history.state?.scrollY);
    });
  }

  current(): string {
    return location.hash.slice(1) || savedLink();
  }

  /** A change adds a step at once. Further changes to the same `subject`, as in a drag, amend it at the next pause. */
  record(link: string, subject: string): void {
    if (this.#open?.subject !== subject) {
      this.#close();
      if (link === this.current()) return;
      write("pushState", link);
    }
    clearTimeout(this.#open?.timer);
    this.#open = { subject, link, timer: setTimeout(() => this.#close(), PAUSE_MS) };
  }

  #close(): void {
    if (!this.#open) return;
    clearTimeout(this.#open.timer);
    write("replaceState", this.#open.link);
    this.#open = undefined;
  }
}
