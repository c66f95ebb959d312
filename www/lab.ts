// The API: `dist/glasslab.mjs`.

import { about, type Control, callNames, Job, parseLink, viewNames } from "#wasm";
import { runCall, runWhole } from "./engine/calls.ts";
import type { ViewRequest } from "./engine/messages.ts";
import { packed } from "./engine/packing.ts";
import { Pool } from "./engine/pool.ts";
import { refusal } from "./engine/refusal.ts";
import { Tasks } from "./engine/tasks.ts";
import { loadWasm } from "./engine/wasm.ts";
import type { Calls, Lab, LabOptions, MatrixFile, Options, Parameter, Report } from "./types.ts";

export async function createLab(options: LabOptions = {}): Promise<Lab> {
  const { workers, ...unknown }: LabOptions = plain("options", options);
  for (const name of Object.keys(unknown)) throw refusal(name, "is not an option of createLab; use workers");
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1 && workers <= 64)) {
    throw refusal("workers", `is ${workers}; give a whole number from 1 to 64`);
  }
  const pool = new Pool(await loadWasm(), workers);

  async function call(name: string, model: unknown, allOptions: unknown, asFile: boolean): Promise<unknown> {
    const { listeners, rest } = separate("options", allOptions);
    return runCall(pool, { call: name, model: packed(model), options: packed(rest), asFile, outcomes: [] }, listeners);
  }

  const method = (name: string) => (model: unknown, options: unknown) => call(name, model, options, false);
  // The core's list of calls also gives their types.
  const calls = Object.fromEntries(callNames().map((name) => [name, method(name)])) as unknown as Calls;

  return {
    ...calls,
    file: (name, model, options) => call(String(name), model, options, true) as Promise<Uint8Array>,
    async readMatrix(given, allOptions) {
      const { listeners, rest: options } = separate("options", allOptions);
      const bytes = bytesOf(given);
      Job.read(bytes, options).free();
      return runWhole(pool, { bytes, options }, listeners) as Promise<MatrixFile>;
    },
    async run(view, given, options) {
      const { listeners, rest: parameters } = separate("parameters", given);
      const request = { view: String(view), parameters: packed(parameters), flat: false };
      return run(pool, request, { ...listeners, ...onlyListeners("run", options) });
    },
    async open(link, options) {
      const { view, attributes } = parseLink(String(link).replace(/^[^#]*#/, ""));
      return run(pool, { view, parameters: attributes[view], flat: true }, onlyListeners("open", options));
    },
    views: () =>
      viewNames().map((name) => {
        const { title, controls } = about(name, {});
        return { name, title, parameters: controls.filter((control) => !control.inProfile).map(parameter) };
      }),
    peakMemory: () => pool.peakMemory,
    close: () => pool.close(),
  };
}

/** A Map, a signal or a list has no named fields, and would pass for an empty object. */
function plain(field: string, value: unknown): object {
  if (typeof value !== "object" || value === null) throw refusal(field, `is ${String(value)}; give an object`);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind === "Object") return value;
  throw refusal(field, `is an instance of ${kind}; give a plain object${kind === "AbortSignal" ? ": { signal }" : ""}`);
}

/** Separates what stays on this thread from what the core reads. */
function separate(field: string, given: unknown = {}): { listeners: Options; rest: object } {
  const { signal, onProgress, ...rest }: Options = plain(field, given);
  if (signal !== undefined && typeof signal?.addEventListener !== "function") {
    throw refusal("signal", "is not an AbortSignal; give the signal of an AbortController");
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw refusal("onProgress", "is not a function; give one");
  }
  return { listeners: { ...(signal && { signal }), ...(onProgress && { onProgress }) }, rest };
}

function onlyListeners(method: string, options: unknown): Options {
  const { listeners, rest } = separate("options", options);
  for (const name of Object.keys(rest))
    throw refusal(name, `is not an option of ${method}; put it among the parameters`);
  return listeners;
}

function bytesOf(given: ArrayBufferView | ArrayBuffer | string): Uint8Array {
  if (typeof given === "string") return new TextEncoder().encode(given);
  if (typeof given?.byteLength !== "number") {
    throw refusal("bytes", "is not a file's contents; give a Uint8Array, an ArrayBuffer or text");
  }
  try {
    return ArrayBuffer.isView(given)
      ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
      : new Uint8Array(given);
  } catch {
    throw refusal("bytes", "is a buffer that was handed to another thread; give a copy");
  }
}

async function run(pool: Pool, request: ViewRequest, { signal, onProgress }: Options): Promise<Report> {
  signal?.throwIfAborted();
  const tasks = new Tasks(pool);
  const stop = () => tasks.stop(signal?.reason);
  signal?.addEventListener("abort", stop);
  try {
    await tasks.start(request, () => onProgress?.(tasks.progress));
    const presentation = tasks.report();
    const report = presentation?.exported("index.html");
    presentation?.free();
    return report as Report;
  } finally {
    signal?.removeEventListener("abort", stop);
    tasks.dispose();
  }
}

function parameter({ name, attribute, kind, help, value, min, max, choices }: Control): Parameter {
  const typed = kind === "flag" ? value === "true" : min === undefined ? value : Number(value);
  return {
    name,
    attribute,
    kind,
    help,
    ...(value !== "" && { default: typed }),
    ...(min !== undefined && max !== undefined && { min, max }),
    ...(choices.length > 0 && { choices: choices.map((choice) => choice.value) }),
  };
}
