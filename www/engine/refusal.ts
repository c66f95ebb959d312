// The core's errors. Besides its sentence, each says as data what was wrong, so that nothing parses a message.

import type { Refusal } from "../types.ts";

/** A refusal as it crosses from a worker: posting an Error would drop all but its message. */
export type RefusalData = Omit<Refusal, "name">;

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && "field" in error;
}

export function refusal(field: string, detail: string): Refusal {
  return fromData({ field, message: `${field} ${detail}` });
}

export function toData(error: Refusal): RefusalData {
  return { ...error, message: error.message };
}

export function fromData({ message, ...parts }: RefusalData): Refusal {
  return Object.assign(new Error(message), parts);
}
