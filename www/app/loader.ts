// Brings in a reader's own matrix, by picker, drop or paste. The model stays as it is until a file is read whole, and
// until the reader has confirmed any guess.

import { html, nothing, render } from "lit";
import { Job, profileAttributes } from "#wasm";
import { type Attributes, type Changes, noProfile } from "../element/attributes.ts";
import { attributesOf } from "../element/files.ts";
import { pagePool } from "../element/runner.ts";
import { isRefusal } from "../engine/refusal.ts";
import { loadWasm } from "../engine/wasm.ts";
import type { MatrixFile, ReadOptions } from "../types.ts";
import { columnsOf, reading } from "./file-reading.ts";
import { matrixIn } from "./own-matrix.ts";
import { part } from "./parts.ts";

/** A way to make a model of a matrix. */
interface Use {
  name: string;
  meaning: string;
  attributes: Changes;
}

const VARIANCES: Use = {
  name: "variances",
  meaning: "It opened normalised, with the diagonal dropped.",
  attributes: { profile: "matrix", normalise: "true" },
};
/** Fixed couplings have no mean. */
const NO_SIGNAL = { mean: null, planted: null, hint: null };
const COUPLINGS: Use = {
  name: "couplings",
  meaning: "It opened normalised, with a positive value favouring equal spins.",
  attributes: { profile: "couplings", normalise: "true", ...NO_SIGNAL },
};
const INSTANCE: Use = {
  name: "an Ising instance",
  meaning: "It opened with its own scale and fields, and with a positive value favouring opposite spins.",
  attributes: {
    profile: "couplings",
    flip: "true",
    "local-fields": "true",
    t: "1",
    h: "0",
    fields: null,
    ...NO_SIGNAL,
  },
};

/** The likeliest comes first. */
function usesOf({ isInstance, values }: MatrixFile): [Use, ...Use[]] {
  const variances = values.some((value) => value < 0) ? [] : [VARIANCES];
  if (isInstance) return [INSTANCE, COUPLINGS, ...variances];
  return variances.length > 0 ? [VARIANCES, COUPLINGS, INSTANCE] : [COUPLINGS, INSTANCE];
}

/** A file, and one reading of it. */
interface Opened {
  file: File;
  options: ReadOptions;
  matrix: MatrixFile;
}

const button = (label: string, onClick: () => void) => html`<button type="button" @click=${onClick}>${label}</button>`;

export class Loader {
  readonly #onLoad: (profile: Changes) => void;
  #reading: AbortController | undefined;
  /** The model's profile, as it was last seen. */
  #profile = "";
  /** The matrix of the file on show, if it is the model's. */
  #loaded: string | undefined;

