// The build writes these into each bundle, so that no file ever fetches another.

/** The WebAssembly module, as xz, in base64. */
declare const PACKED_WASM: string;
/** `worker.ts` as a classic script. */
declare const WORKER_SOURCE: string;
/** Each view at its defaults: how many figures it has, and whether it runs live. */
declare const VIEW_FACTS: Record<string, { figures: number; isLive: boolean }>;
