// The one glossary. Chapters and views both look their words and symbols up here.

import { SYMBOLS } from "./symbols.ts";
import { TERMS } from "./terms.ts";

/** A stretch of text, with its meaning if it is a term. */
export interface Piece {
  text: string;
  help?: string;
}

/** One group for each term. A term is a whole word, and may be plural. */
const ANY_TERM = new RegExp(
  `(?<![\\p{L}-])(?:${TERMS.map(([words]) => `(${words})`).join("|")})s?(?![\\p{L}-])`,
  "giu",
);

/** Finds the terms in a text. Each is marked only once, so those in `seen` are passed over, and new ones join it. */
export function splitTerms(text: string, seen: Set<string>): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  for (const match of text.matchAll(ANY_TERM)) {
    const help = TERMS[match.slice(1).findIndex(Boolean)]?.[1];
    if (!help || seen.has(help)) continue;
    seen.add(help);
    pieces.push({ text: text.slice(start, match.index) }, { text: match[0], help });
    start = match.index + match[0].length;
  }
  return [...pieces, { text: text.slice(start) }];
}

/** A line for each symbol, as it is used in one view's card. Letters change their meaning from card to card. */
export function symbolHelp(symbols: string[], view: string): string {
  const meaning = (symbol: string) => SYMBOLS[view]?.[symbol] ?? SYMBOLS.everywhere?.[symbol];
  return [...new Set(symbols)]
    .flatMap((symbol) => (meaning(symbol) ? [`${symbol}: ${meaning(symbol)}`] : []))
    .join("\n");
}
