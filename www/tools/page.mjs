// Assembles the app as one HTML file, with its formulas typeset and a font for just those.

import { readdirSync, readFileSync } from "node:fs";
import subsetFont from "subset-font";
import temml from "temml";

const CHAPTERS = "www/app/chapters";
const FONT = "node_modules/@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2";

/** @param {number} first
 * @param {number} last */
const characters = (first, last) =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, k) => first + k));

/** Suits the font: its primes are raised already, and its smallest root is too tall for a short letter.
 * @param {string} tex */
const adjusted = (tex) =>
  tex
    .replace(/'+/g, (primes) => `\\text{${"′″"[primes.length - 1]}}`)
    .replace(/\\sqrt(?: (\w)|\{(\w(?:_\w)?)\})/g, "\\sqrt{\\vphantom{d}$1$2}");

/** @param {string} text */
function typeset(text) {
  const render = (/** @type {string} */ tex, displayMode = false) =>
    temml.renderToString(adjusted(tex), { displayMode, throwOnError: true });
  // Formulas that stand side by side go one under the other on a narrow screen.
  const displayed = (/** @type {string} */ tex) =>
    `<div class="formulas">${tex
      .split("\\qquad")
      .map((part) => render(part, true))
      .join("")}</div>`;
  return text
    .replace(/\\\[(.+?)\\\]/gs, (_, tex) => displayed(tex))
    .replace(/\\\((.+?)\\\)([.,;:]?)/gs, (_, tex, mark) => `<span class="formula">${render(tex)}${mark}</span>`);
}

/** @param {string} markup */
async function fontFace(markup) {
  // The browser swaps single letters for Unicode's mathematical italics, and draws roots itself.
  const implied = `${characters(0x1d434, 0x1d467)}${characters(0x1d6fc, 0x1d714)}\u210e√`;
  const used = markup
    .match(/<math.+?<\/math>/gs)
    ?.join("")
    .replace(/<.+?>/g, "");
  const font = await subsetFont(readFileSync(FONT), `${used}${implied}<>`, { targetFormat: "woff2" });
  const notice =
    "/* A subset of STIX Two Math. Copyright 2001-2021 The STIX Fonts Project Authors, SIL Open Font License 1.1. */";
  return `${notice}@font-face{font-family:"Glasslab Math";src:url(data:font/woff2;base64,${font.toString("base64")})}`;
}

/** The link to a chapter, which leads to its first view.
 * @param {string} chapter */
function tab(chapter) {
  const first = (/** @type {string} */ attribute) => chapter.match(new RegExp(` ${attribute}="(.+?)"`))?.[1];
  return `<a href="#view=${first("view")}" data-chapter="${first("id")}">${first("data-title")}</a>`;
}

/** @param {string} script
 * @param {string} style */
export async function page(script, style) {
  const sources = readdirSync(CHAPTERS)
    .filter((name) => /^\d.*\.html$/.test(name))
    .sort()
    .map((name) => readFileSync(`${CHAPTERS}/${name}`, "utf8"));
  const chapters = typeset(sources.join("\n"));
  /** @type {Record<string, string>} */
  const parts = {
    chapters,
    nav: sources.map(tab).join("\n"),
    style: `<style>${await fontFace(chapters)}${style}</style>`,
    script: `<script>${script}</script>`,
  };
  return readFileSync("www/app/index.html", "utf8").replace(/<!-- (\w+) -->/g, (_, name) => parts[name] ?? "");
}
