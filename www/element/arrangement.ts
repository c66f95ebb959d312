// Shares a box among figures. Lengths are in the figures' own units, in which text is about 13 high.

const GAP = 14;
const ROW_GAP = 8;
const TITLE = 21;
const TABS = 32;
/** Below this, legends and labels leave no room for the plot. */
const LEAST = { width: 238, height: 196 };
/** A figure's width over its height stays within these. */
const NARROWEST = 0.9;
const WIDEST = 2.1;

export interface Arrangement {
  columns: number;
  /** Of each canvas. */
  width: number;
  height: number;
  /** Whether one figure shows at a time. */
  hasTabs: boolean;
}

function grid(count: number, columns: number, across: number, down: number): Arrangement {
  const rows = Math.ceil(count / columns);
  const width = (across - GAP * (columns - 1)) / columns;
  const height = (down - ROW_GAP * (rows - 1)) / rows - TITLE;
  return {
    columns,
    width: Math.floor(Math.min(width, WIDEST * height)),
    height: Math.floor(Math.min(height, width / NARROWEST)),
    hasTabs: false,
  };
}

/** All the figures as large as they can be or, if that is too small, one at a time. */
export function arranged(count: number, across: number, down: number): Arrangement {
  const grids = Array.from({ length: count }, (_, k) => grid(count, k + 1, across, down));
  const fitting = grids.filter(({ width, height }) => width >= LEAST.width && height >= LEAST.height);
  const [best] = fitting.sort((a, b) => b.width * b.height - a.width * a.height);
  return best ?? { ...grid(1, 1, across, count > 1 ? down - TABS : down), hasTabs: count > 1 };
}

/** The page's width is not known until it is too late to paint, so these are scaled to fit it. */
export function onPaper(count: number): Arrangement {
  const columns = count === 4 ? 2 : Math.min(count, 3);
  const width = [520, 340, 250][columns - 1] ?? 0;
  return { columns, width, height: count > columns ? 215 : 270, hasTabs: false };
}
