// What an element says when its picture is not, or not yet, the one asked for.

import { html, nothing } from "lit";
import { WorkerLoss } from "../engine/pool.ts";
import { inWords } from "./cost.ts";
import type { Session } from "./session.ts";

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function notice(session: Session): unknown {
  const { phase, isOld } = session;
  const again = (label: string) => html` <button @click=${() => session.resume()}>${label}</button>`;
  const faded = isOld ? " The faded picture belongs to earlier settings." : "";
  switch (phase.name) {
    case "failed":
      return html`<p class="notice error" role="alert">${messageOf(phase.error)}${phase.error instanceof WorkerLoss ? again("Try again") : nothing}</p>`;
    case "stopped":
      return html`<p class="notice" role="status">Stopped before the end.${faded}${again("Resume")}</p>`;
    case "held":
      return html`<p class="notice" role="status">This is a large job, so it has not started: ${inWords(phase.cost)}.${faded}${again("Compute")}</p>`;
    case "done":
      return nothing;
    default:
      return html`<p class="on-paper caution">This live figure was unfinished when it was printed.${faded}</p>`;
  }
}

export function progress(session: Session): unknown {
  const { phase } = session;
  if (phase.name !== "running") return nothing;
  return html`
    <p class="progress"><progress value=${phase.progress} aria-label="Progress"></progress><button @click=${() => session.stop()}>Stop</button></p>
  `;
}
