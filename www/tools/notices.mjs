// The licence notices of everything that goes into a bundle, from each package's own files.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fail, output, TARGET } from "./shell.mjs";

/** The npm packages whose code or font is bundled. */
const BUNDLED = ["lit", "lit-html", "lit-element", "@lit/reactive-element", "idb-keyval", "@fontsource/stix-two-math"];

/** This one is bundled too. It has no licence file, and names its authors at the head of its code. */
const XZ = { ...npmPackage("xz-decompress"), authors: ["Steve Sanderson", "Igalia, S.L."] };

/** @typedef {{ name: string, folder: string, licence: string, authors: string[] }} Package */

/** The crates that are linked in: not those that only run at compile time, or in tests.
 * @returns {Package[]} */
function crates() {
  const tree = output(
    "cargo",
    "tree",
    "--locked",
    "--target",
    TARGET,
    "--edges",
    "normal,no-proc-macro",
    "--prefix",
    "none",
  );
  const linked = new Set(tree?.match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(
    output("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", TARGET) ?? "",
  );
  /** @type {{ name: string, version: string, manifest_path: string, license: string, authors: string[] }[]} */
  const all = packages;
  return all
    .filter(({ name, version }) => linked.has(`${name} v${version}`))
    .map(({ name, manifest_path, license, authors }) => ({
      name,
      folder: dirname(manifest_path),
      licence: license,
      authors,
    }));
}

/** @param {string} name
 * @returns {Package} */
function npmPackage(name) {
  const folder = join("node_modules", name);
  return { name, folder, licence: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).license, authors: [] };
}

/** A package's licence files. Where it offers MIT as one choice, that one is taken.
 * @param {Package} each */
function textsOf({ folder, licence }) {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => entry.name)
    .sort();
  const mit = licence.includes(" AND ") ? undefined : names.find((name) => /mit/i.test(name));
  return (mit ? [mit] : names).map((name) => readFileSync(join(folder, name), "utf8"));
}

/** One line to a paragraph, so that copies of a licence are alike and compress to little.
 * @param {string} text */
const tidied = (text) =>
  text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim().replace(/\s+/g, " "))
    .join("\n");

export function notices() {
  const ownMit = tidied(readFileSync("LICENSE", "utf8"));
  const mitTerms = ownMit.slice(ownMit.indexOf("Permission"));
  /** The packages under each distinct text.
   * @type {Map<string, string[]>} */
  const byText = new Map([[ownMit, []]]);
  byText.set(`Copyright (c) The Rust Project Contributors\n${mitTerms}`, ["The Rust standard library"]);
  for (const each of [...crates(), ...BUNDLED.map(npmPackage), XZ]) {
    const texts = textsOf(each).map(tidied);
    // Some crates name their licence and ship no copy of it.
    if (texts.length === 0 && !each.licence.includes("MIT")) fail(`${each.name} has no licence file to quote`);
    const authors = each.authors.map((author) => author.replace(/ <.*>/, "")).join(", ") || `The ${each.name} authors`;
    const text = texts.join("\n") || `Copyright (c) ${authors}\n${mitTerms}`;
    byText.set(text, [...new Set([...(byText.get(text) ?? []), each.name])]);
  }
  return [...byText].map(([text, names]) => `== ${names.join(", ")} ==\n${text}\n`).join("\n");
}
