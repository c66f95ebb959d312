import usual from "../playwright.config.mjs";

export default {
  ...usual,
  projects: [{ testMatch: "*.spec.mjs" }],
  outputDir: "../../test-results/hosts",
  // Installing a host, or building from a git URL, takes minutes.
  timeout: 900_000,
  use: { ...usual.use, viewport: { width: 1200, height: 1500 }, screenshot: "on" },
};
