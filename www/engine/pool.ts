// A lazy pool of independent workers. It knows nothing of what they compute.

import type { CallRequest, FromWorker, Request, ToWorker, ViewRequest } from "./messages.ts";
import { fromData } from "./refusal.ts";
import { coreCount, startThread, type Thread } from "./thread.ts";

/** A worker that has not answered a cancel by then is replaced. */
const CANCEL_MS = 100;
/** A busy worker reports many times a second. One that the browser has killed says nothing at all. */
const SILENT_SECONDS = 10;
/** Sorting a large input cannot pause, so this many bytes of it buy one second more. */
const BYTES_PER_SECOND = 4e6;
/** WebAssembly memory never shrinks, so idle workers are dropped: sooner, if they are large. */
const IDLE_MS = 30_000;
const LARGE_IDLE_MS = 2_000;
const LARGE_BYTES = 2 ** 28;

/** A failure that the same request may not meet again. */
export class WorkerLoss extends Error {}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
  onDraft?: (draft: Uint8Array) => void;
  /** Buffers in the request that the worker may take over. */
  buffers?: ArrayBuffer[];
}

interface Order extends RunOptions {
  request: Request;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
  isCancelled?: boolean;
}

interface Slot {
  thread: Thread;
  isReady: boolean;
  order?: Order | undefined;
  /** The plan that the worker holds, with its matrix. */
  plan?: ViewRequest | CallRequest | undefined;
  timer?: ReturnType<typeof setTimeout>;
  watch?: ReturnType<typeof setInterval>;
  silentSeconds: number;
}

/** A request without what its worker holds already. */
function abridged(request: Request, held: Slot["plan"]): ToWorker {
  if (!("plan" in request)) return { request, sameFile: false };
  if ("task" in request && request.plan === held) return { request: { task: request.task }, sameFile: true };
  const { plan } = request;
  const sameFile = !!plan && !!held && "view" in plan && "view" in held && plan.file === held.file;
  return { request: sameFile ? { ...request, plan: { ...plan, file: undefined } } : request, sameFile };
}

export class Pool {
  peakMemory = 0;
  readonly #module: WebAssembly.Module;
  readonly #size: number;
  readonly #keepsIdle: boolean;
  readonly #queue: Order[] = [];
  readonly #slots = new Set<Slot>();
  #isClosed = false;

  /** With `keepsIdle`, a worker stays for what it remembers. */
  constructor(module: WebAssembly.Module, size = Math.min(coreCount() || 2, 8), keepsIdle = false) {
    this.#keepsIdle = keepsIdle;
    this.#module = module;
    this.#size = size;
  }

  checkOpen(): void {
    if (this.#isClosed) throw new Error("the lab is closed; make a new one with createLab");
  }

  async run(request: Request, options: RunOptions): Promise<unknown> {
    this.checkOpen();
    const { signal } = options;
    signal?.throwIfAborted();
    let abort = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const order = { ...options, request, resolve, reject };
        abort = () => this.#cancel(order, signal?.reason);
        signal?.addEventListener("abort", abort);
        this.#queue.push(order);
        this.#dispatch();
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  close(): void {
    this.#isClosed = true;
    const orders = [...this.#queue.splice(0), ...[...this.#slots].map((slot) => slot.order)];
    for (const order of orders) order?.reject(new Error("the lab was closed before this call finished"));
    for (const slot of this.#slots) this.#drop(slot);
  }

  #dispatch(): void {
    for (let order = this.#queue[0]; order; order = this.#queue[0]) {
      const idle = [...this.#slots].find((slot) => !slot.order);
      if (!idle && this.#slots.size >= this.#size) return;
      this.#queue.shift();
      try {
        const slot = idle ?? this.#hire();
        const bytes = (order.buffers ?? []).reduce((sum, buffer) => sum + buffer.byteLength, 0);
        slot.thread.send(abridged(order.request, slot.plan), order.buffers);
        slot.plan = "plan" in order.request ? order.request.plan : undefined;
        clearTimeout(slot.timer);
        slot.order = order;
        slot.thread.setBusy(true);
        this.#watch(slot, SILENT_SECONDS + Math.floor(bytes / BYTES_PER_SECOND));
      } catch (cause) {
        order.reject(new Error(`glasslab could not hand its work to a worker: ${cause}`, { cause }));
      }
    }
  }

  #hire(): Slot {
    const thread = startThread(
      (message) => this.#hear(slot, message),
      (detail) => this.#fail(slot, detail),
    );
    const slot: Slot = { thread, isReady: false, silentSeconds: 0 };
    this.#slots.add(slot);
    thread.send({ module: this.#module });
    return slot;
  }

  #hear(slot: Slot, message: FromWorker): void {
    const { order } = slot;
    slot.silentSeconds = 0;
    if (message.type === "ready") {
      slot.isReady = true;
      if (order?.isCancelled) this.#dropAfter(slot, CANCEL_MS);
    } else if (message.type === "progress") {
      if (!order || order.isCancelled) return;
      try {
        if (message.draft) order.onDraft?.(message.draft);
        order.onProgress?.(message.fraction);
      } catch (error) {
        this.#cancel(order, error);
      }
    } else if (message.type === "crashed") {
      this.#fail(slot, `${message.message}; it may have run out of memory, so try a smaller model`);
    } else {
      this.peakMemory = Math.max(this.peakMemory, message.memory);
      if (message.type === "done") order?.resolve(message.result);
      if (message.type === "refused") order?.reject(fromData(message.refusal));
      slot.order = undefined;
      slot.thread.setBusy(false);
      clearInterval(slot.watch);
      if (!this.#keepsIdle) this.#dropAfter(slot, message.memory > LARGE_BYTES ? LARGE_IDLE_MS : IDLE_MS);
      this.#dispatch();
    }
  }

  #cancel(order: Order, reason: unknown): void {
    order.isCancelled = true;
    order.reject(reason);
    if (this.#queue.includes(order)) this.#queue.splice(this.#queue.indexOf(order), 1);
    const slot = [...this.#slots].find((slot) => slot.order === order);
    slot?.thread.send("cancel");
    if (slot?.isReady) this.#dropAfter(slot, CANCEL_MS);
  }

  #fail(slot: Slot, detail: string): void {
    slot.order?.reject(new WorkerLoss(`a worker stopped and will be replaced: ${detail}`));
    this.#drop(slot);
  }

  /** Counts ticks, not time, so that a sleeping device does not look like a dead worker. */
  #watch(slot: Slot, patience: number): void {
    slot.silentSeconds = 0;
    slot.watch = setInterval(() => {
      if (++slot.silentSeconds >= patience) this.#fail(slot, `it said nothing for ${patience} s`);
    }, 1000);
  }

  #dropAfter(slot: Slot, milliseconds: number): void {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => this.#drop(slot), milliseconds);
    slot.timer.unref?.();
  }

  #drop(slot: Slot): void {
    clearTimeout(slot.timer);
    clearInterval(slot.watch);
    slot.thread.stop();
    this.#slots.delete(slot);
    this.#dispatch();
  }
}
