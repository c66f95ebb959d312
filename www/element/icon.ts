// The thumbnail of a kind of profile, drawn from a small instance of it.

import { html, svg, type TemplateResult } from "lit";
import { icon } from "#wasm";

const drawn = new Map<string, TemplateResult>();

export function profileIcon(kind: string): TemplateResult {
  const picture = drawn.get(kind) ?? draw(icon(kind));
  drawn.set(kind, picture);
  return picture;
}

function draw(cells: Float64Array): TemplateResult {
  const side = Math.sqrt(cells.length);
  const paths = new Map<number, string>();
  for (const [k, value] of cells.entries()) {
    if (value > 0) paths.set(value, `${paths.get(value) ?? ""}M${k % side} ${Math.floor(k / side)}h1v1h-1z`);
  }
  return html`
    <svg viewBox="0 0 ${side} ${side}" aria-hidden="true">
      ${[...paths].map(([value, path]) => svg`<path d=${path} fill-opacity=${value}></path>`)}
    </svg>
  `;
}
