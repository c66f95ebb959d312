// `npm run hosts [-- NAME ...]`: builds the example in real hosts, and installs the packages as a user would.

import { run } from "../../www/tools/shell.mjs";

const names = process.argv.slice(2);
const chosen = names.length > 0 ? ["--grep", names.map((name) => `\\b${name}:`).join("|")] : [];
run("playwright", "test", "--config", "tests/hosts/playwright.config.mjs", ...chosen);
