// Compares the API with oracle.py on seeded random profiles and fields, and reports the worst differences.

import { execFileSync } from "node:child_process";

let state = 1;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const pick = (items) => items[Math.floor(uniform() * items.length)];

/** Uneven weights wherever `isCoupled` allows. */
function uneven(n, isCoupled) {
  const matrix = { kind: "matrix", n, rows: [], cols: [], values: [], normalise: true };
  for (let i = 0; i < n; i++) {
    for (let j = i + 1; j < n; j++) {
      if (!isCoupled(i, j)) continue;
      matrix.rows.push(i);
      matrix.cols.push(j);
      matrix.values.push(Math.exp(3 * uniform()));
    }
  }
  return matrix;
}

const PROFILES = [
  (n) => uneven(n, () => true),
  (n) => uneven(n, (i, j) => j === i + 1 || uniform() < 0.1),
  (n) => uneven(n, (i) => i === 0),
  (n) => uneven(n, (i, j) => i < n / 3 && j >= n / 3),
  (n) => uneven(n, (i, j) => i % 3 === j % 3 && j < n - 2),
  (n) => ({
    kind: "band",
    n,
    halfWidth: Math.ceil(uniform() * (n - 1)),
    shape: pick(["flat", "triangle", "exponential", "power"]),
  }),
];

/** A different field on each site, within `reach` of 0. */
const unevenFields = (n, reach) => Array.from({ length: n }, () => reach * (2 * uniform() - 1));

const plain = ({ n, rows, cols, values }) => ({ n, rows: [...rows], cols: [...cols], values: [...values] });
const apart = (a, b) => Math.max(...b.map((value, i) => Math.abs(value - a[i])));

export async function checkAgreement(lab, python) {
  const oracle = (jobs) =>
    JSON.parse(execFileSync(python, ["tests/bench/oracle.py"], { input: JSON.stringify(jobs), maxBuffer: 1e9 }));
  const worst = {};
  const compare = (name, difference, limit) => {
    worst[name] = Math.max(worst[name] ?? 0, difference);
    if (!(difference <= limit)) throw new Error(`${name} differs from the oracle by ${difference}`);
  };

  const cases = [];
  for (let seed = 0; seed < 180; seed++) {
    const model = {
      profile: PROFILES[seed % PROFILES.length](8 + Math.floor(70 * uniform())),
      t: pick([0.3, 0.6, 2.1, 25]),
      h: pick([0, 1e-6, 0.3, -1, 10]),
    };
    // Past the threshold AMP is chaotic, and magnifies rounding at every step.
    const iterations = model.t < 1 ? 30 : 3;
    const [s, w] = [plain(await lab.variances(model)), plain(await lab.couplings(model, { seed }))];
    const fields = seed < 120 ? undefined : unevenFields(s.n, pick([0.01, 1, 8]));
    const jobs = [
      { job: "solve", s, t: model.t, h: model.h, fields },
      { job: "amp", s, w, t: model.t, h: model.h, fields, iterations },
    ];
    const solution = await lab.solve(model, { fields });
    const estimate = await lab.amp(model, { seed, fields, iterations });
    cases.push({ jobs, solution, estimate });
  }
  const answers = oracle(cases.map((each) => each.jobs));
  for (const [k, { solution, estimate }] of cases.entries()) {
    const [{ q, freeEnergy, stability }, { m }] = answers[k];
    compare("q", apart(solution.q, q), 1e-10);
    compare("F", Math.abs(solution.freeEnergy - freeEnergy), 1e-10);
    compare("stability", Math.abs(solution.stability - stability) / Math.max(1, stability), 1e-5);
    compare("AMP's m", apart(estimate.m, m), 1e-5);
  }
  const band = (n, halfWidth, ring) => ({ kind: "band", n, halfWidth, ring });
  const { rows, cols, ...ordered } = plain(await lab.variances({ profile: band(101, 7) }));
  const shuffled = {
    kind: "matrix",
    ...ordered,
    rows: rows.map((i) => (37 * i) % 101),
    cols: cols.map((i) => (37 * i) % 101),
  };
  const pieces = uneven(45, (i, j) => i % 3 === j % 3);
  for (const profile of [{ kind: "sk", n: 17 }, band(150, 9), band(80, 4, true), shuffled, pieces]) {
    for (const [t, h] of [
      [0.6, 0.5],
      [4, 0.1],
      [25, 10],
    ]) {
      const model = { profile, t, h };
      const w = plain(await lab.couplings(model));
      for (const fields of [undefined, unevenFields(w.n, 2)]) {
        const found = await lab.exact(model, { fields });
        const { logZ, m } = oracle({ job: "exact", w, h, fields });
        compare("exact log Z", Math.abs(found.logZ - logZ), 1e-9);
        compare("exact m", apart(found.m, m), 1e-9);
      }
    }
  }
  const figures = Object.entries(worst).map(([name, difference]) => `${name} ${difference.toExponential(0)}`);
  console.log(`Worst differences from the oracle: ${figures.join(", ")}`);
}
