// The app as one HTML file that carries its state inside, large matrices included.

import { files, keyOf } from "../element/files.ts";
import { fromBase64 } from "../engine/packing.ts";

const STATE = 'meta[name="glasslab-state"]';
const FILES = "#saved-files";
let pristine: HTMLElement;

/** A matrix with its lists in base64, little-endian: u32 for sites and f64 for numbers. */
interface Packed {
  n: number;
  rows: string;
  cols: string;
  values: string;
  diagonal: string;
  labels: string[];
}

function encode(list: ArrayBufferView): string {
  const bytes = new Uint8Array(list.buffer, list.byteOffset, list.byteLength);
  let text = "";
  for (let k = 0; k < bytes.length; k += 0x6000) text += btoa(String.fromCharCode(...bytes.subarray(k, k + 0x6000)));
  return text;
}

/** Call before anything changes the page. */
export function openSavedPage(): void {
  pristine = document.documentElement.cloneNode(true) as HTMLElement;
  const saved: [string, Packed][] = JSON.parse(document.querySelector(FILES)?.textContent || "[]");
  for (const [name, { n, rows, cols, values, diagonal, labels }] of saved) {
    const sites = (text: string) => new Uint32Array(fromBase64(text).buffer);
    const numbers = (text: string) => new Float64Array(fromBase64(text).buffer);
    files.set(keyOf(name), {
      n,
      rows: sites(rows),
      cols: sites(cols),
      values: numbers(values),
      diagonal: numbers(diagonal),
      labels,
    });
  }
}

/** The state that this file was saved with, if any. */
export function savedLink(): string {
  return document.querySelector<HTMLMetaElement>(STATE)?.content ?? "";
}

/** Only the matrices called `names` go in: others that the reader tried stay private. */
export function savedPage(link: string, names: string[]): string {
  const packed = [...files]
    .filter(([key]) => names.map(keyOf).includes(key))
    .map(([name, { n, rows, cols, values, diagonal, labels }]): [string, Packed] => [
      name,
      { n, rows: encode(rows), cols: encode(cols), values: encode(values), diagonal: encode(diagonal), labels },
    ]);
  pristine.querySelector(STATE)?.setAttribute("content", link);
  pristine.querySelector(FILES)?.replaceChildren(JSON.stringify(packed).replaceAll("<", "\\u003c"));
  return `<!doctype html>\n${pristine.outerHTML}`;
}
