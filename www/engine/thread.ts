// One worker thread, in a browser or in Node.

import type { FromWorker, ToWorker } from "./messages.ts";

export interface Thread {
  send(message: ToWorker, buffers?: ArrayBuffer[]): void;
  /** In Node, only a busy thread keeps the program running. */
  setBusy(isBusy: boolean): void;
  stop(): void;
}

const hasWebWorkers = typeof Worker === "function";
let address: string | undefined;

export function coreCount(): number {
  return hasWebWorkers ? navigator.hardwareConcurrency : process.getBuiltinModule("node:os").availableParallelism();
}

export function startThread(onMessage: (message: FromWorker) => void, onFailure: (detail: string) => void): Thread {
  if (!hasWebWorkers) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
    worker.on("message", onMessage).on("error", (error) => onFailure(String(error)));
    return {
      send: (message, buffers) => worker.postMessage(message, buffers),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  }
  // A classic script from a Blob is the one kind of worker that every host allows, file:// included.
  address ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(address);
  worker.onmessage = (event) => onMessage(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message || "it could not start; a Content Security Policy must allow blob: in worker-src");
  };
  return {
    send: (message, buffers = []) => worker.postMessage(message, buffers),
    setBusy() {},
    stop: () => worker.terminate(),
  };
}
