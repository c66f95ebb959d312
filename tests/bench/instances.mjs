// Exact answers at any shape, and the search for a ground state, beside dwave-samplers on instances made here.

import { execFileSync } from "node:child_process";

let state = 1;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const below = (count) => Math.floor(uniform() * count);
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const sign = () => (uniform() < 0.5 ? -1 : 1);
const sites = (n) => Array.from({ length: n }, (_, site) => site);

const tree = (n) => sites(n - 1).map((site) => [site + 1, below(site + 1)]);

function grid(side, dimensions, wraps) {
  const along = (site, step) => {
    const isLast = Math.floor(site / step) % side === side - 1;
    return isLast ? (wraps ? [[site, site - (side - 1) * step]] : []) : [[site, site + step]];
  };
  return sites(side ** dimensions).flatMap((site) => sites(dimensions).flatMap((axis) => along(site, side ** axis)));
}

/** Cells of four sites that reach down, each coupled to four that reach across. */
function chimera(side) {
  return sites(4 * side * side).flatMap((k) => {
    const cell = Math.floor(k / 4);
    const site = 8 * cell + (k % 4);
    const pairs = sites(4).map((other) => [site, 8 * cell + 4 + other]);
    if (cell + side < side * side) pairs.push([site, site + 8 * side]);
    if ((cell + 1) % side > 0) pairs.push([site + 4, site + 12]);
    return pairs;
  });
}

const random = (n, pairs) => sites(pairs).map(() => [below(n), below(n)]);

/** Each new site joins earlier ones in proportion to their degrees, which makes hubs. */
function hubs(n, links) {
  const pairs = [[0, 1]];
  for (let site = 2; site < n; site++)
    pairs.push(...sites(links).map(() => [site, pairs[below(pairs.length)][below(2)]]));
  return pairs;
}

/** A model on these pairs, less loops and repeats, with its sites in a random order. */
function shuffled(pairs, value, h) {
  const n = 1 + pairs.reduce((top, [i, j]) => Math.max(top, i, j), 0);
  const names = sites(n);
  for (let k = 1; k < n; k++) {
    const other = below(k + 1);
    [names[k], names[other]] = [names[other], names[k]];
  }
  const distinct = new Set(pairs.filter(([i, j]) => i !== j).map(([i, j]) => Math.min(i, j) * n + Math.max(i, j)));
  const rows = Array.from(distinct, (key) => names[Math.floor(key / n)]);
  const cols = Array.from(distinct, (key) => names[key % n]);
  return { couplings: { n, rows, cols, values: rows.map(value) }, t: 1, h };
}

/** The last answer, and the least time of some runs. The first meets the baseline compiler. */
async function timed(run, runs) {
  let ms = Number.POSITIVE_INFINITY;
  for (let left = runs; ; left--) {
    const start = performance.now();
    const answer = await run();
    ms = Math.min(ms, performance.now() - start);
    if (left === 1) return { ...answer, ms };
  }
}

const NARROW = {
  "tree, 2,000 sites": () => tree(2000),
  "grid, 10 x 10": () => grid(10, 2, false),
  "grid, 13 x 13": () => grid(13, 2, false),
  "random, 300 sites and 330 pairs": () => random(300, 330),
  "random, 110 sites and 170 pairs": () => random(110, 170),
  "hubs, 130 sites": () => hubs(130, 2),
};

/** These would take dwave-samplers seconds or more. */
const LARGE = {
  "Chimera, 128 sites": () => chimera(4),
  "grid, 20 x 20": () => grid(20, 2, false),
  "tree, 10^6 sites": () => tree(1e6),
};

const WIDE = {
  "torus, 40 x 40, Gaussian": () => shuffled(grid(40, 2, true), normal, 0),
  "torus, 10 x 10 x 10, ±1": () => shuffled(grid(10, 3, true), sign, 0),
  "Chimera, 1,152 sites, uneven": () => shuffled(chimera(12), () => sign() * Math.exp(normal()), 0.05),
  "max-cut, 2,000 sites and 20,000 pairs": () => shuffled(random(2000, 20_000), () => -1, 0),
  "hubs, 1,000 sites, ±1": () => shuffled(hubs(1000, 6), sign, 0),
  "dense, 300 sites": () => shuffled(random(300, 100_000), normal, 0.5),
};

export async function compareOnInstances(createLab, python) {
  const oracle = (job) =>
    JSON.parse(execFileSync(python, ["tests/bench/oracle.py"], { input: JSON.stringify(job), maxBuffer: 1e9 }));
  const lab = await createLab({ workers: 1 });

  console.log("\n| Exact, shuffled | dwave-samplers | Node | Ratio | Worst difference |\n|---|---|---|---|---|");
  for (const [name, pairs] of Object.entries(NARROW)) {
    const model = shuffled(pairs(), normal, 0.2);
    const peer = oracle({ job: "exact", w: model.couplings, h: model.h });
    const { logZ, m, ms } = await timed(() => lab.exact(model), 10);
    const { energy, isExact } = await lab.groundState(model);
    const differences = [logZ - peer.logZ, energy - peer.groundEnergy, ...m.map((mean, i) => mean - peer.m[i])];
    const worst = Math.max(...differences.map(Math.abs));
    if (!(isExact && worst <= 1e-9)) throw new Error(`${name} differs from dwave-samplers by ${worst}`);
    const times = `${peer.ms.toFixed(1)} | ${ms.toFixed(1)} | ${(peer.ms / ms).toFixed(1)}`;
    console.log(`| ${name} | ${times} | ${worst.toExponential(0)} |`);
  }
  for (const [name, pairs] of Object.entries(LARGE)) {
    const model = shuffled(pairs(), normal, 0.2);
    console.log(`| ${name} | | ${(await timed(() => lab.exact(model), 2)).ms.toFixed(0)} | | |`);
  }

  console.log(
    "\n| Search | Node | Energy | dwave-samplers in 4 times as long | Ours is lower by |\n|---|---|---|---|---|",
  );
  for (const [name, make] of Object.entries(WIDE)) {
    const model = make();
    const { energy, ms } = await timed(() => lab.groundState(model), 1);
    const peer = oracle({ job: "anneal", w: model.couplings, h: model.h, seconds: (4 * ms) / 1000 });
    const gain = `${(100 * (energy / peer.energy - 1)).toFixed(2)}%`;
    console.log(`| ${name} | ${ms.toFixed(0)} | ${energy.toFixed(2)} | ${peer.energy.toFixed(2)} | ${gain} |`);
  }
  lab.close();
}
