// The npm scripts: `node www/tools/run.mjs start | build | test | wheel | bench | hosts | references`.

import { install, installLinters } from "./install.mjs";
import { run, TARGET } from "./shell.mjs";
import { wheel } from "./wheel.mjs";

const [command, ...rest] = process.argv.slice(2);

install();
// These import packages that may only just have been installed.
const { build, serve } = await import("./build.mjs");
const { launchOptions } = await import("./browser.mjs");

if (command === "test") {
  launchOptions();
  installLinters();
  run("cargo", "fmt", "--check");
  run("biome", "ci", "--error-on-warnings");
  for (const target of [[], ["--target", TARGET]]) {
    run("cargo", "clippy", "--locked", "--all-targets", ...target, "--", "--deny", "warnings");
  }
}

await build();

if (command === "start") await serve();
if (command === "wheel") wheel();
if (command === "bench") run(process.execPath, "tests/bench/run.mjs", ...rest);
if (command === "hosts") run(process.execPath, "tests/hosts/run.mjs", ...rest);
if (command === "references") run(process.execPath, "tests/core/reference/run.mjs", ...rest);
if (command === "test") {
  run("tsc");
  // Equal bits are promised on every platform, so the same suite runs in WebAssembly and natively.
  for (const target of [["--target", TARGET], []]) run("cargo", "test", "--locked", ...target, "--test", "core");
  run("cargo", "test", "--locked", "--doc");
  run("playwright", "test", "--config", "tests/playwright.config.mjs");
}
