import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";

test("the downloads stay within their budgets", () => {
  const size = (name) => gzipSync(readFileSync(`dist/${name}`)).length;
  for (const name of ["index.html", "glasslab.js", "glasslab.mjs", "widget.mjs"]) {
    expect(size(name)).toBeLessThanOrEqual(1_000_000);
  }
});

test("every bundle carries its licences, and can be imported on a server", async () => {
  for (const name of ["index.html", "glasslab.js", "glasslab.mjs", "widget.mjs"]) {
    const headings = readFileSync(`dist/${name}`, "utf8")
      .match(/^== .* ==$/gm)
      .join();
    for (const owner of ["glasslab", "colorous", "plotters", "libm", "lit", "stix-two-math"])
      expect(headings).toContain(owner);
  }
  const program =
    'await import("./dist/glasslab.js"); console.log(typeof (await import("./dist/widget.mjs")).default.render)';
  expect(execFileSync(process.execPath, ["--input-type=module", "--eval", program], { encoding: "utf8" })).toBe(
    "function\n",
  );
});

test("a report's link reproduces it", async () => {
  const lab = await createLab();
  for (const profile of [
    {
      kind: "blocks",
      sizes: [3, 5],
      variances: [
        [0, 0.1 + 0.2],
        [0.1 + 0.2, 1e-9],
      ],
    },
    { kind: "blocks", preset: "deep", n: 50 },
    { kind: "matrix", n: 4, rows: [0, 3], cols: Uint32Array.of(1, 1), values: [2, 1 / 3], normalise: true },
  ]) {
    const report = await lab.run("amp", { profile, t: 1 / 3, seed: 2 ** 32 - 1 });
    expect(await lab.open(report.link)).toEqual(report);
  }
  const large = await lab.variances({ profile: { kind: "sk", n: 100 } });
  expect((await lab.run("fixed-point", { profile: { kind: "matrix", ...large } })).link).toBeUndefined();
  lab.close();
});

test("files hold exactly the numbers of their calls", async () => {
  const [lab, model] = [await createLab(), { profile: { kind: "band", n: 30, halfWidth: 3 }, t: 0.6, h: 0.5 }];
  const lines = async (call, options) =>
    new TextDecoder()
      .decode(await lab.file(call, model, options))
      .trimEnd()
      .split("\n");
  const { rows, cols, values } = await lab.couplings(model, { seed: 3 });
  const entries = (await lines("couplings", { seed: 3 })).slice(3).map((line) => line.split(" ").map(Number));
  expect(entries).toEqual([...values].map((value, k) => [cols[k] + 1, rows[k] + 1, value]));

  const fields = Array.from({ length: 30 }, (_, i) => Math.sin(i));
  const [{ m, mError, mixed }, exact] = [await lab.monteCarlo(model, { fields }), await lab.exact(model, { fields })];
  expect(await lines("monteCarlo", { fields })).toEqual([
    "site,m,mError,mixed",
    ...[...m].map((m, i) => `${i},${m},${mError[i]},${mixed}`),
  ]);
  expect(m.every((m, i) => Math.abs(m - exact.m[i]) < 6 * mError[i])).toBe(true);
  await expect(lab.exact(model, { fields: [1] })).rejects.toThrow(
    "fields has 1 entries; give one for each of the 30 sites",
  );
  lab.close();
});

test("an exact answer at the edge of its guarantee needs under 256 MB", async () => {
  const lab = await createLab({ workers: 1 });
  for (const [n, halfWidth] of [
    [1e6, 11],
    [2 ** 15, 16],
  ]) {
    const { logZ, m } = await lab.exact({ profile: { kind: "band", n, halfWidth }, t: 25, h: 10 });
    expect([logZ > 10 * n, m.every((m) => Math.abs(m) <= 1 + 1e-12)]).toEqual([true, true]);
  }
  expect(lab.peakMemory()).toBeLessThan(256e6);
  lab.close();
});
