// The call that spreads over the workers, and the command.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";

const band = { profile: { kind: "band", n: 60, halfWidth: 4 }, t: 0.6, h: 0.5 };
const gaps = { vary: "t", values: [0.3, 0.6, 2], measure: "gap", samples: 50 };

const command = (...args) => spawnSync(process.execPath, ["dist/command.mjs", ...args], { encoding: "utf8" });

test("a sweep is the same on one worker and on three, and its progress rises to 1", async () => {
  const [one, three] = [await createLab({ workers: 1 }), await createLab({ workers: 3 })];
  const heard = [];
  const found = await one.sweep(band, { ...gaps, onProgress: (fraction) => heard.push(fraction) });
  expect([found.y.constructor, found.truth]).toEqual([Float64Array, ["exact", "exact", "exact"]]);
  expect(heard).toEqual(heard.toSorted((a, b) => a - b));
  expect([heard.length > 3, heard.at(-1)]).toEqual([true, 1]);

  // Calls take turns on the workers, each of which keeps one plan, and a matrix is copied when the call is made.
  const matrix = await one.variances(band);
  const calls = [
    three.sweep(band, gaps),
    three.sweep({ ...band, profile: { kind: "matrix", ...matrix } }, gaps),
    three.sweep(band, { ...gaps, seed: 2 }),
  ];
  matrix.values.fill(0);
  const [again, listed, other] = await Promise.all(calls);
  expect(again).toEqual(found);
  expect(listed.y[2]).toBeCloseTo(found.y[2], 9);
  expect(other.y).not.toEqual(found.y);

  const lines = new TextDecoder().decode(await one.file("sweep", band, gaps)).split("\n");
  expect(lines.slice(0, 2)).toEqual([
    "x,y,error,regime,truth,notes",
    `0.3,${found.y[0]},${found.error[0]},proven,exact,`,
  ]);
  one.close();
  three.close();
});

test("a sweep can be aborted, and leaves the workers free", async () => {
  const lab = await createLab({ workers: 2 });
  const controller = new AbortController();
  const long = { vary: "n", values: [2000], measure: "ampError", samples: 100_000, signal: controller.signal };
  await expect(lab.sweep(band, { ...long, onProgress: () => controller.abort() })).rejects.toMatchObject({
    name: "AbortError",
  });
  await expect(lab.sweep(band, long)).rejects.toMatchObject({ name: "AbortError" });
  expect((await lab.solve(band)).regime).toBe("proven");
  lab.close();
});

test("the command writes a link's figures and numbers", async () => {
  const folder = test.info().outputPath("new", "folder");
  const link = "https://example.org/index.html#view=amp&n=300&figures=2+3&v=1";
  const { status, stdout, stderr } = command(link, "--out", folder);
  expect([status, stderr]).toEqual([0, expect.stringContaining("amp: 100%")]);
  const names = ["amp-2.csv", "amp-2.pdf", "amp-2.svg", "amp-3.csv", "amp-3.pdf", "amp-3.svg", "values.json"];
  expect([readdirSync(folder).sort(), stdout.trim().split("\n").length]).toEqual([names, names.length]);

  const lab = await createLab();
  const { values, figures } = await lab.open(link);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  expect([JSON.parse(read("values.json")), read("amp-2.pdf"), read("amp-3.csv")]).toEqual([
    values,
    figures[1].pdf,
    figures[2].csv,
  ]);
  lab.close();
});

test("the command has help, and fails with a sentence", () => {
  expect(command("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--out FOLDER") });
  const out = ["--out", test.info().outputPath("out")];
  writeFileSync(test.info().outputPath("file"), "");
  for (const [args, status, words] of [
    [[], 2, "give one link"],
    [["view=amp"], 2, "--out is missing"],
    [["view=amp", "--output", "x"], 2, "--output"],
    [["index.html", ...out], 2, "names no view"],
    [["view=sweep&measure=heat", ...out], 1, 'measure is "heat"'],
    [["view=amp&profile=matrix&file=big.mtx", ...out], 1, "cannot hold it"],
    [["view=amp", "--workers", "0", ...out], 1, "workers is 0"],
    [["view=amp", "--out", test.info().outputPath("file")], 1, "EEXIST"],
  ]) {
    const { stderr, ...result } = command(...args);
    expect([result.status, stderr]).toEqual([
      status,
      expect.stringMatching(new RegExp(`^glasslab: .*${words}.*\n(See .*\n)?$`)),
    ]);
  }
});

test("Monte Carlo and the search for a ground state give the same bits on one worker and on three", async () => {
  const [one, three] = [await createLab({ workers: 1 }), await createLab({ workers: 3 })];
  const model = { profile: { kind: "regular", n: 300, degree: 5 }, t: 2, h: 0.1 };
  const sampling = { chains: 48, sweeps: 400, pairs: true };
  const sampled = await one.monteCarlo(model, sampling);
  expect(sampled.temperatures).toBeGreaterThan(1);
  expect(await three.monteCarlo(model, sampling)).toEqual(sampled);

  const found = await one.groundState(model, { effort: 0.2 });
  expect(await three.groundState(model, { effort: 0.2 })).toEqual(found);
  const { rows, cols, values } = await one.couplings(model);
  const bonds = values.reduce((sum, w, k) => sum + w * found.spins[rows[k]] * found.spins[cols[k]], 0);
  expect(found.energy).toBeCloseTo(-bonds - 0.1 * found.spins.reduce((sum, spin) => sum + spin), 10);

  const file = await one.readMatrix(new TextEncoder().encode("ann bob 1\nbob cy 2\ncy ann 4"));
  const instance = { couplings: { ...file, flip: true, localFields: true }, t: 1, h: 0 };
  expect(new TextDecoder().decode(await one.file("groundState", instance))).toBe(
    "site,spins,isExact,name\n0,1,true,ann\n1,1,true,bob\n2,-1,true,cy\n",
  );
  for (const lab of [one, three]) lab.close();
});
