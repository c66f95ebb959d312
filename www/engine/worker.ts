// A worker: does one job at a time, in slices short enough to hear a cancel between them.

import { initSync, Job, PlannedCall, PlannedView } from "#wasm";
import type { CallRequest, FromWorker, Lists, Request, ToWorker, ViewRequest } from "./messages.ts";
import { isRefusal, toData } from "./refusal.ts";

const SLICE_MS = 15;

const nodePort = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
const port = (nodePort ?? globalThis) as unknown as MessagePort;
let memory: WebAssembly.Memory;
let isCancelled = false;
let file: Lists | undefined;
/** A sweep has hundreds of tasks, and planning it again for each would take longer than they do. */
let planned: PlannedView | PlannedCall | undefined;

port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (data === "cancel") {
    isCancelled = true;
  } else if ("module" in data) {
    ({ memory } = initSync({ module: data.module }));
    send({ type: "ready" });
  } else {
    isCancelled = false;
    const plan = "plan" in data.request ? data.request.plan : undefined;
    if (!data.sameFile) file = plan && "view" in plan ? plan.file : undefined;
    void serve(data.request);
  }
};

function send(message: FromWorker, carried?: unknown): void {
  const parts = ArrayBuffer.isView(carried) ? [carried] : Object.values(carried ?? {});
  port.postMessage(
    message,
    parts.filter(ArrayBuffer.isView).map((part) => part.buffer),
  );
}

/** Lets waiting messages in, without the delay that browsers add to timers. */
function listen(): Promise<unknown> {
  return new Promise((resume) => {
    if (nodePort) return void setImmediate(resume);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
}

const planCall = ({ call, model, options, asFile, outcomes }: CallRequest) =>
  new PlannedCall(call, model, options, asFile, outcomes);

const planView = ({ view, parameters, flat }: ViewRequest) => new PlannedView(view, parameters, flat, file);

function begin(request: Request): Job {
  if (!("task" in request) || request.plan) {
    planned?.free();
    planned = undefined;
  }
  if ("call" in request) return Job.call(planCall(request));
  if ("bytes" in request) return Job.read(request.bytes, request.options);
  if (request.plan) planned = "call" in request.plan ? planCall(request.plan) : planView(request.plan);
  if ("steps" in request) return Job.frame(planned as PlannedView, request.steps);
  if ("saving" in request) return Job.file(planned as PlannedView, request.saving);
  if (planned instanceof PlannedView) return Job.task(planned, request.task);
  return Job.taskOfCall(planned as PlannedCall, request.task);
}

async function serve(request: Request): Promise<void> {
  let job: Job | undefined;
  try {
    job = begin(request);
    let result: unknown;
    for (let pause = performance.now() + SLICE_MS; !isCancelled; ) {
      result = job.advance();
      if (result !== undefined) break;
      if (performance.now() < pause) continue;
      const draft = job.draft();
      send({ type: "progress", fraction: job.progress(), draft }, draft);
      await listen();
      pause = performance.now() + SLICE_MS;
    }
    job.free();
    const size = memory.buffer.byteLength;
    send(isCancelled ? { type: "cancelled", memory: size } : { type: "done", memory: size, result }, result);
  } catch (error) {
    const size = memory.buffer.byteLength;
    // Anything but a refusal leaves the core's memory in doubt.
    if (!isRefusal(error)) return send({ type: "crashed", memory: size, message: String(error) });
    job?.free();
    send({ type: "refused", memory: size, refusal: toData(error) });
  }
}
