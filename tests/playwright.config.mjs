import { defineConfig } from "@playwright/test";
import { launchOptions } from "../www/tools/browser.mjs";

const HEAVY = ["api/*.spec.mjs", "browser/chapters.spec.mjs", "browser/endurance.spec.mjs"];

export default defineConfig({
  // The tests that use every core come last, when the Rust checks beside them have ended.
  projects: [
    { name: "light", testMatch: "browser/*.spec.mjs", testIgnore: HEAVY },
    { name: "heavy", testMatch: HEAVY },
  ],
  outputDir: "../test-results",
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 1000 } },
});
