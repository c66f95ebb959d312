// What the pool and a worker say to each other.

import type { RefusalData } from "./refusal.ts";

export interface CallRequest {
  call: string;
  model: unknown;
  options: unknown;
  asFile: boolean;
  /** For a call that spreads over the workers, the outcomes of its stages so far. */
  outcomes: Uint8Array[];
}

/** A matrix's fields: its size, its lists of sites and of numbers, and perhaps the names of its sites. */
export type Lists = Record<string, number | Uint32Array | Float64Array | string[]>;

/** A view with its parameters: as in the API or, if `flat`, as attributes. */
export interface ViewRequest {
  view: string;
  parameters: unknown;
  flat: boolean;
  /** The matrix that the `file` attribute names. */
  file?: Lists | undefined;
}

/** One of the tasks that a view plans, or that a call wants next. */
export interface TaskRequest {
  task: number;
  /** It is left out for a worker whose last task was of the same plan, and which has kept that. */
  plan?: ViewRequest | CallRequest;
}

/** A call's answer, a file to read, a task, a live frame of a view, or a call on a view's model as a file. */
export type Request =
  | CallRequest
  | { bytes: Uint8Array; options: unknown }
  | TaskRequest
  | ({ plan: ViewRequest } & ({ steps: number } | { saving: string }));

/** Posting a matrix copies it, so a worker keeps the last one, and later plans with it say `sameFile`. */
export type ToWorker = { module: WebAssembly.Module } | { request: Request; sameFile: boolean } | "cancel";

/** Each request ends in one message that has `memory`, the size of the worker's memory. */
export type FromWorker =
  | { type: "ready" }
  | { type: "progress"; fraction: number; draft: Uint8Array | undefined }
  | { type: "done"; memory: number; result: unknown }
  | { type: "refused"; memory: number; refusal: RefusalData }
  | { type: "crashed"; memory: number; message: string }
  | { type: "cancelled"; memory: number };
