// Times one job through the public API. It runs in Node and, as source text, in the browser.

export async function timeJob(createLab, job, n, k) {
  const [t, h] = [0.5, 0.3];

  // As the peer's: random pairs in no order, with weights uniform on (0.5, 1.5) / k. Repeats are summed.
  function unevenProfile() {
    let state = 1;
    const uniform = () => {
      state = (state * 48271) % 2147483647;
      return state / 2147483647;
    };
    const weights = new Map();
    for (let pair = 0; pair < (n * k) / 2; pair++) {
      const [i, j] = [Math.floor(uniform() * n), Math.floor(uniform() * n)];
      const key = Math.min(i, j) * n + Math.max(i, j);
      if (i !== j) weights.set(key, (weights.get(key) ?? 0) + (0.5 + uniform()) / k);
    }
    const rows = Int32Array.from(weights.keys(), (key) => Math.floor(key / n));
    const cols = Int32Array.from(weights.keys(), (key) => key % n);
    return { kind: "matrix", n, rows, cols, values: Float64Array.from(weights.values()) };
  }

  const band = () => ({ kind: "band", n, halfWidth: k });
  const [call, profile] = {
    "amp-band": ["amp", band],
    "amp-dense": ["amp", () => ({ kind: "sk", n })],
    "amp-sparse": ["amp", unevenProfile],
    "solve-sparse": ["solve", unevenProfile],
    exact: ["exact", k >= n - 1 ? () => ({ kind: "sk", n }) : band],
    "monte-carlo": ["monteCarlo", band],
  }[job];

  const model = { profile: profile(), t, h };
  const lab = await createLab({ workers: 1 });
  const times = [];
  // The first call starts the worker and meets the baseline compiler. Like the peer, the rest count by the best of seven.
  for (let run = 0; run < 8; run++) {
    const start = performance.now();
    await lab[call](model, call === "solve" ? {} : { seed: run });
    times.push(performance.now() - start);
  }
  lab.close();
  return { first: times[0], best: Math.min(...times.slice(1)) };
}
