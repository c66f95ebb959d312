// A reader's own matrix as attributes. A small one is spelt out; a large one stays on the page, under a name.

import type { Lists } from "../engine/parcel.ts";
import type { MatrixFile } from "../types.ts";
import type { Attributes } from "./attributes.ts";

/** As many entries and sites as the core writes into a link. */
const LARGEST_IN_LINK = 1024;

export type Stored = Omit<MatrixFile, "notes">;

export const files = new Map<string, Stored>();
let count = 0;

export function attributesOf({ n, rows, cols, values, diagonal, labels }: Stored, name: string): Attributes {
  if (Math.max(n, values.length) > LARGEST_IN_LINK) {
    // Work is reused by name, so no two matrices may share one.
    do count++;
    while (files.has(`${name} (${count})`));
    files.set(`${name} (${count})`, { n, rows, cols, values, diagonal, labels });
    return { file: `${name} (${count})` };
  }
  return {
    n: String(n),
    rows: rows.join(" "),
    cols: cols.join(" "),
    values: values.join(" "),
    ...(diagonal.some((value) => value !== 0) && { diagonal: diagonal.join(" ") }),
    ...(labels.length > 0 && { labels: JSON.stringify(labels) }),
  };
}

/** The numbers of the large matrix that the attributes name, if they name one. */
export function fileOf({ file }: Attributes): Lists | undefined {
  if (file === undefined) return undefined;
  const stored = files.get(file);
  if (!stored)
    throw new Error(
      `file is "${file}", a matrix too large for a link; load it again, or open the HTML file saved with it`,
    );
  const { labels: _, ...numbers } = stored;
  return numbers;
}

export function labelsOf({ file, labels = "[]" }: Attributes): unknown[] {
  try {
    return files.get(file ?? "")?.labels ?? [JSON.parse(labels)].flat();
  } catch {
    // Labels only decorate: damaged ones should not take the figure with them.
    return [];
  }
}
