// Writes the Python package into dist/ as a wheel: www/python, with the widget's bundle inside.

import { appendFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { installPython } from "./install.mjs";
import { run } from "./shell.mjs";

const STAGE = "target/wheel";

/** Returns its path. */
export function wheel() {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  rmSync(STAGE, { recursive: true, force: true });
  cpSync("www/python", STAGE, { recursive: true });
  cpSync("dist/widget.mjs", `${STAGE}/glasslab/widget.mjs`);
  cpSync("dist/NOTICES.txt", `${STAGE}/NOTICES.txt`);
  cpSync("LICENSE", `${STAGE}/LICENSE`);
  appendFileSync(`${STAGE}/glasslab/__init__.py`, `__version__ = "${version}"\n`);
  const python = installPython("wheel", "www/python/requirements.txt");
  run(
    python,
    "-m",
    "pip",
    "wheel",
    "--quiet",
    "--no-deps",
    "--no-build-isolation",
    "--wheel-dir",
    "dist",
    `./${STAGE}`,
  );
  const path = `dist/glasslab-${version}-py3-none-any.whl`;
  console.log(path);
  return path;
}
