// Times `readMatrix` on each format, at two sizes. It runs in Node and, as source text, in the browser.

const value = (k) => (1.5 + Math.sin(k)).toFixed(6);

/** Distinct pairs of `count` / 10 sites, in no order. */
function lines(count, line) {
  const n = count / 10;
  return Array.from({ length: count }, (_, k) => {
    const i = (k * 7919) % n;
    const j = (i + 1 + 613 * Math.floor(k / n)) % n;
    return line(1 + Math.max(i, j), 1 + Math.min(i, j), value(k));
  }).join("\n");
}

function square(count, entry) {
  const sites = Array.from({ length: Math.round(Math.sqrt(count)) }, (_, i) => i);
  return sites.map((i) => sites.map((j) => (i === j ? 0 : entry(i * j))));
}

function npy(count) {
  const rows = square(count, (k) => 1.5 + Math.sin(k));
  const header = `${`{'descr': '<f8', 'fortran_order': False, 'shape': (${rows.length}, ${rows.length}), }`.padEnd(117)}\n`;
  return [
    Uint8Array.of(0x93),
    "NUMPY",
    Uint8Array.of(1, 0, 118, 0),
    header,
    ...rows.map((row) => Float64Array.from(row)),
  ];
}

const FORMATS = {
  "Matrix Market": (count) => [
    `%%MatrixMarket matrix coordinate real symmetric\n${count / 10} ${count / 10} ${count}\n`,
    lines(count, (...fields) => fields.join(" ")),
  ],
  "edge list": (count) => [lines(count, (...fields) => fields.join(","))],
  "edge list of names": (count) => [lines(count, (i, j, weight) => `site-${i},site-${j},${weight}`)],
  table: (count) => [square(count, value).join("\n")],
  ".npy": npy,
};

export async function timeReading(createLab) {
  const rows = [];
  for (const [format, parts] of Object.entries(FORMATS)) {
    const sizes = [];
    for (const count of [2e5, 2e6]) {
      const [bytes, lab, times] = [await new Blob(parts(count)).arrayBuffer(), await createLab(), []];
      for (let run = 0; run < 3; run++) {
        const start = performance.now();
        await lab.readMatrix(bytes);
        times.push(performance.now() - start);
      }
      sizes.push({ bytes: bytes.byteLength, first: times[0], best: Math.min(...times), memory: lab.peakMemory() });
      lab.close();
    }
    rows.push({ format, sizes });
  }
  return rows;
}

export function printReading(inNode, inChromium) {
  console.log(
    "\n| 2 million entries as | MB | ms (first) | ns a byte | In Chromium | Growth |\n|---|---|---|---|---|---|",
  );
  const each = ({ best, bytes }) => ((1e6 * best) / bytes).toFixed(1);
  for (const [row, { format, sizes }] of inNode.entries()) {
    const [small, large] = sizes;
    const growth = ["best", "memory"].map((key) => (large[key] / small[key]).toFixed(1)).join(", ");
    const times = `${large.best.toFixed(0)} (${large.first.toFixed(0)})`;
    console.log(
      `| ${[format, Math.round(large.bytes / 1e6), times, each(large), each(inChromium[row].sizes[1]), growth].join(" | ")} |`,
    );
  }
}
