// For links.py: prints the model, S and W of each link in links.json, as the built product gives them.

import { readFileSync } from "node:fs";
import { createLab } from "../../../dist/glasslab.mjs";

const numbers = (text) => text.trim().split(/\s+/).map(Number);
const flag = (text) => text === "true";

/** Each attribute of a profile, with its name in the API and the way to read it. */
const PROFILE_ATTRIBUTES = {
  n: ["n", Number],
  "half-width": ["halfWidth", Number],
  shape: ["shape", String],
  ring: ["ring", flag],
  degree: ["degree", Number],
  "graph-seed": ["seed", Number],
  side: ["side", Number],
  radius: ["radius", Number],
  preset: ["preset", String],
  sizes: ["sizes", numbers],
  variances: ["variances", (text) => text.split(";").map(numbers)],
  formula: ["formula", String],
  rows: ["rows", numbers],
  cols: ["cols", numbers],
  values: ["values", numbers],
  normalise: ["normalise", flag],
  flip: ["flip", flag],
};

function modelOf(attributes) {
  const recipe = {};
  for (const [attribute, [name, read]] of Object.entries(PROFILE_ATTRIBUTES)) {
    if (attributes.has(attribute)) recipe[name] = read(attributes.get(attribute));
  }
  const kind = attributes.get("profile");
  const source = kind === "couplings" ? { couplings: recipe } : { profile: { kind, ...recipe } };
  return { ...source, t: Number(attributes.get("t")), h: Number(attributes.get("h")), law: attributes.get("law") };
}

const plain = ({ n, rows, cols, values }) => ({ n, rows: [...rows], cols: [...cols], values: [...values] });

const lab = await createLab({ workers: 1 });
for (const { link } of JSON.parse(readFileSync(new URL("links.json", import.meta.url), "utf8"))) {
  // A report's own link spells out every default.
  const attributes = new URLSearchParams((await lab.open(link)).link.split("#")[1]);
  const model = modelOf(attributes);
  const s = plain(await lab.variances(model));
  const w = plain(await lab.couplings(model, { seed: Number(attributes.get("seed")) }));
  console.log(JSON.stringify({ t: model.t, h: model.h, iterations: Number(attributes.get("iterations")), s, w }));
}
lab.close();
