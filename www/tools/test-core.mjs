// The Rust half of `npm test`, which runs beside the browser tests.

import { setPriority } from "node:os";
import { run, TARGET } from "./shell.mjs";

// A page that waits for a core may time out, and a compiler cannot.
setPriority(10);

// Equal bits are promised on every platform, so the same suite runs in WebAssembly and natively.
for (const target of [["--target", TARGET], []]) {
  run("cargo", "clippy", "--quiet", "--locked", "--all-targets", ...target, "--", "--deny", "warnings");
  run("cargo", "test", "--quiet", "--locked", ...target, "--test", "core");
}
run("cargo", "test", "--quiet", "--locked", "--doc");
