// `npx glasslab`: a link's figures and numbers as files. It imports the API's bundle, and so adds to no other.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createLab } from "./lab.ts";
import type { Report } from "./types.ts";

const HELP = `Usage: glasslab 'LINK' --out FOLDER

Computes the view that a link to the glasslab app shows, and writes into FOLDER
  VIEW.svg, VIEW.pdf, VIEW.csv   each figure; several are VIEW-1, VIEW-2 and so on
  values.json                    its numbers and verdicts

LINK is a whole address, or the part after its #. Quote it, or the shell will cut it at the first &.

Options:
  -o, --out FOLDER   where the files go; it is made if need be
  -w, --workers N    the most threads to use; no result depends on it
  -q, --quiet        prints errors only
  -h, --help         prints this

Example:
  glasslab 'view=sweep&vary=neighbours&measure=gap&fit=true' --out figures`;

/** A log gets a line of progress no more often than this. A terminal's one line is rewritten. */
const LOG_MS = 5000;

class UsageError extends Error {}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        out: { type: "string", short: "o" },
        workers: { type: "string", short: "w" },
        quiet: { type: "boolean", short: "q" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    throw new UsageError((error as Error).message.split(". ")[0]);
  }
}

function progressPrinter(view: string): (fraction: number) => void {
  const { stderr } = process;
  let shown = -1;
  let due = 0;
  return (fraction) => {
    const percent = Math.floor(100 * fraction);
    if (percent === shown || (!stderr.isTTY && percent < 100 && performance.now() < due)) return;
    shown = percent;
    due = performance.now() + LOG_MS;
    // The cursor waits at the start of a terminal's line, so that an error covers it.
    stderr.write(`${view}: ${percent}%${stderr.isTTY && percent < 100 ? "\r" : "\n"}`);
  };
}

/** Named as Share names them. `wanted` is the link's `figures`. */
function filesOf({ figures, values }: Report, view: string, wanted: string): [string, string][] {
  const numbers = wanted.split(/[\s,]+/).filter((word) => word !== "");
  const stray = numbers.find((number) => !figures[Number(number) - 1]);
  if (stray) throw new Error(`figures names "${stray}"; give numbers from 1 to ${figures.length}`);
  const files = figures.flatMap((figure, k) => {
    const name = figures.length > 1 ? `${view}-${k + 1}` : view;
    const types = numbers.length === 0 || numbers.map(Number).includes(k + 1) ? (["svg", "pdf", "csv"] as const) : [];
    return types.map((type): [string, string] => [`${name}.${type}`, figure[type]]);
  });
  // It comes last, so that a Makefile can take it as the sign that all are there.
  return [...files, ["values.json", `${JSON.stringify(values, null, 2)}\n`]];
}

async function main(): Promise<void> {
  const { values: options, positionals } = readArguments();
  if (options.help) return console.log(HELP);
  const [link, ...others] = positionals;
  if (!link || others.length > 0) throw new UsageError("give one link, in quotation marks");
  if (!options.out) throw new UsageError("--out is missing; give a folder, and put the link in quotation marks");
  const keys = new URLSearchParams(link.replace(/^[^#]*#/, ""));
  const view = keys.get("view")?.trim();
  if (!view) throw new UsageError("the link names no view; copy one from the app's Share dialog");
  if (keys.has("file")) {
    throw new Error(
      `the link names the matrix "${keys.get("file")}" but cannot hold it; use readMatrix and run in the API`,
    );
  }

  const lab = await createLab(options.workers === undefined ? {} : { workers: Number(options.workers) });
  // A folder that cannot be made should not cost a long run.
  mkdirSync(options.out, { recursive: true });
  const onProgress = options.quiet ? () => {} : progressPrinter(view);
  const report = await lab.open(link, { onProgress });
  onProgress(1);
  for (const [name, contents] of filesOf(report, view, keys.get("figures") ?? "")) {
    writeFileSync(join(options.out, name), contents);
    if (!options.quiet) console.log(join(options.out, name));
  }
  for (const note of options.quiet ? [] : report.notes) console.error(note);
}

try {
  await main();
} catch (error) {
  const isUsage = error instanceof UsageError;
  console.error(`glasslab: ${(error as Error).message}${isUsage ? "\nSee glasslab --help." : ""}`);
  process.exitCode = isUsage ? 2 : 1;
}
