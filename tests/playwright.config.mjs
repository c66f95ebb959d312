import { defineConfig } from "@playwright/test";
import { launchOptions } from "../www/tools/browser.mjs";

export default defineConfig({
  testMatch: ["api/*.spec.mjs", "browser/*.spec.mjs"],
  outputDir: "../test-results",
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 1000 } },
});
