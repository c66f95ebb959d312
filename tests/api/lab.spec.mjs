import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";

const ring = { profile: { kind: "band", n: 500, halfWidth: 60, ring: true }, t: 0.6, h: 0.5 };
const endless = [{ profile: { kind: "sk", n: 3000 }, t: 0.5, h: 0.3 }, { iterations: 1_000_000 }];
let lab;

test.beforeEach(async () => {
  lab = await createLab({ workers: 1 });
});
test.afterEach(() => lab.close());

test("solve gives Corollary 3 and the assumptions", async () => {
  const { q, freeEnergy, stability, regime, assumptions } = await lab.solve(ring);
  expect(q).toBeInstanceOf(Float64Array);
  expect(q[17]).toBeCloseTo(0.15668133115329272, 10);
  expect(freeEnergy).toBeCloseTo(0.9549095350433191, 10);
  expect(stability).toBeCloseTo(0.35571727305110096, 8);
  expect(regime).toBe("proven");
  expect(assumptions).toEqual({
    rowSum: 1,
    largestEntry: 1 / 120,
    largestDegree: 120,
    k: 120,
    effectiveK: 120,

    kAtLeastLogN: true,
    doublyStochastic: true,
  });
});

test("amp uses the W that couplings returns", async () => {
  const { rows, cols, values } = await lab.couplings(ring, { seed: 4 });
  const field = new Float64Array(500);
  values.forEach((value, k) => {
    field[rows[k]] += value * Math.tanh(0.5);
    field[cols[k]] += value * Math.tanh(0.5);
  });
  const { m, steps, status } = await lab.amp(ring, { seed: 4, iterations: 1 });
  expect(Math.max(...field.map((x, i) => Math.abs(Math.tanh(x + 0.5) - m[i])))).toBeLessThan(1e-6);
  expect([steps.length, status]).toEqual([1, "running"]);
});

test("a matrix may be typed or plain, and is copied when the call is made", async () => {
  const matrix = await lab.variances(ring);
  const expected = await lab.solve({ ...ring, profile: { kind: "matrix", ...matrix } });
  const plain = {
    kind: "matrix",
    n: 500,
    rows: [...matrix.cols],
    cols: Int16Array.from(matrix.rows),
    values: [...matrix.values],
  };
  const calls = [
    lab.solve({ ...ring, profile: plain }),
    lab.solve({ ...ring, profile: { kind: "matrix", ...matrix } }),
  ];
  expect(matrix.values.fill(0)).toHaveLength(30_000);
  expect(await Promise.all(calls)).toEqual([expected, expected]);
});

test("values that only JavaScript has are refused by name", async () => {
  const circular = { ...ring };
  circular.profile = circular;
  const matrix = (fields) => ({
    ...ring,
    profile: { kind: "matrix", n: 3, rows: [0], cols: [1], values: [1], ...fields },
  });
  for (const [model, message] of [
    [{ ...ring, t: Number.NaN }, "t is NaN"],
    [{ ...ring, h: -Infinity }, "h is -Infinity"],
    [{ ...ring, h: null }, "h is null"],
    [{ ...ring, t: 1n }, "t is a BigInt"],
    [{ ...ring, t: () => 1 }, "t is not plain data"],
    [undefined, "the model is missing"],
    [circular, "profile.kind is missing"],
    [matrix({ values: [Number.NaN] }), "profile.values has NaN at position 0"],
    [matrix({ rows: Int32Array.of(-1) }), "profile.rows has -1 at position 0"],
    [matrix({ rows: new Array(4e9) }), "profile.rows has missing at position 0"],
  ]) {
    await expect(lab.solve(model)).rejects.toThrow(message);
  }
  await expect(lab.amp(ring, { signal: 3 })).rejects.toThrow("signal is not an AbortSignal");
  await expect(lab.run("nothing")).rejects.toThrow('view is "nothing"; give one of profile');
  expect((await lab.amp({ ...ring, couplings: undefined }, { seed: undefined })).m).toEqual(
    (await lab.amp(ring, { seed: 1 })).m,
  );
});

test("an object that only looks like options, or a buffer that is gone, is refused by name", async () => {
  const gone = new Float64Array(500);
  structuredClone(gone, { transfer: [gone.buffer] });
  for (const [call, message] of [
    [
      () => lab.amp(ring, new AbortController().signal),
      "options is an instance of AbortSignal; give a plain object: {",
    ],
    [() => lab.amp(ring, new Map([["seed", 2]])), "options is an instance of Map"],
    [() => lab.run("amp", new Map()), "parameters is an instance of Map"],
    [() => lab.solve({ ...ring, profile: new Map() }), "profile is an instance of Map"],
    [() => lab.solve(ring, { fields: gone }), "fields is an array whose buffer was handed to another thread"],
    [() => lab.readMatrix(gone.buffer), "bytes is a buffer that was handed to another thread"],
    [() => createLab(null), "options is null; give an object"],
  ]) {
    await expect(call()).rejects.toThrow(message);
  }
});

test("an error says what was wrong as data, from a worker too", async () => {
  const formula = { ...ring, profile: { kind: "formula", n: 9, formula: "x + zeta" } };
  await expect(lab.solve(formula)).rejects.toMatchObject({ field: "profile.formula", position: 5 });
  await expect(lab.readMatrix("1 2 3\n2 3 4\n3 4 x\n4 5 1")).rejects.toMatchObject({ line: 3 });
  const question = await lab.readMatrix("0 1\n2 0", { format: "table" }).catch((error) => error);
  expect([question.field, question.answers[0].value]).toEqual(["symmetrise", true]);
});

