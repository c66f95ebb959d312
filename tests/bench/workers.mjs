// How much faster sweeps and disorder averages run on two workers than on one.

const RUNS = [
  ["free-energy", { profile: { kind: "random", n: 50_000, degree: 16 } }],
  ["phase-diagram", {}],
  ["amp-error", {}],
  ["free-energy-gap", {}],
  ["band-vs-ring", { samples: 2000 }],
  ["guerra", {}],
  ["cavity", {}],
  ["polynomial", {}],
  ["six-algorithms", {}],
  ["norm-bound", {}],
  ["universality", {}],
  ["sandwich", {}],
  ["wishart", {}],
  ["overlap", { k: 3 }],
];

export async function timeWorkers(createLab) {
  const labs = [await createLab({ workers: 1 }), await createLab({ workers: 2 })];
  const ratios = [];
  for (const [view, parameters] of RUNS) {
    const best = [Infinity, Infinity];
    for (const which of [0, 1, 0, 1, 0, 1]) {
      const start = performance.now();
      await labs[which].run(view, parameters);
      best[which] = Math.min(best[which], performance.now() - start);
    }
    ratios.push(`${view} ${(best[0] / best[1]).toFixed(2)}`);
  }
  console.log(`Two workers against one: ${ratios.join(", ")}`);
  for (const lab of labs) lab.close();
}
