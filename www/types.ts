// The API's types. Those of the calls are written by the core, and the build joins both into one declaration file.

import type { Calls, CouplingsOptions, MatrixFile, Model, Numbers, Options, ReadOptions, Solution } from "#calls";

export type * from "#calls";

/** A symmetric matrix with a zero diagonal: sites count from 0, and each pair appears once, in either triangle. */
export interface MatrixInput {
  n: number;
  rows: Numbers;
  cols: Numbers;
  values: Numbers;
}

export type Law = NonNullable<Model["law"]>;
export type Assumptions = Solution["assumptions"];
export type SampleOptions = CouplingsOptions;

/** What bad input is rejected with. The message is a sentence that starts with `field`. */
export interface Refusal extends Error {
  field: string;
  /** The line of a file, counted from 1. */
  line?: number;
  /** The character of a formula, counted from 1. */
  position?: number;
  /** If the error is a question, what is unclear, in words that name no option. */
  question?: string;
  /** If the error is a question, the values of the option `field` that settle it. */
  answers?: { label: string; value: boolean | string }[];
}

export interface Report {
  /** Reproduces the figures in the app, relative to its folder. A large matrix has no link. */
  link: string | undefined;
  values: Record<string, number | boolean | string>;
  notes: string[];
  /** Each is a whole file. The PDF is in ASCII, so it is saved as the others are. */
  figures: { title: string; svg: string; pdf: string; csv: string }[];
}

export interface Parameter {
  name: string;
  attribute: string;
  kind: string;
  help: string;
  /** Absent where the view chooses. */
  default?: number | boolean | string;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface View {
  name: string;
  title: string;
  parameters: Parameter[];
}

export interface Lab extends Calls {
  /** A matrix, a graph or an Ising instance, in a format that is recognised by its content. Signs are kept, and nothing is scaled. */
  readMatrix(bytes: ArrayBufferView | ArrayBuffer | string, options?: ReadOptions): Promise<MatrixFile>;
  /** A call's answer as the bytes of a file: Matrix Market for S and W, else CSV with a row for each site. */
  file<Name extends keyof Calls>(call: Name, model: Model, options?: Parameters<Calls[Name]>[1]): Promise<Uint8Array>;
  /** A view's numbers and figures. `signal` and `onProgress` may also stand among the parameters. */
  run(view: string, parameters?: object, options?: Options): Promise<Report>;
  /** What a link to the app shows. */
  open(link: string, options?: Options): Promise<Report>;
  views(): View[];
  /** The largest WebAssembly memory that any worker has reached, in bytes. */
  peakMemory(): number;
  /** Stops the workers. Calls under way, and later ones, reject. */
  close(): void;
}

export interface LabOptions {
  /** The most workers to use. The default is one for each core, up to 8. No result depends on it. */
  workers?: number;
}
