// Installs whatever the build needs and does not find. It uses nothing but Node itself.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail, output, run, TARGET, TOOLS } from "./shell.mjs";

export function install() {
  const marker = "node_modules/.package-lock.json";
  if (!existsSync(marker) || statSync(marker).mtimeMs < statSync("package-lock.json").mtimeMs - 1000) {
    run("npm", "ci", "--include=dev", "--ignore-scripts");
  }

  const library = output("rustc", "--print", "target-libdir", "--target", TARGET);
  if (library === undefined) fail("Rust was not found. Install it with rustup, then run this again.");
  if (!existsSync(library)) run("rustup", "target", "add", TARGET);

  // The tool must match the library exactly. A debug build of it takes a third of the time.
  const version = readFileSync("Cargo.lock", "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1];
  if (output("wasm-bindgen", "--version") !== `wasm-bindgen ${version}`) {
    const quickly = ["--debug", "--config", "profile.dev.debug=false"];
    run("cargo", "install", `wasm-bindgen-cli@${version}`, "--locked", "--force", "--root", TOOLS, ...quickly);
  }
}

/** A Python of the project's own with these requirements.
 * @param {string} name
 * @param {string} requirements the path of a requirements file */
export function installPython(name, requirements) {
  const folder = join(TOOLS, name);
  const programs = join(folder, process.platform === "win32" ? "Scripts" : "bin");
  const [stamp, wanted] = [join(folder, "installed"), readFileSync(requirements, "utf8")];
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    run("python3", "-m", "venv", folder);
    run(join(programs, "python"), "-m", "pip", "install", "--quiet", "--requirement", requirements);
    writeFileSync(stamp, wanted);
  }
  return join(programs, "python");
}

export function installLinters() {
  if (!output("cargo", "fmt", "--version")) run("rustup", "component", "add", "rustfmt");
  if (!output("cargo", "clippy", "--version")) run("rustup", "component", "add", "clippy");
}
