// Requests that are hard for the obvious methods, each beside its goal.

const BAND = { kind: "band", n: 100_000, halfWidth: 32 };

/** The least time of each job, in milliseconds. They take turns, so that a busy moment does not favour one. */
async function bestTimes(jobs) {
  const best = jobs.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < 4; round++) {
    for (const [which, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      best[which] = Math.min(best[which], performance.now() - start);
    }
  }
  return best;
}

export async function timeCorners(createLab) {
  console.log("\n| Corner | Measured | Goal |\n|---|---|---|");
  const one = await createLab({ workers: 1 });
  const [amp, solve, bp] = await bestTimes([
    () => one.amp({ profile: BAND, t: 0.5, h: 0.3 }),
    () => one.solve({ profile: BAND, t: 1, h: 1e-6 }),
    () => one.amp({ profile: BAND, t: 0.5, h: 0.3 }, { method: "bp" }),
  ]);
  one.close();
  const inRuns = (time) => `${(time / amp).toFixed(1)} AMP runs of ${amp.toFixed(0)} ms`;
  console.log(`| \`solve\`, band of 10^5 sites, t = 1, h = 1e-6 | ${inRuns(solve)} | 10 |`);
  console.log(`| Belief propagation on that band, t = 0.5 | ${inRuns(bp)} | 25 |`);

  const two = await createLab({ workers: 2 });
  const [truth, diagram] = await bestTimes([
    () => two.run("amp-vs-truth", { profile: { kind: "sk", n: 1000 } }),
    () => two.run("phase-diagram", { profile: { kind: "random", n: 10_000, degree: 6 } }),
  ]);
  two.close();
  console.log(`| \`amp-vs-truth\`, SK of 1,000 sites, two workers | ${truth.toFixed(0)} ms | 1000 |`);
  console.log(`| \`phase-diagram\`, 10^4 sites of degree 6, two workers | ${diagram.toFixed(0)} ms | 1000 |`);
}
