// Shows how a file was read: its format, its first lines with the role of each column, and any guesses.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { MatrixFile } from "../types.ts";

const CHOSEN_ROLES = ["site", "weight", "unused"];
const FORMATS_WITH_COLUMNS: MatrixFile["format"][] = ["edges", "networkx", "graphml", "gml"];

/** The option `columns` for these roles, if they make an edge. */
export function columnsOf(roles: string[]): number[] | undefined {
  const having = (wanted: string) => roles.flatMap((role, k) => (role === wanted ? [k + 1] : []));
  const sites = having("site");
  const weights = having("weight");
  return sites.length === 2 && weights.length < 2 ? [...sites, ...weights] : undefined;
}

/** A column that becomes the weight takes that role from any other. */
function withRole(roles: string[], column: number, role: string): string[] {
  return roles.map((old, k) => (k === column ? role : old === "weight" && role === "weight" ? "unused" : old));
}

function firstLines({ format, preview }: MatrixFile, roles: string[], onRoles: (roles: string[]) => void) {
  const heading = (role: string, column: number) => {
    if (!FORMATS_WITH_COLUMNS.includes(format)) return role;
    const choose = (event: Event) => onRoles(withRole(roles, column, (event.target as HTMLSelectElement).value));
    const option = (name: string) => html`<option value=${name} .selected=${live(name === role)}>${name}</option>`;
    return html`<select aria-label="Column ${column + 1}" @change=${choose}>${CHOSEN_ROLES.map(option)}</select>`;
  };
  const row = (cells: string[]) => roles.map((role, column) => html`<td class=${role}>${cells[column] ?? ""}</td>`);
  return html`<div class="first-lines" role="group" aria-label="The first lines" tabindex="0">
    <table>
      <thead><tr>${roles.map((role, column) => html`<th>${heading(role, column)}</th>`)}</tr></thead>
      <tbody>
        ${preview.header.length > 0 ? html`<tr class="names">${row(preview.header)}</tr>` : nothing}
        ${preview.lines.map((line) => html`<tr>${row(line.split("\t"))}</tr>`)}
      </tbody>
    </table>
  </div>`;
}

/** `roles` are those of the file's preview, or what the reader is changing them to. */
export function reading(matrix: MatrixFile, roles: string[], onRoles: (roles: string[]) => void): TemplateResult {
  const { notes, guesses, offset } = matrix;
  // The first note names the format, and the last gives the size.
  const rules = notes.slice(1, -1).filter((note) => !guesses.includes(note));
  const conversion = `Its 0/1 variables are converted to spins. Add ${offset} to their energy to get its value.`;
  return html`<p>${notes[0]} ${notes.at(-1)} ${offset === undefined ? nothing : conversion}</p>
    ${firstLines(matrix, roles, onRoles)}
    ${guesses.map((guess) => html`<p class="guess">${guess}</p>`)}
    <details><summary>How it was read</summary><p>${rules.join(" ")}</p></details>`;
}
