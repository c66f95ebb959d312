// Moves a square window over a matrix.

import type { Zoom } from "#wasm";
import type { Changes } from "./attributes.ts";

/** A point of the plot, from 0 to 1 across and down. */
export type Fractions = [number, number];

/** Multiplies the span by `factor`, keeping the entry under `about` in place. */
export function zoomed(zoom: Zoom, factor: number, [across, down]: Fractions): Zoom {
  const span = Math.min(zoom.n, Math.max(2, (factor < 1 ? Math.floor : Math.ceil)(zoom.span * factor)));
  const lost = zoom.span - span;
  return { n: zoom.n, span, row: zoom.row + down * lost, column: zoom.column + across * lost };
}

export function panned(zoom: Zoom, from: Fractions, to: Fractions): Zoom {
  return {
    ...zoom,
    row: zoom.row - (to[1] - from[1]) * zoom.span,
    column: zoom.column - (to[0] - from[0]) * zoom.span,
  };
}

export function zoomChanges({ n, span, row, column }: Zoom): Changes {
  const inside = (start: number) => String(Math.max(0, Math.min(n - span, Math.round(start))));
  return { span: String(span), row: inside(row), column: inside(column) };
}

/** The row and column under a point, if it is on the plot. */
export function sitesAt({ row, column, span }: Zoom, [across, down]: Fractions): [number, number] | undefined {
  const isInside = [across, down].every((fraction) => 0 <= fraction && fraction < 1);
  return isInside ? [row + Math.floor(down * span), column + Math.floor(across * span)] : undefined;
}

/** The rows and columns under a straight stroke, close enough together to miss no block that the eye can see. */
export function sitesAlong(zoom: Zoom, from: Fractions, to: Fractions): [number, number][] {
  const steps = Math.ceil(64 * Math.hypot(to[0] - from[0], to[1] - from[1])) || 1;
  const between = (share: number): Fractions => [
    from[0] + share * (to[0] - from[0]),
    from[1] + share * (to[1] - from[1]),
  ];
  const sites = Array.from({ length: steps }, (_, step) => sitesAt(zoom, between((step + 1) / steps)));
  return sites.filter((site) => site !== undefined);
}

/** The same changes, which also show the whole matrix again if they alter its size. */
export function withoutStaleZoom(changes: Changes): Changes {
  const isPainted = typeof changes.variances === "string";
  const resizes = !isPainted && ["profile", "n", "side", "sizes"].some((name) => name in changes);
  return resizes ? { span: null, row: null, column: null, ...changes } : changes;
}
