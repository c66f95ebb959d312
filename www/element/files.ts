// A reader's own matrix as attributes. A small one is spelt out; a large one stays on the page, known by its content.

import { ContentHash } from "#wasm";
import type { Lists } from "../engine/messages.ts";
import { refusal } from "../engine/refusal.ts";
import type { MatrixFile } from "../types.ts";
import type { Attributes } from "./attributes.ts";

/** As many entries and sites as the core writes into a link. */
const LARGEST_IN_LINK = 1024;
const PIECE_BYTES = 1 << 20;

export type Stored = Pick<MatrixFile, "n" | "rows" | "cols" | "values" | "diagonal" | "labels">;

/** By `keyOf` their `file` attribute. */
export const files = new Map<string, Stored>();
/** One object for each matrix, so that the pool can tell when a worker has it already. */
const numbersOf = new WeakMap<Stored, Lists>();
/** Fires `arrive` for every new matrix, and `load`, with its key, for one that the reader has just opened. */
export const fileEvents = new EventTarget();

/** The attribute is the file's name, for people, and then its key in brackets. */
export const keyOf = (file: string) => file.match(/\((\w+)\)$/)?.[1] ?? file;

export function addFile(key: string, matrix: Stored): void {
  files.set(key, matrix);
  fileEvents.dispatchEvent(new Event("arrive"));
}

function contentKey({ n, rows, cols, values, diagonal, labels }: Stored): string {
  const hash = new ContentHash();
  const rest = new TextEncoder().encode(JSON.stringify([n, values.length, labels]));
  for (const { buffer, byteOffset, byteLength } of [rest, rows, cols, values, diagonal]) {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let start = 0; start < byteLength; start += PIECE_BYTES) hash.add(bytes.subarray(start, start + PIECE_BYTES));
  }
  return hash.finish();
}

export function attributesOf({ n, rows, cols, values, diagonal, labels }: Stored, name: string): Attributes {
  if (Math.max(n, values.length) > LARGEST_IN_LINK) {
    const matrix = { n, rows, cols, values, diagonal, labels };
    const key = contentKey(matrix);
    addFile(key, matrix);
    fileEvents.dispatchEvent(new CustomEvent("load", { detail: key }));
    return { file: `${name} (${key})` };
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
  const stored = files.get(keyOf(file));
  if (!stored) {
    throw refusal(
      "file",
      `is "${file}", a matrix too large for a link; load it again, or open the HTML file saved with it`,
    );
  }
  const { labels: _, ...numbers } = stored;
  if (!numbersOf.has(stored)) numbersOf.set(stored, numbers);
  return numbersOf.get(stored);
}

export function labelsOf({ file = "", labels = "[]" }: Attributes): string[] {
  try {
    return files.get(keyOf(file))?.labels ?? [JSON.parse(labels)].flat().map(String);
  } catch {
    // Labels only decorate: damaged ones should not take the figure with them.
    return [];
  }
}
