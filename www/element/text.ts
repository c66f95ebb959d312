// Text from the core. It goes into the page as text nodes, never as markup.

import { html, type TemplateResult } from "lit";
import type { ReadoutText, Span } from "#wasm";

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
