// Hands a file to the browser. A page cannot tell whether a download was blocked, so the contents are always on offer too.

import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";

/** Beyond this many bytes, a text box would stall the page. */
const LONGEST_TEXT = 2_000_000;
const TYPES: Record<string, string> = {
  svg: "image/svg+xml",
  pdf: "application/pdf",
  png: "image/png",
  csv: "text/csv",
  html: "text/html",
};

export interface Download {
  name: string;
  blob: Blob;
  url: string;
}

let latest: Download | undefined;

export function download(name: string, contents: string | Uint8Array): Download {
  const blob = new Blob([contents as BlobPart], { type: TYPES[name.split(".").at(-1) ?? ""] ?? "text/plain" });
  if (latest) URL.revokeObjectURL(latest.url);
  latest = { name, blob, url: URL.createObjectURL(blob) };
  Object.assign(document.createElement("a"), { href: latest.url, download: name }).click();
  return latest;
}

export function fallback(file: Download | undefined): unknown {
  if (!file || (file.blob.size > LONGEST_TEXT && file.blob.type !== "image/png")) return nothing;
  const reveal = async (event: Event) => {
    const field = (event.target as HTMLElement).querySelector("textarea");
    if (field) field.value = await file.blob.text();
  };
  const contents =
    file.blob.type === "image/png"
      ? html`<img src=${file.url} alt="The figure, to copy or save from the browser's menu" />`
      : html`<textarea readonly rows="6" aria-label="The text of ${file.name}"></textarea>`;
  return keyed(
    file,
    html`<details @toggle=${reveal}><summary>Download blocked? Show the contents</summary>${contents}</details>`,
  );
}
