// Times `readMatrix` on Matrix Market files with their entries in no order.

/** The larger file has short numbers, to stay under the limit on size. */
export function marketFile(count) {
  const [n, digits] = [count / 10, count > 1e6 ? 2 : 16];
  const lines = [`%%MatrixMarket matrix coordinate real symmetric\n${n} ${n} ${count}`];
  for (let k = 0; k < count; k++) {
    const [i, j] = [1 + ((k * 7919) % n), 1 + ((k * 104729 + Math.floor(k / n) * 613) % n)];
    lines.push(`${Math.max(i, j)} ${Math.min(i, j)} ${(1.5 + Math.sin(k)).toFixed(digits)}`);
  }
  return Buffer.from(lines.join("\n"));
}

export async function timeReading(lab) {
  for (const count of [1e6, 1e7]) {
    const [bytes, start] = [marketFile(count), performance.now()];
    await lab.readMatrix(bytes);
    console.log(
      `Reading ${count} entries, ${Math.round(bytes.length / 1e6)} MB: ${(performance.now() - start).toFixed(0)} ms`,
    );
  }
  lab.close();
}
