// Elements out of sight compute too, so that they are ready to be printed: one at a time, while none in sight works.

/** Long enough for the next move of a dragged slider to come first. */
const QUIET_MS = 250;

export interface Chore {
  start(): void;
  /** Stops the work. It will be started again, and keeps the tasks that are done. */
  interrupt(): void;
}

const inSight = new Set<Chore>();
const waiting = new Set<Chore>();
let current: Chore | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** The chore is being done now, for a reader who waits for it. */
export function doNow(chore: Chore): void {
  forget(chore);
  inSight.add(chore);
  if (!current) return;
  current.interrupt();
  waiting.add(current);
  current = undefined;
}

export function doLater(chore: Chore): void {
  forget(chore);
  waiting.add(chore);
}

/** The chore has ended, or is no longer wanted. */
export function forget(chore: Chore): void {
  const wasCurrent = current === chore;
  if (wasCurrent) current = undefined;
  inSight.delete(chore);
  waiting.delete(chore);
  clearTimeout(timer);
  timer = setTimeout(next, wasCurrent ? 0 : QUIET_MS);
}

function next(): void {
  if (current || inSight.size > 0) return;
  [current] = waiting;
  if (!current) return;
  waiting.delete(current);
  current.start();
}
