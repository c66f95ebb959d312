// Runs other programs from the project's root.

import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TOOLS = join(ROOT, ".tools");
export const TARGET = "wasm32-unknown-unknown";

process.chdir(ROOT);
process.env.PATH = [join(TOOLS, "bin"), join(ROOT, "node_modules", ".bin"), process.env.PATH].join(delimiter);

/** Ends the program with a message for the user.
 * @param {string} message
 * @returns {never} */
export function fail(message) {
  console.error(`\nglasslab: ${message}`);
  process.exit(1);
}

/** npm's commands are batch files on Windows, which only a shell can start.
 * @param {string} program */
const needsShell = (program) =>
  process.platform === "win32" && ["npm", "biome", "tsc", "playwright", "wasm-opt"].includes(program);

/** Shows the command and its output, and ends the program if it fails.
 * @param {string} program
 * @param {string[]} args */
export function run(program, ...args) {
  console.log(`> ${program} ${args.join(" ")}`);
  const { status, error } = spawnSync(program, args, { stdio: "inherit", shell: needsShell(program) });
  if (status !== 0) fail(`${program} failed${error ? `: ${error.message}` : ""}`);
}

/** What the command prints, or undefined if it fails.
 * @param {string} program
 * @param {string[]} args */
export function output(program, ...args) {
  const { status, stdout } = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 26,
    shell: needsShell(program),
  });
  return status === 0 ? stdout.trim() : undefined;
}
