// Text from the core. It goes into the page as text nodes, never as markup.

import { html, type TemplateResult } from "lit";
import type { ReadoutText, Span } from "#wasm";
import { type Piece, splitTerms, symbolHelp } from "../glossary/index.ts";

export function typeset(spans: Span[]): unknown[] {
  return spans.map(({ text, italic, level }) => {
    const face = italic ? html`<i>${text}</i>` : text;
    return level === 0 ? face : level > 0 ? html`<sup>${face}</sup>` : html`<sub>${face}</sub>`;
  });
}

export function readout({ text, help, tone }: ReadoutText): TemplateResult {
  return html`<li class=${tone} tabindex="0" data-help=${help}>${typeset(text)}</li>`;
}

export function plainText(spans: Span[]): string {
  return spans.map((span) => span.text).join("");
}

/** Sentences of a view, in which terms and symbols explain themselves. */
export function explained(sentences: Span[][], view: string): unknown[] {
  const seen = new Set<string>();
  const piece = (span: Span): unknown => {
    if (!span.italic) return span.level === 0 ? splitTerms(span.text, seen).map(term) : typeset([span]);
    const help = span.level === 0 ? symbolHelp([span.text], view) : "";
    if (!help || seen.has(help)) return typeset([span]);
    seen.add(help);
    return html`<span tabindex="0" data-help=${help}>${typeset([span])}</span>`;
  };
  return sentences.map((spans) => html`${spans.map(piece)} `);
}

function term({ text, help }: Piece): unknown {
  return help ? html`<span class="term" tabindex="0" data-help=${help}>${text}</span>` : text;
}
