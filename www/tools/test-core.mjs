// The Rust half of `npm test`, which runs beside the browser tests.

import { setPriority } from "node:os";
import { run, TARGET } from "./shell.mjs";

// A page that waits for a core may time out, and a compiler cannot.
setPriority(10);

run("cargo", "clippy", "--locked", "--all-targets", "--target", TARGET, "--", "--deny", "warnings");
run("cargo", "test", "--locked", "--target", TARGET, "--test", "core");

// Equal bits are promised on every platform, so the tests that pin them run natively too, and so do the examples.
const natively = ["test", "--locked", "--profile", "unoptimised"];
run("cargo", ...natively, "--test", "core", "--", "samples_never_change", "stored_links");
run("cargo", ...natively, "--doc");
