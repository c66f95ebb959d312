// What a request will take, and so whether it may start unasked.

import { PlannedView } from "#wasm";
import type { ViewRequest } from "../engine/messages.ts";

export interface Cost {
  /** On one core. */
  seconds: number;
  bytes: number;
}

/** It throws if the request cannot be planned. */
export function costOf({ view, parameters, flat, file }: ViewRequest): Cost {
  const plan = new PlannedView(view, parameters, flat, file);
  const cost = { seconds: plan.seconds(), bytes: plan.bytes() };
  plan.free();
  return cost;
}

/** Such a job may run out of sight. */
export const isSmall = ({ seconds, bytes }: Cost) => seconds <= 15 && bytes <= 200e6;

/** Such a job waits for a click, unless the reader has just asked for it. */
export const isLarge = ({ seconds, bytes }: Cost) => seconds > 30 || bytes > 500e6;

const roughly = (value: number, unit: string) => `${Number(value.toPrecision(value < 10 ? 1 : 2))} ${unit}`;

export function inWords({ seconds, bytes }: Cost): string {
  const minutes = seconds / 60;
  const long = minutes < 120 ? roughly(minutes, "min") : roughly(minutes / 60, "hours");
  const time = minutes < 2 ? roughly(Math.max(seconds, 1), "s") : long;
  const memory = bytes < 1e9 ? roughly(bytes / 1e6, "MB") : `${(bytes / 1e9).toFixed(1)} GB`;
  return `about ${time} on one core${bytes > 100e6 ? `, and ${memory} of memory` : ""}`;
}