  constructor(onLoad: (profile: Changes) => void) {
    this.#onLoad = onLoad;
    const picker = part<HTMLInputElement>("#picker");
    part("#choose-file").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#take(picker.files?.[0]);
      picker.value = "";
    });
    // Choosing the profile that is already chosen changes nothing, and is still a choice.
    part("#model").addEventListener("click", (event) => {
      const isProfile = (node: EventTarget) => node instanceof Element && node.matches("[aria-pressed=true]");
      if (this.#loaded === undefined && event.composedPath().some(isProfile)) this.#dismiss();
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

  /** A later choice of profile wins over a file that is still being read, or that waits for an answer. */
  follow(model: Attributes): void {
    const profile = JSON.stringify(["profile", ...profileAttributes()].map((name) => model[name]));
    if (profile === this.#profile) return;
    this.#profile = profile;
    if (this.#loaded !== matrixIn(model)) this.#dismiss();
  }

  #take(file: File | undefined): boolean {
    if (file) void this.#read(file, {});
    return file !== undefined;
  }

  #show(content: unknown): void {
    render(content, part("#file-status"));
  }

  #dismiss(): void {
    this.#reading?.abort();
    this.#loaded = undefined;
    this.#show(nothing);
  }

  /** `corrected` is the reading that the reader has just changed. */
  async #read(file: File, options: ReadOptions, corrected?: Opened): Promise<void> {
    this.#reading?.abort();
    this.#reading = new AbortController();
    this.#loaded = undefined;
    const { signal } = this.#reading;
    // A correction to a small file takes a moment, and the control that made it should keep the focus.
    const isQuick = corrected !== undefined && file.size < 1e6;
    const onProgress = (fraction: number) => {
      if (isQuick || signal.aborted) return;
      this.#show(
        html`<progress value=${fraction} aria-label="Reading"></progress> ${button("Stop", () => this.#dismiss())}`,
      );
    };
    try {
      onProgress(0);
      Job.checkFileSize(file.size);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const pool = pagePool(await loadWasm());
      const matrix = (await pool.run(
        { bytes, options },
        { signal, onProgress, buffers: [bytes.buffer] },
      )) as MatrixFile;
      signal.throwIfAborted();
      const [use] = usesOf(matrix);
      const isPlain = matrix.guesses.length === 0 && use !== COUPLINGS && !corrected;
      if (isPlain) this.#load({ file, options, matrix }, use);
      else this.#present({ file, options, matrix });
    } catch (error) {
      if (!signal.aborted) this.#refuse(error as Error, file, options, corrected);
    }
  }

  #refuse(error: Error, file: File, options: ReadOptions, corrected?: Opened): void {
    const refusal = isRefusal(error) ? error : undefined;
    const answers = refusal?.answers?.map(({ label, value }) =>
      button(label, () => this.#read(file, { ...options, [refusal.field]: value }, corrected)),
    );
    this.#show(html`<p class="error" role="alert">${file.name}: ${refusal?.question ?? error.message}.</p>
      <div class="choices">
        ${answers} ${corrected ? button("Back", () => this.#present(corrected)) : button("Close", () => this.#dismiss())}
      </div>`);
  }

  #load(opened: Opened, use: Use): void {
    this.#reading?.abort();
    const attributes = attributesOf(opened.matrix, opened.file.name);
    this.#loaded = matrixIn(attributes);
    this.#onLoad({ ...noProfile(), ...use.attributes, ...attributes });
    this.#present(opened, use);
  }

  /** Without a `use`, the file waits for the reader to choose one. */
  #present(opened: Opened, use?: Use, roles = opened.matrix.preview.roles): void {
    const { file, options, matrix } = opened;
    const correct = (changes: ReadOptions) => this.#read(file, { ...options, ...changes }, opened);
    const onRoles = (chosen: string[]) => {
      const columns = columnsOf(chosen);
      this.#present(opened, use, chosen);
      if (columns) void correct({ columns });
    };
    const uses = usesOf(matrix);
    const others = uses
      .filter((other) => other !== use)
      .map((other) => button(`Use as ${other.name}`, () => this.#load(opened, other)));
    const hasHeader = options.header ?? matrix.preview.header.length > 0;
    const otherHeader = button(`The first line is ${hasHeader ? "an edge" : "a header"}`, () =>
      correct({ header: !hasHeader }),
    );
    const doubt =
      uses[0] === COUPLINGS
        ? "It has negative entries, so it holds no variances. A positive value favours equal spins in couplings, and opposite spins in an instance."
        : "";
    const isEditing = roles !== matrix.preview.roles;
    this.#show(html`<p><b>${file.name}</b>${use ? `, as ${use.name}. ${use.meaning}` : ". Check the reading before it becomes the model."}</p>
      ${reading(matrix, roles, onRoles)}
      ${use || !doubt ? nothing : html`<p class="guess">${doubt}</p>`}
      <div class="choices">
        ${isEditing ? html`<p>Choose two columns of sites, and at most one of weights.</p>` : others}
        ${!use && matrix.format === "edges" && (matrix.guesses.length > 0 || "header" in options) ? otherHeader : nothing}
        ${use ? nothing : button("Cancel", () => this.#dismiss())}
      </div>`);
  }
}