test("readMatrix takes its answers in every spelling, and its result is a model's couplings", async () => {
  const text = "from,to,x,y\n1,2,3,4\n2,1,5,6\n";
  for (const columns of [["from", "to", "y"], [1, 2, 4], "from, to, 4"]) {
    expect([...(await lab.readMatrix(text, { columns, symmetrise: "sum" })).values]).toEqual([10]);
  }
  for (const options of [{ columns: [1] }, { columns: [0, 1] }, { symmetrise: "max" }, { twoCells: 1 }]) {
    await expect(lab.readMatrix(text, options)).rejects.toMatchObject({ field: Object.keys(options)[0] });
  }
  const file = await lab.readMatrix("# vartype=BINARY\n0 0 -1\n0 1 3\n");
  expect(file).toMatchObject({ format: "dimod", offset: 0.25, isInstance: true, guesses: [] });
  const { logZ } = await lab.exact({ couplings: { ...file, flip: true, localFields: true }, t: 1, h: 0 });
  expect(logZ - file.offset).toBeCloseTo(Math.log(2 + Math.exp(1) + Math.exp(-2)), 6);
});

test("bad input is refused while the worker is busy, and a call can be aborted", async () => {
  const controller = new AbortController();
  let call;
  const fraction = await new Promise((onProgress) => {
    call = lab.amp(endless[0], { ...endless[1], signal: controller.signal, onProgress });
  });
  expect(fraction).toBeLessThan(1);
  await expect(lab.solve({ ...ring, t: -1 })).rejects.toThrow("t is -1");
  controller.abort();
  await expect(call).rejects.toMatchObject({ name: "AbortError" });
  await expect(lab.run("amp", { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  expect((await lab.solve(ring)).regime).toBe("proven");
});

test("parisi gives its limit, reports progress, and can be aborted", async () => {
  const found = await lab.parisi({ profile: { kind: "sk", n: 1e7 }, t: 4, h: 0 });
  // From core/reference/parisi.json.
  expect(found.freeEnergy).toBeCloseTo(1.5823552, 6);
  expect(found).toMatchObject({ proved: true, standing: "theorem" });
  expect(found.overlaps).toHaveLength(found.x.length + 1);

  const slow = { profile: { kind: "formula", n: 300, formula: "0.3/sqrt(x*y)" }, t: 25, h: 0 };
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0 && fraction < 1 && controller.abort();
  const call = lab.parisi(slow, { steps: 12, signal: controller.signal, onProgress });
  await expect(call).rejects.toMatchObject({ name: "AbortError" });
});

test("close rejects what is under way and what follows", async () => {
  const calls = Promise.allSettled([lab.amp(...endless), lab.run("amp")]);
  lab.close();
  expect((await calls).map(({ reason }) => reason.message)).toEqual(
    Array(2).fill("the lab was closed before this call finished"),
  );
  await expect(lab.solve(ring)).rejects.toThrow("the lab is closed");
  for (const { name } of lab.views()) await expect(lab.run(name)).rejects.toThrow("the lab is closed");
});

test("every view runs with its listed defaults, alike on one worker, on three and from its link", async () => {
  const three = await createLab({ workers: 3 });
  expect(lab.views().map((view) => view.name)).toEqual(
    expect.arrayContaining(["profile", "fixed-point", "free-energy", "amp"]),
  );
  for (const { name, parameters } of lab.views()) {
    const defaults = parameters
      .filter((each) => "default" in each && each.kind !== "profile")
      .map((each) => [each.name, each.default]);
    // Fewer samples take the same paths in less time.
    const fewer = parameters
      .filter((each) => each.name === "samples" && each.default > 40)
      .map((each) => [each.name, Math.max(40, each.min)]);
    const report = await lab.run(name, Object.fromEntries([...defaults, ...fewer]));
    expect(report.figures.length).toBeGreaterThan(0);
    for (const { svg, csv } of report.figures) {
      expect(svg).toMatch(/^<svg .*<text .*<\/svg>\n$/s);
      expect(csv).toMatch(/^series,.+\n.+\n/);
    }
    expect(await three.run(name, Object.fromEntries(fewer))).toEqual(report);
    expect(await three.open(report.link)).toEqual(report);
  }
  three.close();
});

test("a band of a million sites runs in under 300 MB", async () => {
  const model = { profile: { kind: "band", n: 1e6, halfWidth: 32 }, t: 0.5, h: 0.3 };
  expect((await lab.amp(model)).m.length).toBe(1e6);
  expect(lab.peakMemory()).toBeLessThan(64e6);
  // With a mean it is not cut into stretches, and all of W is held at once.
  expect((await lab.amp({ ...model, mean: 0.5 })).m.length).toBe(1e6);
  expect(lab.peakMemory()).toBeGreaterThan(128e6);
  expect(lab.peakMemory()).toBeLessThan(300e6);
});

test("a program ends without calling close", () => {
  const program = `import { createLab } from "glasslab"; console.log((await (await createLab()).solve(${JSON.stringify(ring)})).regime)`;
  expect(execFileSync(process.execPath, ["--input-type=module", "--eval", program], { encoding: "utf8" })).toBe(
    "proven\n",
  );
});
