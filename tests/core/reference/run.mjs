// `npm run references [-- theory links ...]`: makes the tests' outside values again, and fails where one disagrees.
// Each Python script in this folder is a topic.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { installPython } from "../../../www/tools/install.mjs";
import { fail } from "../../../www/tools/shell.mjs";

const FOLDER = "tests/core/reference";

const topics = readdirSync(FOLDER).flatMap((name) => (name.endsWith(".py") ? name.slice(0, -".py".length) : []));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : topics;
for (const topic of chosen) {
  if (!topics.includes(topic)) fail(`there is no topic "${topic}"; give any of ${topics.join(", ")}`);
}

const python = installPython("references", `${FOLDER}/requirements.txt`);
// The matrices are small, so more threads would only wait for each other.
const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
const failed = chosen.filter((topic) => {
  console.log(`\n> ${topic}.py`);
  return spawnSync(python, [`${FOLDER}/${topic}.py`], { stdio: "inherit", env }).status !== 0;
});
if (failed.length > 0) fail(`these topics failed: ${failed.join(", ")}`);
console.log("\nEvery value agrees.");
