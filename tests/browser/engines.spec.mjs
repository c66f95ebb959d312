// One link, one set of numbers, in every JavaScript engine.

import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { onPath } from "../../www/tools/browser.mjs";
import { APP, pick, saved, serve, view } from "./support.mjs";
import { hasWebKit, withWebKit } from "./webkit.mjs";

const LINKS = ["links", "snapshots"]
  .flatMap((name) => JSON.parse(readFileSync(`tests/core/reference/${name}.json`, "utf8")))
  .map((entry) => entry.link);

/** Runs in the browser: opens each link in a frame, and posts every number that it shows. */
async function collect(links) {
  const results = [];
  const frame = Object.assign(document.createElement("iframe"), { src: "/deep/path/index.html#view=laplace&embed" });
  document.body.append(frame);
  const finished = () => frame.contentDocument?.querySelector('#alone:not([state="running"])[state]');
  const pause = () => new Promise((resume) => setTimeout(resume, 5));
  while (!finished()?.presentation) await pause();
  for (const link of links) {
    await new Promise((resume) => {
      frame.contentWindow.addEventListener("hashchange", resume, { once: true });
      frame.contentWindow.location.hash = `${link}&embed`;
    });
    do await pause();
    while (!finished());
    const { values, presentation, report, error } = finished();
    results.push(error || { values, tables: report.figures.map((_, k) => presentation.csv(k, "index.html")) });
  }
  await fetch("/results", { method: "POST", body: JSON.stringify(results) });
}

let inNode;

async function collectInNode() {
  const lab = await createLab({ workers: 1 });
  const results = [];
  for (const link of LINKS) {
    const { values, figures } = await lab.open(link);
    results.push({ values, tables: figures.map((figure) => figure.csv) });
  }
  lab.close();
  return results;
}

async function expectSameAsNode(open) {
  let deliver;
  const delivered = new Promise((resolve) => {
    deliver = resolve;
  });
  const origin = await serve(
    { "/": `<!doctype html><body><script>(${collect})(${JSON.stringify(LINKS)})</script>` },
    deliver,
  );
  await open(origin);
  inNode ??= collectInNode();
  const [results, expected] = await Promise.all([delivered, inNode]);
  for (const [k, link] of LINKS.entries()) expect(results[k], link).toEqual(expected[k]);
}

test("Chromium gives Node's numbers, bit for bit", ({ page }) => expectSameAsNode((origin) => page.goto(origin)));

test("Firefox gives Node's numbers, bit for bit", async () => {
  const program = onPath("firefox-esr", "firefox");
  test.skip(!program && !process.env.CI, "Firefox is not installed");
  const profile = test.info().outputPath("profile");
  let firefox;
  try {
    await expectSameAsNode((origin) => {
      // With the test's own server as its proxy, Firefox's background requests go nowhere.
      const port = Number(new URL(origin).port);
      const proxy = {
        type: 1,
        http: "127.0.0.1",
        http_port: port,
        ssl: "127.0.0.1",
        ssl_port: port,
        failover_direct: false,
        allow_bypass: false,
      };
      mkdirSync(profile, { recursive: true });
      const lines = Object.entries(proxy).map(
        ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});\n`,
      );
      writeFileSync(`${profile}/user.js`, lines.join(""));
      firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, origin], { stdio: "ignore" });
    });
  } finally {
    firefox?.kill();
  }
});

test("WebKit gives Node's numbers, and opens a saved page with a large matrix from a file", async ({ page }, info) => {
  test.skip(!hasWebKit && !process.env.CI, "WebKitWebDriver is not installed");
  test.slow();
  await page.goto(APP);
  await pick(
    page,
    "ring.txt",
    Array.from({ length: 2000 }, (_, i) => `${i} ${(i + 1) % 2000} ${1 + (i % 3)}`).join("\n"),
  );
  await expect(view(page, "fixed-point")).toHaveAttribute("file", /ring/);
  await expect(view(page, "fixed-point")).toHaveAttribute("state", "done");
  const values = await view(page, "fixed-point").evaluate((element) => element.values);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const url = pathToFileURL(await saved(page, "Save this as one HTML file", info)).href;
  await withWebKit(async (send) => {
    await send("url", { url });
    const script = `return document.querySelector('[view="fixed-point"][state="done"]')?.values`;
    await expect.poll(() => send("execute/sync", { script, args: [] })).toEqual(values);
    await expectSameAsNode((origin) => send("url", { url: origin }));
  });
});
