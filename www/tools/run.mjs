// The npm scripts: `node www/tools/run.mjs install | start | build | test | wheel | bench | hosts | references`.

import { fork } from "node:child_process";
import { once } from "node:events";
import { install, installLinters } from "./install.mjs";
import { fail, run } from "./shell.mjs";
import { wheel } from "./wheel.mjs";

const [command, ...rest] = process.argv.slice(2);

install();
// These import packages that may only just have been installed.
const { build, serve } = await import("./build.mjs");
const { launchOptions } = await import("./browser.mjs");

async function test() {
  launchOptions();
  installLinters();
  run("cargo", "fmt", "--check");
  run("biome", "ci", "--error-on-warnings");
  const core = fork("www/tools/test-core.mjs");
  process.on("exit", () => core.kill());
  const coreEnded = once(core, "exit");
  await build();
  run("tsc");
  run("playwright", "test", "--config", "tests/playwright.config.mjs");
  const [status] = await coreEnded;
  if (status !== 0) fail("the Rust checks failed; their output is above");
}

if (command !== "install") await (command === "test" ? test() : build());

if (command === "start") await serve();
if (command === "wheel") wheel();
if (command === "bench") run(process.execPath, "tests/bench/run.mjs", ...rest);
if (command === "hosts") run(process.execPath, "tests/hosts/run.mjs", ...rest);
if (command === "references") run(process.execPath, "tests/core/reference/run.mjs", ...rest);
