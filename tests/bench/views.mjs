// Times every view through the API, and how much faster it runs on two workers than on one.

/** Beside the defaults: the Lab's views on a large graph. */
const LARGE = { profile: { kind: "random", n: 50_000, degree: 16 } };

export async function timeViews(createLab) {
  const names = (await createLab()).views().map((view) => view.name);
  const runs = [...names.map((name) => [name, {}]), ...names.slice(0, 4).map((name) => [name, LARGE])];
  console.log("\n| View | One worker, ms (first) | Speed-up on two |\n|---|---|---|");
  for (const [view, parameters] of runs) {
    const labs = [await createLab({ workers: 1 }), await createLab({ workers: 2 })];
    const times = [[], []];
    for (const which of [0, 1, 0, 1, 0, 1, 0, 1]) {
      const start = performance.now();
      await labs[which].run(view, parameters);
      times[which].push(performance.now() - start);
    }
    const [one, two] = times.map((all) => Math.min(...all));
    const name = `\`${view}\`${parameters === LARGE ? ", large" : ""}`;
    console.log(`| ${name} | ${one.toFixed(0)} (${times[0][0].toFixed(0)}) | ${(one / two).toFixed(2)} |`);
    for (const lab of labs) lab.close();
  }
}
