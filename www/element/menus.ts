// A parameter that takes one or more of some choices: a menu for each that is chosen, and one to add another.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Control } from "#wasm";

export function menus({ attribute, value, choices, help }: Control, set: (value: string) => void): unknown {
  const chosen = value.split(/[\s,]+/).filter((word) => choices.some((choice) => choice.value === word));
  return [...chosen, ""].map((own, position, all) => {
    const change = (event: Event) => {
      const changed = all.map((word, k) => (k === position ? (event.target as HTMLSelectElement).value : word));
      set(changed.filter((word) => word !== "").join(" "));
    };
    const offered = choices.filter((choice) => choice.value === own || !chosen.includes(choice.value));
    const name = position === 0 ? attribute : `${attribute} ${position + 1}`;
    return html`<select id=${name.replace(" ", "-")} aria-label=${name} aria-description=${help} class=${own === "" ? "adding" : ""} @change=${change}>
      ${own === "" || chosen.length > 1 ? html`<option value="" .selected=${live(own === "")}>${own === "" ? "+" : "(take this away)"}</option>` : nothing}
      ${offered.map((choice) => html`<option value=${choice.value} .selected=${live(choice.value === own)}>${choice.label}</option>`)}
    </select>`;
  });
}
