// The API: `dist/glasslab.mjs`.

import { about, type Control, Job, parseLink, viewNames } from "#wasm";
import type { ViewRequest } from "./engine/messages.ts";
import { packed, snapshot } from "./engine/packing.ts";
import { Pool } from "./engine/pool.ts";
import { Tasks } from "./engine/tasks.ts";
import { loadWasm } from "./engine/wasm.ts";
import type { Lab, LabOptions, MatrixFile, Options, Parameter, Report } from "./types.ts";

export async function createLab(options: LabOptions = {}): Promise<Lab> {
  const { workers, ...unknown } = options;
  for (const name of Object.keys(unknown)) throw new Error(`${name} is not an option of createLab; use workers`);
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1 && workers <= 64)) {
    throw new Error(`workers is ${workers}; give a whole number from 1 to 64`);
  }
  const pool = new Pool(await loadWasm(), workers);

  const call =
    <Result>(name: string, asFile = false) =>
    async (given: object, allOptions?: Options): Promise<Result> => {
      const [listeners, rest] = split(allOptions);
      const [model, options] = [packed(given), packed(rest)];
      // Checking here refuses bad input at once, however busy the workers are.
      Job.call(name, model, options, asFile).free();
      const { copy, buffers } = snapshot({ call: name, model, options, asFile });
      const result = await pool.run(copy, { ...listeners, buffers });
      listeners.onProgress?.(1);
      return result as Result;
    };

  return {
    solve: call("solve"),
    amp: call("amp"),
    exact: call("exact"),
    monteCarlo: call("monteCarlo"),
    variances: call("variances"),
    couplings: call("couplings"),
    file: (name, model, options) => call<Uint8Array>(String(name), true)(model, options),
    async readMatrix(given, allOptions) {
      const [listeners, options] = split(allOptions);
      const view = typeof given === "string" ? new TextEncoder().encode(given) : given;
      if (typeof view?.byteLength !== "number")
        throw new Error("bytes is not a file's contents; give a Uint8Array, an ArrayBuffer or text");
      const source = ArrayBuffer.isView(view)
        ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength)
        : new Uint8Array(view);
      Job.read(source, options).free();
      const { copy, buffers } = snapshot({ bytes: source, options });
      const result = await pool.run(copy, { ...listeners, buffers });
      listeners.onProgress?.(1);
      return result as MatrixFile;
    },
    async run(view, given, options) {
      const [among, parameters] = split(given);
      const [beside, unknown] = split(options);
      for (const name of Object.keys(unknown))
        throw new Error(`${name} is not an option of run; put it among the parameters`);
      return run(pool, { view: String(view), parameters: packed(parameters), flat: false }, { ...among, ...beside });
    },
    async open(link, options) {
      const { view, attributes } = parseLink(String(link).replace(/^[^#]*#/, ""));
      return run(pool, { view, parameters: attributes[view], flat: true }, split(options)[0]);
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

/** Separates what stays on this thread from what the core reads. */
function split(options: unknown = {}): [Options, object] {
  if (typeof options !== "object" || options === null) throw new Error(`options is ${options}; give an object`);
  const { signal, onProgress, ...rest }: Options = options;
  if (signal !== undefined && typeof signal?.addEventListener !== "function") {
    throw new Error("signal is not an AbortSignal; give the signal of an AbortController");
  }
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw new Error("onProgress is not a function; give one");
  return [{ ...(signal && { signal }), ...(onProgress && { onProgress }) }, rest];
}

async function run(pool: Pool, request: ViewRequest, { signal, onProgress }: Options): Promise<Report> {
  signal?.throwIfAborted();
  const tasks = new Tasks(pool);
  const stop = () => tasks.stop(signal?.reason);
  signal?.addEventListener("abort", stop);
  try {
    await tasks.start(request, () => onProgress?.(tasks.progress));
    const shown = tasks.report();
    const report = shown?.exported("index.html");
    shown?.free();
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
