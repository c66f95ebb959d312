// One of the API's calls on the pool: whole on one worker, or in stages of tasks on all of them.

import { PlannedCall } from "#wasm";
import type { Options } from "../types.ts";
import type { CallRequest, Request } from "./messages.ts";
import { snapshot } from "./packing.ts";
import type { Pool } from "./pool.ts";
import { submit, type Task } from "./tasks.ts";

/** Does a request on one worker, which takes over the copies of its lists. */
export async function runWhole(pool: Pool, request: Request, listeners: Options): Promise<unknown> {
  const { copy, buffers } = snapshot(request);
  const result = await pool.run(copy, { ...listeners, buffers });
  listeners.onProgress?.(1);
  return result;
}

export async function runCall(pool: Pool, request: CallRequest, listeners: Options): Promise<unknown> {
  // Checking here refuses bad input at once, however busy the workers are.
  const plan = new PlannedCall(request.call, request.model, request.options, request.asFile, []);
  const wanted = plan.wanted();
  const seconds = plan.seconds();
  plan.free();
  if (wanted.length === 0) return runWhole(pool, request, listeners);
  return runStages(pool, snapshot(request).copy, { wanted, seconds }, listeners);
}

/** Rough seconds: of each task of the first stage, and of the whole call. */
interface Estimate {
  wanted: Float64Array;
  seconds: number;
}

async function runStages(pool: Pool, request: CallRequest, estimate: Estimate, listeners: Options): Promise<unknown> {
  const { signal, onProgress } = listeners;
  const tasks: Task[] = [];
  const weights: number[] = [];
  let fraction = 0;
  const onChange = () => {
    const planned = weights.reduce((sum, weight) => sum + weight, 0);
    const done = tasks.reduce((sum, task, k) => sum + task.progress * (weights[k] ?? 0), 0);
    // A later stage may prove larger than the estimate, and progress must not fall.
    fraction = Math.max(fraction, Math.min(0.99, done / Math.max(planned, estimate.seconds, Number.MIN_VALUE)));
    onProgress?.(fraction);
  };
  const stop = () => {
    for (const task of tasks) task.controller.abort(signal?.reason);
  };
  signal?.addEventListener("abort", stop);
  try {
    for (let { wanted } = estimate, stage = request; ; ) {
      signal?.throwIfAborted();
      for (const [task, seconds] of wanted.entries()) {
        tasks.push(submit(pool, { plan: stage, task }, onChange));
        weights.push(seconds);
      }
      await Promise.all(tasks.map((task) => task.finished));
      stage = { ...request, outcomes: tasks.map((task) => task.outcome as Uint8Array) };
      // A worker joins the outcomes too, since they may be large.
      const result = (await pool.run(stage, signal ? { signal } : {})) as { wanted?: Float64Array };
      if (!result.wanted) {
        onProgress?.(1);
        return result;
      }
      wanted = result.wanted;
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}
