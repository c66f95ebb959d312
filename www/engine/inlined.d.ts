// The build writes these into each bundle, so that no file ever fetches another.

/** The WebAssembly module, gzipped, in base64. */
declare const PACKED_WASM: string;
/** `worker.ts` as a classic script. */
declare const WORKER_SOURCE: string;
/** How many figures each view has at its defaults. */
declare const FIGURE_COUNTS: Record<string, number>;
