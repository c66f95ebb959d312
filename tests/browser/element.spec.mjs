// <glass-lab> and the app as guests in other pages.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { test as anyConsole, expect } from "@playwright/test";
import { APP, expectFigure, picture, serve, test } from "./support.mjs";

const SCRIPT = '<script src="/deep/path/glasslab.js"></script>';
const TAG =
  '<glass-lab view="amp" profile="band" n="2000" half-width="64" t="0.6" h="0.5" seed="1" controls="t h"></glass-lab>';
const EMBED = "index.html#view=amp&embed&profile=band&n=2000&half-width=64&t=0.6&h=0.5&seed=1";

/** Opens a host page, and returns the addresses that it goes on to request. */
async function host(page, body, files = {}) {
  const origin = await serve({ "/notes.html": `<!doctype html><html lang="en"><title>Notes</title>${body}`, ...files });
  const requests = [];
  page.on(
    "request",
    (request) => /^(blob|data):|favicon/.test(request.url()) || requests.push(request.url().replace(origin, "")),
  );
  await page.goto(`${origin}/notes.html`);
  return requests;
}

test("the tag works from a file, even with the script loaded twice", async ({ page, context }, info) => {
  await context.setOffline(true);
  const script = `<script src="${new URL("glasslab.js", APP)}"></script>`;
  writeFileSync(info.outputPath("notes.html"), `<!doctype html>${script}${TAG}${script}`);
  await page.goto(pathToFileURL(info.outputPath("notes.html")).href);
  await expectFigure(page.locator("glass-lab"));
  await expect(page.getByRole("slider")).toHaveCount(2);
});

test("the tag works through a script on another origin, and requests nothing else", async ({ page }) => {
  const script = `${await serve()}/deep/path/glasslab.js`;
  const requests = await host(page, `<script src="${script}"></script>${TAG}`);
  await expectFigure(page.locator("glass-lab"));
  expect(requests).toEqual(["/notes.html", script]);
});

for (const sandbox of ["", 'sandbox="allow-scripts"']) {
  test(`an iframe on a sub-path shows one view alone ${sandbox}`, async ({ page }) => {
    const requests = await host(
      page,
      `<iframe ${sandbox} src="/deep/path/${EMBED}" width="800" height="900"></iframe>`,
    );
    const frame = page.frameLocator("iframe");
    await expectFigure(frame.locator("glass-lab:visible"));
    await expect(frame.locator("header")).toBeHidden();
    const steps = await page.evaluate(() => history.length);
    await frame.getByRole("slider", { name: "field h" }).fill("80");
    await expect(frame.locator("glass-lab:visible")).toHaveAttribute("h", "0.8");
    await expectFigure(frame.locator("glass-lab:visible"));
    expect(await page.evaluate(() => history.length)).toBe(steps);
    expect(requests).toEqual(["/notes.html", "/deep/path/index.html"]);
  });
}

test("a hidden reveal.js slide starts when shown, and keeps its arrow keys", async ({ page }) => {
  const files = Object.fromEntries(
    ["js", "css"].map((type) => [`/reveal.${type}`, readFileSync(`node_modules/reveal.js/dist/reveal.${type}`)]),
  );
  const slides = ["One", "Two", "Three", "Four", TAG, "Six"].map((content) => `<section>${content}</section>`).join("");
  const deck = `<link rel="stylesheet" href="/reveal.css"><div class="reveal"><div class="slides">${slides}</div></div>`;
  const requests = await host(
    page,
    `${deck}${SCRIPT}<script src="/reveal.js"></script><script>Reveal.initialize()</script>`,
    files,
  );
  await page.waitForFunction(() => Reveal.isReady());
  expect(page.workers()).toEqual([]);
  await page.evaluate(() => Reveal.slide(4));
  await expectFigure(page.locator("glass-lab"));
  await page.getByRole("slider", { name: "coupling t" }).press("ArrowRight");
  await page.locator("canvas").first().press("ArrowRight");
  await expect(page.locator("glass-lab")).toHaveAttribute("t", "0.61");
  await expect(page.locator(".reading")).toBeVisible();
  expect(await page.evaluate(() => Reveal.getIndices().h)).toBe(4);
  expect(requests.sort()).toEqual(["/deep/path/glasslab.js", "/notes.html", "/reveal.css", "/reveal.js"]);
});

