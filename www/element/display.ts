// The attributes that say how a view is shown: `controls`, `figures`, `height` and `units`.

import { type Control, profileAttributes } from "#wasm";
import { refusal } from "../engine/refusal.ts";

const LEAST_HEIGHT = 240;
/** So few controls are all shown at once. */
const FEW = 4;

export interface ControlGroups {
  main: Control[];
  /** Those that wait under "more". */
  more: Control[];
}

const words = (text: string) => text.split(/[\s,]+/).filter((word) => word !== "");

/** The controls that `names` lists. Without it, those of the view itself that are easy to set by hand. */
export function chosenControls(controls: Control[], names: string | null): ControlGroups {
  const isOwn = (control: Control) => !control.inProfile && control.kind !== "profile";
  const offered =
    names === null
      ? controls.filter((control) => isOwn(control) && (control.kind !== "number" || control.slider))
      : [...new Set(words(names).flatMap((name) => named(controls, name)))];
  const shown = offered.filter((control) => !control.isIdle);
  // Judged on all that are offered, so that no control changes its group when another falls idle.
  const count = names === null ? offered.length : words(names).length;
  if (count <= FEW) return { main: shown, more: [] };
  return { main: shown.filter((control) => control.isMain), more: shown.filter((control) => !control.isMain) };
}

function named(controls: Control[], name: string): Control[] {
  const found = controls.filter((control) => control.attribute === name || (name === "profile" && control.inProfile));
  // The field of another kind of profile appears when the reader picks that kind.
  const mayAppear = controls.some((control) => control.kind === "profile") && profileAttributes().includes(name);
  if (found.length > 0 || mayAppear) return found;
  const known = controls.map((control) => control.attribute).join(", ");
  throw refusal("controls", `names "${name}", which is not a parameter here; use ${known}`);
}

/** The figures that `numbers` lists, counted from 0. Without it, all. */
export function chosenFigures(count: number, numbers: string | null): number[] {
  const listed = words(numbers ?? "");
  if (listed.length === 0) return Array.from({ length: count }, (_, index) => index);
  const index = (word: string) => {
    if (/^\d+$/.test(word) && Number(word) >= 1 && Number(word) <= count) return Number(word) - 1;
    throw refusal("figures", `names "${word}"; give numbers from 1 to ${count}`);
  };
  return [...new Set(listed.map(index))];
}

/** How many figures to make room for. It needs no WebAssembly, so an element has its final height at once. */
export function expectedFigures(view: string, numbers: string | null): number {
  return new Set(words(numbers ?? "")).size || (VIEW_FACTS[view]?.figures ?? 1);
}

/** In pixels. A bad one counts as none, and `checkDisplay` names it. */
export function heightOf(text: string | null): number | undefined {
  const height = Number(text?.replace(/px$/, ""));
  return height >= LEAST_HEIGHT && height < Infinity ? height : undefined;
}

export function checkDisplay(element: Element): void {
  const height = element.getAttribute("height");
  if (height !== null && heightOf(height) === undefined) {
    throw refusal("height", `is "${height}"; give a number of pixels, ${LEAST_HEIGHT} or more`);
  }
  const units = element.getAttribute("units") ?? "paper";
  if (!["paper", "physics"].includes(units)) throw refusal("units", `is "${units}"; give paper or physics`);
}
