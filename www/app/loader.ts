// Brings in a reader's own matrix, by picker, drop or paste. Until a file is read whole, the model stays as it is.

import { html, nothing, render, type TemplateResult } from "lit";
import { Job } from "#wasm";
import { type Attributes, type Changes, noProfile } from "../element/attributes.ts";
import { attributesOf } from "../element/files.ts";
import { pagePool } from "../element/runner.ts";
import { isRefusal } from "../engine/refusal.ts";
import { loadWasm } from "../engine/wasm.ts";
import type { MatrixFile, ReadOptions } from "../types.ts";
import { part } from "./parts.ts";

export class Loader {
  readonly #onLoad: (profile: Changes) => void;
  #reading: AbortController | undefined;
  /** The attributes of the last file, while its notes are on show. */
  #loaded: Attributes | undefined;

  constructor(onLoad: (profile: Changes) => void) {
    this.#onLoad = onLoad;
    const picker = part<HTMLInputElement>("#picker");
    part("#choose-file").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#take(picker.files?.[0]);
      picker.value = "";
    });
    const isOpen = () => !part("#lab").hidden;
    addEventListener(
      "dragover",
      (event) => isOpen() && event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    addEventListener("drop", (event) => isOpen() && this.#take(event.dataTransfer?.files[0]) && event.preventDefault());
    addEventListener("paste", (event) => {
      const [target] = event.composedPath();
      if (!isOpen() || (target instanceof Element && target.matches("input[type=text], textarea"))) return;
      const text = event.clipboardData?.getData("text/plain");
      this.#take(text ? new File([text], "Pasted text") : event.clipboardData?.files[0]);
    });
  }

  /** Clears the notes once the model is no longer the file's. */
  follow(model: Attributes): void {
    const loaded = this.#loaded;
    if (loaded && (model.file !== loaded.file || model.values !== loaded.values)) this.#show(nothing);
  }

  #take(file: File | undefined): boolean {
    if (file) void this.#read(file, { asVariances: true });
    return file !== undefined;
  }

  #show(content: unknown, loaded?: Attributes): void {
    this.#loaded = loaded;
    render(content, part("#file-status"));
  }

  async #read(file: File, options: ReadOptions): Promise<void> {
    this.#reading?.abort();
    const reading = new AbortController();
    this.#reading = reading;
    const again = (label: string, answer: ReadOptions): TemplateResult =>
      html`<button @click=${() => this.#read(file, { ...options, ...answer })}>${label}</button> `;
    const onProgress = (fraction: number) =>
      this.#show(
        html`<progress value=${fraction} aria-label="Reading"></progress> <button @click=${() => reading.abort()}>Stop</button>`,
      );
    try {
      onProgress(0);
      Job.checkFileSize(file.size);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const pool = pagePool(await loadWasm());
      const matrix = (await pool.run(
        { bytes, options },
        { signal: reading.signal, onProgress, buffers: [bytes.buffer] },
      )) as MatrixFile;
      const loaded = attributesOf(matrix, file.name);
      this.#onLoad({
        ...noProfile(),
        profile: options.asVariances ? "matrix" : "couplings",
        normalise: "true",
        ...loaded,
      });
      const other = again(options.asVariances ? "Use as couplings" : "Use as variances", {
        asVariances: !options.asVariances,
      });
      const role = options.asVariances ? "variances" : "couplings";
      this.#show(html`<p><b>${file.name}</b>, as ${role}. ${matrix.notes.join(" ")}</p>${other}`, loaded);
    } catch (error) {
      if (this.#reading !== reading) return;
      const message = (isRefusal(error) && error.question) || (error as Error).message;
      const offers = isRefusal(error)
        ? error.answers?.map(({ label, value }) => again(label, { [error.field]: value }))
        : nothing;
      this.#show(
        reading.signal.aborted ? nothing : html`<p class="error" role="alert">${file.name}: ${message}</p>${offers}`,
      );
    }
  }
}
