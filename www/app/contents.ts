// Each chapter's list of contents, made from its cards.

import { html, render } from "lit";
import { parts } from "./parts.ts";

/** Takes the reader, and the keyboard, to a card. */
export function reveal(card: HTMLElement): void {
  card.tabIndex = -1;
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

export function addContents(chapter: HTMLElement): void {
  const cards = parts(".card", chapter);
  const entry = (card: HTMLElement) => {
    const title = [...(card.querySelector("h2")?.childNodes ?? [])].map((node) => node.cloneNode(true));
    const view = card.querySelector("glass-lab")?.getAttribute("view");
    return view
      ? html`<li><a href="#view=${view}">${title}</a></li>`
      : html`<li><button @click=${() => reveal(card)}>${title}</button></li>`;
  };
  const list = Object.assign(document.createElement("aside"), { className: "contents" });
  list.setAttribute("aria-label", `Contents of ${chapter.dataset.title}`);
  render(html`<h3>Contents</h3><ol>${cards.map(entry)}</ol>`, list);
  cards[0]?.before(list);

  const entries = parts("li", list);
  const mark = (sightings: IntersectionObserverEntry[]) => {
    const card = sightings.findLast((sighting) => sighting.isIntersecting)?.target;
    if (card) for (const [k, item] of entries.entries()) item.classList.toggle("here", cards[k] === card);
  };
  // The card that crosses a line two fifths of the way down the window.
  const watch = new IntersectionObserver(mark, { rootMargin: "-40% 0px -59%" });
  for (const card of cards) watch.observe(card);
}
