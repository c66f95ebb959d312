// How near each product kernel comes to the rate at which this machine can read the same number of bytes.

/** With the bytes that a stored coupling takes. */
const KERNELS = [
  ["Tiles, band", { kind: "band", n: 100_000, halfWidth: 32 }, 4],
  ["Tiles, dense", { kind: "sk", n: 4000 }, 4],
  ["Tiles, dense, far past the cache", { kind: "sk", n: 12_000 }, 4],
  ["Rows, sparse", { kind: "regular", n: 100_000, degree: 32 }, 8],
];
const STEPS = 100;

/** `nativeMs` times BLAS reading some bytes `STEPS` times. */
export async function timeBandwidth(createLab, nativeMs) {
  const lab = await createLab({ workers: 1 });
  console.log("\n| Kernel | MB | An AMP step, GB/s | Native reading, GB/s | Share |\n|---|---|---|---|---|");
  for (const [name, profile, size] of KERNELS) {
    const [model, best] = [{ profile, t: 0.5, h: 0.3 }, [Infinity, Infinity]];
    for (const which of [0, 1, 0, 1, 0, 1]) {
      const start = performance.now();
      await lab.amp(model, { iterations: 1 + which * STEPS, method: "naive" });
      best[which] = Math.min(best[which], performance.now() - start);
    }
    const bytes = Math.round((size * profile.n * (await lab.solve(model)).assumptions.k) / 2);
    const [own, native] = [best[1] - best[0], nativeMs(String(bytes))].map((ms) => (STEPS * bytes) / ms / 1e6);
    console.log(
      `| ${[name, ...[bytes / 1e6, own, native].map(Math.round), `${Math.round((100 * own) / native)}%`].join(" | ")} |`,
    );
  }
  lab.close();
}
