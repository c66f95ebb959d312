// The parts of a view, in the one layout that lab.css gives them.

import { html, nothing, type TemplateResult } from "lit";
import type { Control, OfferText } from "#wasm";
import { type Attributes, announce } from "./attributes.ts";
import type { Panel } from "./controls.ts";
import { chosenFigures, expectedFigures, heightOf } from "./display.ts";
import type { Figure } from "./figure.ts";
import { labelsOf } from "./files.ts";
import type { GlassLab } from "./lab.ts";
import type { Live } from "./live.ts";
import { notice, progress } from "./notices.ts";
import type { Painter } from "./painter.ts";
import type { Picture, Session } from "./session.ts";
import type { Surroundings } from "./surroundings.ts";
import { explained, readout, typeset } from "./text.ts";

/** All that is drawn, at one moment. */
export interface Scene {
  element: GlassLab;
  view: string;
  session: Session;
  picture: Picture | undefined;
  /** Whether the picture belongs to earlier settings. */
  isOld: boolean;
  panel: Panel | undefined;
  painter: Painter;
  live: Live | undefined;
  surroundings: Surroundings;
  isPrinting: boolean;
}

export function layout(scene: Scene): TemplateResult {
  const { element, view, session, picture, isOld, panel, painter, live, surroundings, isPrinting } = scene;
  // Once nothing is on its way to replace them, earlier numbers go altogether.
  const isAbandoned = isOld && ["held", "stopped", "failed"].includes(session.phase.name);
  const { readouts = [], notes = [], stretches } = (isAbandoned ? undefined : picture?.text) ?? {};
  const offers = picture?.text.offers ?? [];
  const old = isOld ? "old" : "";
  // Paper is white, whatever the host's theme.
  const isDark = surroundings.isDark && !isPrinting;
  const expected = expectedFigures(view, element.getAttribute("figures"));
  const height = heightOf(element.getAttribute("height"));
  const controls = panel ? [...panel.main, ...panel.more] : [];
  const classes = Object.entries({
    dark: isDark,
    fitted: height !== undefined,
    bare: element.getAttribute("controls")?.trim() === "",
    several: expected > 1,
    "two-rows": expected > 2,
  }).flatMap(([name, isOn]) => (isOn ? [name] : []));
  const sizes = `--paper: ${surroundings.paper}; ${height ? `--glass-height: ${height}px` : ""}`;
  const buttons = html`<div class="offers">${live?.render()}${offers.map((each) => offer(scene, each))}</div>`;
  return html`
    <div class="view ${classes.join(" ")}" .style=${sizes}>
      <div class="stage">
        <glass-figures class=${old} .figures=${figures(scene, isDark)} .expected=${expected} .isPrinting=${isPrinting}></glass-figures>
        ${notice(session)} ${progress(session)}
        <ul class="readouts ${old}">${readouts.map(readout)}</ul>
      </div>
      <div class="side" tabindex="0" role="group" aria-label="Controls and notes">
        ${live ? buttons : nothing}
        <glass-controls .panel=${panel} .refusal=${element.refusal} .stretches=${stretches} ?hidden=${controls.length === 0}></glass-controls>
        ${picture?.text.paintable ? painter.render() : nothing}
        ${!live && offers.length > 0 ? buttons : nothing}
        <p class="on-paper">${controls.filter((control) => control.value !== "").map(setting)}</p>
        <p class="aside ${old}" part="notes">${explained(notes, view)}</p>
        <div class="floor"></div>
      </div>
    </div>
  `;
}

/** If a scrolled panel's contents shrank, it would scroll back, and move a control from under the finger. */
export function holdScroll(root: ParentNode): void {
  const side = root.querySelector(".side");
  const floor = root.querySelector<HTMLElement>(".floor");
  if (side && floor) floor.style.height = side.scrollTop > 0 ? `${side.scrollTop + side.clientHeight}px` : "";
}

function figures({ element, picture, isOld, painter }: Scene, isDark: boolean): Figure[] {
  if (!picture) return [];
  const { presentation, text: report, request } = picture;
  const shared = {
    presentation,
    isDark,
    isOld,
    zoom: report.zoom,
    labels: report.zoom ? labelsOf(request.parameters as Attributes) : [],
    painter: report.paintable && painter.isOn ? painter : undefined,
  };
  const all = report.figures.map((text, index) => ({ ...shared, index, text }));
  try {
    return chosenFigures(all.length, element.getAttribute("figures")).flatMap((index) => all[index] ?? []);
  } catch {
    // The notice says what is wrong with the list.
    return [];
  }
}

function offer({ element, view, isOld }: Scene, offered: OfferText): unknown {
  const isOwn = offered.view === view;
  const take = (event: Event) =>
    isOwn ? announce(event.target as Element, Object.fromEntries(offered.attributes)) : element.openView?.(offered);
  // Another view would open with the earlier settings.
  return isOwn || element.openView
    ? html`<button ?disabled=${isOld && !isOwn} @click=${take}>${offered.label}</button>`
    : nothing;
}

/** Paper has no controls, so it lists what they were set to. */
function setting({ label, value, kind, choices }: Control, position: number): TemplateResult {
  const flag = value === "false" ? "no" : "yes";
  const word = kind === "flag" ? flag : (choices.find((choice) => choice.value === value)?.label ?? value);
  return html`${position > 0 ? "; " : ""}${typeset(label)}: ${word}`;
}
