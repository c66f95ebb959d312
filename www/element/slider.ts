// A slider, linear or logarithmic, with optional coloured stretches beneath it.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";

import type { Control, Slider, Stretch } from "#wasm";
import { plainText } from "./text.ts";

const ROUND_FACTORS = [1, 1.2, 1.5, 2, 2.4, 3, 4, 5, 6, 8];

/** The values at which the slider stops. A logarithmic one stops at round numbers. */
function stops({ min, max, step }: Slider, whole: boolean): number[] {
  const tidy = (value: number) => (whole ? Math.round(value) : Number(value.toPrecision(12)));
  if (step > 0)
    return Array.from({ length: Math.floor((max - min) / step + 1e-9) + 1 }, (_, k) => tidy(min + k * step));
  const values = new Set([min]);
  for (let power = 10 ** Math.floor(Math.log10(min)); power < max; power *= 10) {
    for (const factor of ROUND_FACTORS) values.add(tidy(factor * power));
  }
  return [...values.add(max)].filter((value) => min <= value && value <= max);
}

export function slider(control: Control, set: (value: string) => void, zones: Stretch[] = []): unknown {
  if (!control.slider) return nothing;
  const { min, max } = control.slider;
  const values = stops(control.slider, control.whole);
  const now = control.value === "∞" ? max : Number(control.value.replace(/\s/g, ""));
  const distances = values.map((value) => Math.abs(value - now));
  const position = Math.max(0, distances.indexOf(Math.min(...distances)));
  const share = (value: number) => Math.max(0, Math.min(1, (value - min) / (max - min)));
  const stretch = ({ label, tone, from, to }: Stretch) => {
    const width = share(to) - share(from);
    return width > 0
      ? html`<span class=${tone} .style=${`width: ${100 * width}%`}><b>${width > 0.15 ? label : ""}</b></span>`
      : nothing;
  };
  return html`
    <span class="slider">
      <input
        type="range"
        name=${control.attribute}
        min="0"
        max=${values.length - 1}
        aria-label=${plainText(control.label)}
        aria-description=${control.help}
        aria-valuetext=${control.value}
        .value=${live(String(position))}
        @input=${(event: Event) => set(String(values[(event.target as HTMLInputElement).valueAsNumber]))}
      />
      ${zones.length > 0 ? html`<span class="zones" aria-hidden="true">${zones.map(stretch)}</span>` : nothing}
    </span>
  `;
}
