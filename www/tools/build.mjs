// Writes dist/. Each bundle there stands alone: it holds the WebAssembly and the worker, and fetches nothing.

import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import sevenZip from "7z-wasm";
import * as esbuild from "esbuild";
import { notices } from "./notices.mjs";
import { page } from "./page.mjs";
import { run, TARGET } from "./shell.mjs";

const BOUND = "target/bound";
const OPTIMISED = `${BOUND}/optimised.wasm`;

function compile() {
  // Naming cdylib in Cargo.toml, beside the library that native users need, would silently turn LTO off.
  run(
    "cargo",
    "rustc",
    "--locked",
    "--release",
    "--lib",
    "--crate-type",
    "cdylib",
    "--target",
    TARGET,
    "--target-dir",
    "target",
  );
  const compiled = `target/${TARGET}/release/glasslab.wasm`;
  if (!existsSync(OPTIMISED) || statSync(OPTIMISED).mtimeMs < statSync(compiled).mtimeMs) {
    run("wasm-bindgen", compiled, "--target", "web", "--omit-default-module-path", "--out-dir", BOUND);
    // Functions of like names have like code, which packs better when they lie close together.
    const passes = ["-Oz", "--reorder-functions-by-name"];
    run("wasm-opt", `${BOUND}/glasslab_bg.wasm`, ...passes, "--strip-debug", "--output", OPTIMISED);
  }
  return readFileSync(OPTIMISED);
}

/** As xz, in base64. With gzip, which browsers unpack themselves, the download is a fifth larger and passes its budget.
 * @param {Uint8Array} module */
async function pack(module) {
  const archiver = await sevenZip({ print() {} });
  archiver.FS.writeFile("module", module);
  // WebAssembly's instructions have no alignment, hence pb=0.
  archiver.callMain(["a", "module.xz", "module", "-mx=9", "-m0=LZMA2:pb=0:fb=273"]);
  return Buffer.from(archiver.FS.readFile("module.xz")).toString("base64");
}

/** @type {esbuild.Plugin} */
const stylesAsText = {
  name: "styles as text",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await bundle(path, { plugins: [] }),
      loader: "text",
    }));
  },
};

/** @type {esbuild.Plugin} */
const apiFromItsBundle = {
  name: "the API from its bundle",
  setup: (build) => build.onResolve({ filter: /^\.\/lab\.ts$/ }, () => ({ path: "./glasslab.mjs", external: true })),
};

/** @param {string} entry
 * @param {esbuild.BuildOptions} [options] */
async function bundle(entry, options) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    // Node prints the whole line on which an uncaught error was made.
    lineLimit: 300,
    legalComments: "none",
    format: "iife",
    target: "es2022",
    plugins: [stylesAsText],
    ...options,
    write: false,
  });
  const text = outputFiles[0]?.text ?? "";
  // esbuild leaves tagged templates as they are, and a host page need not be UTF-8.
  const escaped = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return entry.endsWith(".css") ? text : text.replace(/[^\0-~]/g, escaped);
}

/** The core itself, to ask it what the bundles must know before it has started.
 * @param {Uint8Array} wasm
 * @returns {Promise<typeof import("#wasm")>} */
async function startCore(wasm) {
  const core = await import(pathToFileURL(`${BOUND}/glasslab.js`).href);
  core.initSync({ module: wasm });
  return core;
}

/** @param {typeof import("#wasm")} core */
function viewFacts(core) {
  const facts = (/** @type {string} */ view) => {
    const { figures, rate } = new core.PlannedView(view, {}, true, undefined).report([], false).text();
    return { figures: figures.length, isLive: rate !== undefined };
  };
  return Object.fromEntries(core.viewNames().map((view) => [view, facts(view)]));
}

/** The package's declaration file: the calls' types as the core states them, and then the rest.
 * @param {typeof import("#wasm")} core */
function declarations(core) {
  writeFileSync(`${BOUND}/calls.d.ts`, core.declarations());
  const rest = readFileSync("www/types.ts", "utf8").replace(/^(\/\/.*|(im|ex)port type [^;]* from "#calls";)\n/gm, "");
  return `${core.declarations()}${rest}\nexport declare function createLab(options?: LabOptions): Promise<Lab>;\n`;
}

export async function build() {
  const wasm = compile();
  const core = await startCore(wasm);
  const licences = notices();
  const footer = { js: `/*!\n${licences.replace(/\*\/|<[/!]/g, " ")}\n*/` };
  const define = {
    VIEW_FACTS: JSON.stringify(viewFacts(core)),
    PACKED_WASM: JSON.stringify(await pack(wasm)),
    WORKER_SOURCE: JSON.stringify(await bundle("www/engine/worker.ts")),
  };

  const files = {
    "index.html": await page(
      await bundle("www/app/main.ts", { define, footer }),
      await bundle("www/app/style.css", { plugins: [] }),
    ),
    "glasslab.js": await bundle("www/element/index.ts", { define, footer }),
    "glasslab.mjs": await bundle("www/lab.ts", { define, footer, format: "esm" }),
    "widget.mjs": await bundle("www/widget.ts", { define, footer, format: "esm" }),
    "command.mjs": await bundle("www/command.ts", {
      format: "esm",
      platform: "node",
      banner: { js: "#!/usr/bin/env node" },
      plugins: [apiFromItsBundle],
    }),
    "NOTICES.txt": licences,
    "glasslab.d.mts": declarations(core),
  };
  mkdirSync("dist", { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(`dist/${name}`, text);
    console.log(`dist/${name}: ${Math.round(gzipSync(text).length / 1000)} kB gzipped`);
  }
  chmodSync("dist/command.mjs", 0o755);
}

export async function serve() {
  const server = await esbuild.context({});
  const { port } = await server.serve({
    servedir: "dist",
    host: "127.0.0.1",
    ...(process.env.PORT && { port: Number(process.env.PORT) }),
  });
  console.log(`\nglasslab is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`);
}