test("twenty elements share one pool, start in sight, and leave the host alone", async ({ page }) => {
  const tags = Array.from({ length: 20 }, (_, seed) => `<glass-lab view="amp" seed="${seed}" n="400"></glass-lab>`);
  let most = 0;
  page.on("worker", () => {
    most = Math.max(most, page.workers().length);
  });
  await host(page, `${SCRIPT}<button>Mine</button>${tags.join("")}`);
  const [elements, url] = [await page.locator("glass-lab").all(), page.url()];
  await expectFigure(elements[0]);
  await expect(elements[19].locator("canvas")).toHaveCount(0);
  for (const element of elements) {
    await element.scrollIntoViewIfNeeded();
    await expect(element).toHaveAttribute("state", "done");
  }
  expect(most).toBeLessThanOrEqual(await page.evaluate(() => navigator.hardwareConcurrency));
  const traces = () => [
    document.activeElement.tagName,
    document.styleSheets.length + document.adoptedStyleSheets.length,
    location.href,
  ];
  expect(await page.evaluate(traces)).toEqual(["BODY", 0, url]);
});

test("it follows its attributes, its container's width and the host's theme, and prints on white", async ({ page }) => {
  await host(
    page,
    `${SCRIPT}<div style="width: 600px"><glass-lab view="free-energy" class="a" data-b="c"></glass-lab></div>`,
  );
  const element = page.locator("glass-lab");
  await expectFigure(element);
  await element.evaluate((element) => {
    for (const t of [25, 3, 0.6]) element.setAttribute("t", t);
    element.setAttribute("ring", "");
  });
  await expect(element).toContainText("F = 0.954910");
  await element.evaluate((element) => element.parentElement.style.setProperty("width", "300px"));
  await expect.poll(() => element.locator("canvas").evaluate((canvas) => canvas.width)).toBe(600);
  const light = await picture(element);
  await page.evaluate(() => document.body.style.setProperty("color", "oklch(90% 0 0)"));
  await expect.poll(() => picture(element)).not.toBe(light);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect(await picture(element)).toBe(light);
});

test("a bad attribute gives a message in place, as text", async ({ page }) => {
  const cases = {
    'view="&lt;img src=x&gt;"': 'view is "<img src=x>"; give one of profile',
    'halfwidth="3"': "halfwidth is not a parameter here; use",
    'controls="t temperature"': 'controls names "temperature"',
    'profile="sk" n="100000"': "past the limit of 2^27",
  };
  await host(
    page,
    SCRIPT +
      Object.keys(cases)
        .map((attributes) => `<glass-lab ${attributes}></glass-lab>`)
        .join(""),
  );
  await expect(page.locator('glass-lab[state="error"]')).toHaveCount(4);
  await expect(page.getByRole("alert")).toContainText(Object.values(cases));
  await expect(page.locator("img")).toHaveCount(0);
});

const policy = (sources) =>
  `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${sources}">${SCRIPT}${TAG}`;

test("the documented Content Security Policy is enough", async ({ page }) => {
  await host(page, policy("script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; img-src 'self'"));
  await expectFigure(page.locator("glass-lab"));
  await page.locator("canvas").first().hover();
  await expect(page.locator(".reading")).toBeVisible();
});

for (const [name, body, words] of [
  ["a policy that blocks WebAssembly", policy("script-src 'self'"), "'wasm-unsafe-eval'"],
  ["a policy that blocks workers", policy("script-src 'self' 'wasm-unsafe-eval'"), "worker-src"],
  [
    "a browser without SIMD",
    `<script>WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("opcode 0xfd"))</script>${SCRIPT}${TAG}`,
    "needs SIMD",
  ],
]) {
  anyConsole(`${name} gives a message in place`, async ({ page }) => {
    await host(page, body);
    await expect(page.locator("glass-lab")).toHaveAttribute("state", "error");
    await expect(page.getByRole("alert")).toContainText(words);
  });
}

test("the widget works in a shadow root with a model that cannot be saved, as in MyST", async ({ page }) => {
  await host(page, "<div></div>", { "/widget.js": readFileSync("dist/widget.mjs") });
  await page.evaluate(async () => {
    const traits = { view: "fixed-point", controls: "h", parameters: { half_width: 20, onclick: "alert(1)" } };
    const refuse = () => {
      throw new Error("no kernel");
    };
    const model = { get: (name) => traits[name], set() {}, on() {}, off: refuse, save_changes: refuse };
    window.cleanUp = (await import("/widget.js")).default.render({
      model,
      el: document.querySelector("div").attachShadow({ mode: "open" }),
    });
  });
  await page.getByRole("slider").fill("20");
  await expectFigure(page.locator('glass-lab[half-width="20"][h="0.2"]:not([onclick])'));
  await page.evaluate(() => window.cleanUp());
  await expect(page.locator("glass-lab")).toHaveCount(0);
});
