// The cost of every call on every kind of profile, at two sizes ten times apart. It runs in Node and, as
// source text, in the browser.

/** Each case is a call, a name, its unit, and a function from a scale to a model, options and a count of units. */
function cases(lab) {
  const at = (profile, t = 0.5) => ({ profile, t, h: 0.3 });
  const band = (n, halfWidth, more) => ({ kind: "band", n, halfWidth, ...more });
  const side = (sites) => Math.round(Math.sqrt(sites));
  const blocks = (n, count) => ({
    kind: "blocks",
    sizes: Array.from({ length: count }, (_, a) => Math.floor((n + a) / count)),
    variances: Array.from({ length: count }, (_, a) => Array.from({ length: count }, (_, b) => 1 + ((a * b) % 3) / 4)),
  });
  // A sparse graph in which one site in 5,000 has a thousand neighbours.
  const hubs = async (n) => {
    const { rows, cols, values } = await lab.variances({ profile: { kind: "random", n, degree: 8 } });
    const extra = Math.floor(n / 5);
    const joined = (list, of) =>
      list.constructor.from({ length: list.length + extra }, (_, k) => list[k] ?? of(k - list.length));
    const lists = { rows: joined(rows, (k) => 5 * k), cols: joined(cols, (k) => n + Math.floor(k / 1000)) };
    return { kind: "matrix", n: n + Math.ceil(extra / 1000), ...lists, values: joined(values, () => 1e-3) };
  };
  const profiles = {
    "sk, odd n": (s) => ({ kind: "sk", n: side(2e6 * s) | 1 }),
    "band, w = 3": (s) => band(70_001 * s, 3),
    "band, w = 701, triangle": (s) => band(2003 * s, 701, { shape: "triangle" }),
    "ring, w = 37": (s) => band(20_011 * s, 37, { ring: true }),
    "300 blocks": (s) => blocks(side(2e6 * s), 300),
    lattice: (s) => ({ kind: "lattice", side: side(2e4 * s), radius: 4.5 }),
    regular: (s) => ({ kind: "regular", n: 20_002 * s, degree: 21 }),
    random: (s) => ({ kind: "random", n: 20_011 * s, degree: 21 }),
    formula: (s) => ({ kind: "formula", n: side(4e5 * s), formula: "2*exp(-3*abs(x-y))" }),
    "matrix with hubs": (s) => hubs(40_000 * s),
  };
  const onPairs = (call, name, options = {}, more = {}, label = name) => [
    call,
    label,
    "coupling",
    async (s) => {
      const model = { ...at(await profiles[name](s)), ...more };
      const { q, assumptions } = await lab.solve({ ...model, t: 0 });
      return [model, options, (q.length * assumptions.k) / 2];
    },
  ];
  const names = Object.keys(profiles);
  const exact = (name, profile, states) => ["exact", name, "state", (s) => [at(profile(s)), {}, states(s)]];
  const sampled = (name, profile, t) => [
    "monteCarlo",
    name,
    "update",
    (s) => [at(profile(s), t), { sweeps: 200 }, 3200 * profile(s).n],
  ];
  const swept = (measure, unit, more, count) => [
    "sweep",
    `${measure}, ring, w = 3`,
    unit,
    (s) => [at(band(501, 3, { ring: true })), { vary: "t", measure, ...more(s) }, count * s],
  ];
  const steps = (count) => Array.from({ length: count }, (_, k) => (k + 1) / count);
  return [
    ...names.map((name) => onPairs("amp", name)),
    ...["naive", "tap", "bp"].map((method) => onPairs("amp", "band, w = 3", { method }, {}, `band, w = 3, ${method}`)),
    onPairs("amp", "ring, w = 37", {}, { law: "laplace", t: 20 }, "ring, Laplace, t = 20"),
    ...["band, w = 3", "band, w = 701, triangle", "random", "formula", "matrix with hubs"].map((name) =>
      onPairs("solve", name),
    ),
    ...["band, w = 701, triangle", "random"].map((name) => onPairs("solve", name, {}, { t: 20 }, `${name}, t = 20`)),
    ...["sk, odd n", "300 blocks", "band, w = 701, triangle", "random"].map((name) =>
      onPairs("parisi", name, {}, { t: 20 }),
    ),
    onPairs("couplings", "ring, w = 37"),
    onPairs("variances", "lattice"),
    exact(
      "sk",
      (s) => ({ kind: "sk", n: s > 1 ? 27 : 24 }),
      (s) => 2 ** (s > 1 ? 27 : 24),
    ),
    exact(
      "band, w = 3",
      (s) => band(20_001 * s, 3),
      (s) => 20_001 * s * 8,
    ),
    exact(
      "ring, w = 7",
      (s) => band(501 * s, 7, { ring: true }),
      (s) => 501 * s * 2 ** 14,
    ),
    sampled("band, w = 16", (s) => band(1001 * s, 16), 0.5),
    sampled("regular, t = 4", (s) => ({ kind: "regular", n: 200 * s, degree: 7 }), 4),
    swept("gap", "sample", (s) => ({ values: steps(3), samples: 30 * s }), 90),
    swept("freeEnergy", "point", (s) => ({ values: steps(19 * s) }), 19),
  ];
}

/** One row for each case whose name holds `filter`: the first call and the best of three, and the peak memory. */
export async function timeCosts(createLab, filter = "") {
  const [helper, rows] = [await createLab({ workers: 1 }), []];
  for (const [call, name, unit, prepare] of cases(helper)) {
    if (!`${call} ${name}`.includes(filter)) continue;
    const sizes = [];
    for (const scale of [1, 10]) {
      const [[model, options, count], lab, times] = [await prepare(scale), await createLab({ workers: 1 }), []];
      for (let run = 0; run < 4 && !(times[1] > 1000); run++) {
        const start = performance.now();
        await lab[call](model, options);
        times.push(performance.now() - start);
      }
      sizes.push({ count, first: times[0], best: Math.min(...times.slice(1)), memory: lab.peakMemory() });
      lab.close();
    }
    rows.push({ call, name, unit, sizes });
  }
  helper.close();
  return rows;
}

export function printCosts(inNode, inChromium) {
  console.log("\n| Call | Profile | Unit | Units | ms (first) | ns a unit | In Chromium | Growth |");
  console.log("|---|---|---|---|---|---|---|---|");
  for (const [row, { call, name, unit, sizes }] of inNode.entries()) {
    const [small, large] = sizes;
    const each = ({ best, count }) => Number(((1e6 * best) / count).toPrecision(2));
    const growth = (key) => ((large[key] / small[key]) ** (1 / Math.log10(large.count / small.count))).toFixed(1);
    const cells = [large.count.toExponential(1), `${large.best.toFixed(0)} (${large.first.toFixed(0)})`, each(large)];
    console.log(
      `| \`${call}\` | ${[name, unit, ...cells, inChromium ? each(inChromium[row].sizes[1]) : "", `${growth("best")}, ${growth("memory")}`].join(" | ")} |`,
    );
  }
}
