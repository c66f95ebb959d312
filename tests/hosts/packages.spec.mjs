// The packages and exported files, used from outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { installPython } from "../../www/tools/install.mjs";
import { ROOT } from "../../www/tools/shell.mjs";

let folder;
const inside = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
const write = (name, contents) => writeFileSync(join(folder, name), contents);

test.beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "glasslab-"));
});
test.afterEach(() => rmSync(folder, { recursive: true }));

function expectReadmeExampleWorks(source) {
  write("package.json", '{ "type": "module", "private": true }');
  inside("npm", "install", source);
  const example = readFileSync("README.md", "utf8").match(/```js\n(.+?)```/s)[1];
  write("example.js", example);
  expect(stripVTControlCharacters(inside("node", "example.js"))).toMatch(/^0\.861\d+ proven 2000 settled\n$/);
  write("typed.ts", `${example}// @ts-expect-error\nlab.solve({ profile: { kind: "band", n: 9 }, t: 1, h: 0 });`);
  inside("tsc", "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts");
  inside("npx", "--no", "glasslab", "view=free-energy&profile=band&ring=true", "--quiet", "--out", "figures");
  expect(JSON.parse(readFileSync(join(folder, "figures", "values.json"), "utf8")).freeEnergy).toBeCloseTo(0.95491, 5);
}

test("tarball: installs, and runs the README's example with types", () => {
  execFileSync("npm", ["pack", "--pack-destination", folder], { stdio: "ignore" });
  expectReadmeExampleWorks(`./glasslab-${JSON.parse(readFileSync("package.json", "utf8")).version}.tgz`);
});

test("git: installs the last commit, and runs the README's example with types", () => {
  expectReadmeExampleWorks(`git+${pathToFileURL(ROOT)}`);
});

test("crate: the last commit works natively as a git dependency", () => {
  const example = readFileSync("src/lib.rs", "utf8")
    .match(/```\n(.+?)\/\/! # /s)[1]
    .replaceAll("//!", "");
  mkdirSync(join(folder, "src"));
  write(
    "Cargo.toml",
    `[package]\nname = "user"\nedition = "2024"\n[dependencies]\nglasslab = { git = "${pathToFileURL(ROOT)}" }\n`,
  );
  write(
    "src/main.rs",
    `fn main() -> glasslab::Result<()> {${example} println!("{:.6}", summary.free_energy); Ok(()) }`,
  );
  expect(inside("cargo", "run", "--quiet")).toBe("0.954910\n");
});

test("python: SciPy and pandas read the exported files with no options", async () => {
  const [lab, model] = [await createLab(), { profile: { kind: "band", n: 40, halfWidth: 3 }, t: 0.6, h: 0.5 }];
  for (const call of ["variances", "couplings", "monteCarlo"]) write(call, await lab.file(call, model));
  const report = await lab.run("band-vs-ring");
  write("figure", report.figures[0].csv);
  const program = `
import json, pandas, scipy.io
s, w = (scipy.io.mmread(name).toarray() for name in ("variances", "couplings"))
m, figure = pandas.read_csv("monteCarlo"), pandas.read_csv("figure")
print(json.dumps([s[5, 2], s[2, 5], w[0, 1], w[1, 0], len(m), round(m.m[7], 9), bool(m.mixed.all()), figure.link[0], figure.low.dtype.name]))`;
  const [{ values }, { m }] = [await lab.couplings(model), await lab.monteCarlo(model)];
  const read = JSON.parse(inside(installPython("jupyter", "tests/hosts/jupyter.txt"), "-c", program));
  expect(read).toEqual([1 / 6, 1 / 6, values[0], values[0], 40, Number(m[7].toFixed(9)), true, report.link, "float64"]);
  lab.close();
});
