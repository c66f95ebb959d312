// Work in pieces: one task on the pool, and all the tasks of a view.

import { PlannedView, type Presentation } from "#wasm";
import type { Request, ViewRequest } from "./messages.ts";
import { snapshot } from "./packing.ts";
import type { Pool } from "./pool.ts";

export interface Task {
  controller: AbortController;
  finished: Promise<void>;
  progress: number;
  /** A draft until `progress` is 1. */
  outcome?: Uint8Array;
}

/** Hands a task to the pool. `onChange` hears of its progress and of its outcome. */
export function submit(pool: Pool, request: Request, onChange: () => void): Task {
  const controller = new AbortController();
  const onProgress = (fraction: number) => {
    task.progress = Math.min(fraction, 0.99);
    onChange();
  };
  const onDraft = (draft: Uint8Array) => {
    task.outcome = draft;
  };
  const finished = pool.run(request, { signal: controller.signal, onProgress, onDraft }).then(
    (outcome) => {
      task.outcome = outcome as Uint8Array;
      task.progress = 1;
      onChange();
    },
    (error) => {
      // Marks the task as one to try again.
      controller.abort();
      throw error;
    },
  );
  const task: Task = { controller, finished, progress: 0 };
  return task;
}

/** The tasks of one view. The latest request wins, and keeps whichever tasks it shares with the last. */
export class Tasks {
  readonly #pool: Pool;
  #plan: PlannedView | undefined;
  #keys: string[] = [];
  #tasks = new Map<string, Task>();
  #onChange = () => {};

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  /** Resolves when every task of the request is done. `onChange` hears of progress and of new outcomes. */
  async start(given: ViewRequest, onChange: () => void): Promise<void> {
    this.#pool.checkOpen();
    const plan = new PlannedView(given.view, given.parameters, given.flat, given.file);
    this.#keys = plan.keys();
    this.#plan?.free();
    this.#plan = plan;
    this.#onChange = onChange;

    // Attributes are never changed once given; a caller's own objects might be.
    const request = given.flat ? given : snapshot(given).copy;
    const earlier = this.#tasks;
    const wanted = new Set(this.#keys);
    for (const [key, task] of earlier) if (!wanted.has(key)) task.controller.abort();
    this.#tasks = new Map();
    for (const [index, key] of this.#keys.entries()) {
      const known = this.#tasks.get(key) ?? earlier.get(key);
      this.#tasks.set(key, known && !known.controller.signal.aborted ? known : this.#submit(request, index));
    }
    await Promise.all([...this.#tasks.values()].map((task) => task.finished));
  }

  get progress(): number {
    const tasks = [...this.#tasks.values()];
    return tasks.length === 0 ? 1 : tasks.reduce((sum, task) => sum + task.progress, 0) / tasks.length;
  }

  /** What the outcomes so far give. The caller frees it. */
  report(): Presentation | undefined {
    const outcomes = this.#keys.map((key) => this.#tasks.get(key)?.outcome);
    return this.#plan?.report(outcomes, this.progress === 1);
  }

  /** The outcome or draft of a task, if it is among these. */
  outcomeOf(key: string): Uint8Array | undefined {
    return this.#tasks.get(key)?.outcome;
  }

  /** Cancels the unfinished tasks. Their drafts stay. */
  stop(reason?: unknown): void {
    for (const task of this.#tasks.values()) if (task.progress < 1) task.controller.abort(reason);
  }

  dispose(): void {
    this.stop();
    this.#tasks.clear();
    this.#plan?.free();
    this.#plan = undefined;
  }

  #submit(request: ViewRequest, task: number): Task {
    return submit(this.#pool, { plan: request, task }, () => this.#onChange());
  }
}
