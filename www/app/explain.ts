// Makes a chapter's terms and formulas explain themselves.

import { splitTerms, symbolHelp } from "../glossary/index.ts";
import { parts } from "./parts.ts";

const PROSE = "p, li, td";
const LEFT_ALONE = "a, button, summary, cite, math, .model, .contents, .readouts";

function markTerms(block: HTMLElement, seen: Set<string>): void {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts.filter(
    ({ parentElement }) => parentElement?.closest(PROSE) && !parentElement.closest(LEFT_ALONE),
  )) {
    const nodes = splitTerms(text.data, seen).map(({ text, help }) => {
      if (!help) return text;
      const term = Object.assign(document.createElement("span"), { className: "term", tabIndex: 0, textContent: text });
      term.dataset.help = help;
      return term;
    });
    if (nodes.length > 1) text.replaceWith(...nodes);
  }
}

/** A word beneath a letter can make another symbol of it, as in C_row. */
function symbolsIn(formula: HTMLElement, scope: string): string[] {
  const nameOf = (letter: Element) => {
    const whole = letter.parentElement?.matches("msub") ? (letter.parentElement.textContent ?? "") : "";
    return whole.length > 3 && symbolHelp([whole], scope) ? whole : (letter.textContent ?? "");
  };
  return parts("mi:not(mphantom *)", formula).map(nameOf);
}

export function explain(chapter: HTMLElement): void {
  for (const block of parts(".card, .opening", chapter)) {
    const scope = block.dataset.symbols ?? block.querySelector("glass-lab")?.getAttribute("view") ?? chapter.id;
    const seen = new Set<string>();
    markTerms(block, seen);
    for (const formula of parts(".formula, .formulas", block).filter(
      (formula) => !formula.closest("a, button, summary"),
    )) {
      const help = symbolHelp(symbolsIn(formula, scope), scope);
      if (!help) continue;
      // The keyboard stops at a formula only if that has something new to say.
      const lines = help.split("\n");
      formula.tabIndex = lines.every((line) => seen.has(line)) ? -1 : 0;
      for (const line of lines) seen.add(line);
      formula.dataset.help = help;
    }
  }
}
