// One call on one worker and on two. `timeWorkers` runs in Node and, as source text, in the browser.

const band = (n, halfWidth) => ({ profile: { kind: "band", n, halfWidth }, t: 0.5, h: 0.3 });

const CALLS = {
  "amp, band 100000 32": ["amp", band(100_000, 32)],
  "amp, band 1000003 20": ["amp", band(1_000_003, 20)],
  "monteCarlo, band 2000 16": ["monteCarlo", band(2000, 16)],
  "monteCarlo, SK 200, tempered": ["monteCarlo", { profile: { kind: "sk", n: 200 }, t: 4, h: 0.1 }],
  "groundState, regular 2000 6": ["groundState", { profile: { kind: "regular", n: 2000, degree: 6 }, t: 1, h: 0 }],
  "groundState, SK 300": ["groundState", { profile: { kind: "sk", n: 300 }, t: 1, h: 0 }],
};

/** Equal texts mean equal bits, but for the sign of a zero. */
const asText = (answer) => Object.values(answer).join(";");

export async function timeWorkers(createLab) {
  const rows = [];
  for (const [name, [call, model]] of Object.entries(CALLS)) {
    const labs = [await createLab({ workers: 1 }), await createLab({ workers: 2 })];
    const best = [Infinity, Infinity];
    const answers = [];
    const deadline = performance.now() + 2000;
    for (let run = 0; run < 3 || performance.now() < deadline; run++) {
      for (const [k, lab] of labs.entries()) {
        const start = performance.now();
        answers[k] = await lab[call](model, { seed: 1 });
        best[k] = Math.min(best[k], performance.now() - start);
      }
    }
    for (const lab of labs) lab.close();
    if (asText(answers[0]) !== asText(answers[1])) throw new Error(`${name} differs between one worker and two`);
    rows.push({ name, one: best[0], two: best[1] });
  }
  return rows;
}

export function printWorkers(inNode, inBrowser) {
  console.log("\nBest times in ms. Each answer had the same bits on two workers as on one.\n");
  console.log("| Call | Node, 1 | 2 | Ratio | Chromium, 1 | 2 | Ratio |\n|---|---|---|---|---|---|---|");
  const cells = ({ one, two }) => `${one.toFixed(1)} | ${two.toFixed(1)} | ${(one / two).toFixed(2)}`;
  for (const [k, row] of inNode.entries()) console.log(`| ${row.name} | ${cells(row)} | ${cells(inBrowser[k])} |`);
}
