// One link, one set of numbers, in every JavaScript engine.

import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { onPath } from "../../www/tools/browser.mjs";
import { serve } from "./support.mjs";

const LINKS = ["links", "snapshots"]
  .flatMap((name) => JSON.parse(readFileSync(`tests/core/reference/${name}.json`, "utf8")))
  .map((entry) => entry.link);

/** Runs in the browser: opens each link in a frame, and posts every number that it shows. */
async function collect(links) {
  const results = [];
  for (const link of links) {
    const frame = Object.assign(document.createElement("iframe"), { src: `/deep/path/index.html#${link}&embed` });
    document.body.replaceChildren(frame);
    const finished = () => frame.contentDocument?.querySelector('#alone:is([state="done"], [state="error"])');
    while (!finished()) await new Promise((resume) => setTimeout(resume, 20));
    const { values, presentation, report, error } = finished();
    results.push(error || { values, tables: report.figures.map((_, k) => presentation.csv(k, "index.html")) });
  }
  await fetch("/results", { method: "POST", body: JSON.stringify(results) });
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
  const [results, lab] = [await delivered, await createLab()];
  for (const [k, link] of LINKS.entries()) {
    const { values, figures } = await lab.open(link);
    expect(results[k], link).toEqual({ values, tables: figures.map((figure) => figure.csv) });
  }
  lab.close();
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
