// <glass-lab> and the app as guests in other pages.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { test as anyConsole, expect } from "@playwright/test";
import { APP, deck, expectFigure, host, picture, SCRIPT, serve, test, type } from "./support.mjs";

const TAG =
  '<glass-lab view="amp" profile="band" n="2000" half-width="64" t="0.6" h="0.5" seed="1" controls="t h"></glass-lab>';
const EMBED = "index.html#view=amp&embed&profile=band&n=2000&half-width=64&t=0.6&h=0.5&seed=1";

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

test("a hidden reveal.js slide starts when shown, and keeps its arrow keys but not a clicker's", async ({ page }) => {
  const requests = await deck(page, ["One", "Two", "Three", "Four", TAG, "Six"]);
  expect(page.workers()).toEqual([]);
  await page.evaluate(() => Reveal.slide(4));
  await expectFigure(page.locator("glass-lab"));
  await page.getByRole("slider", { name: "coupling t" }).press("ArrowRight");
  await page.locator("canvas").first().press("ArrowRight");
  await expect(page.locator("glass-lab")).toHaveAttribute("t", "0.61");
  await expect(page.locator(".reading")).toBeVisible();
  expect(await page.evaluate(() => Reveal.getIndices().h)).toBe(4);
  await page.getByRole("slider", { name: "coupling t" }).press("PageDown");
  expect(await page.evaluate(() => Reveal.getIndices().h)).toBe(5);
  await expect(page.locator("glass-lab")).toHaveAttribute("t", "0.61");
  expect(requests.sort()).toEqual(["/deep/path/glasslab.js", "/notes.html", "/reveal.css", "/reveal.js"]);
});

test("twenty elements share one pool, compute out of sight too, and leave the host alone", async ({ page }) => {
  const tags = Array.from({ length: 20 }, (_, seed) => `<glass-lab view="amp" seed="${seed}" n="400"></glass-lab>`);
  let most = 0;
  page.on("worker", () => {
    most = Math.max(most, page.workers().length);
  });
  await host(page, `${SCRIPT}<button>Mine</button>${tags.join("")}`);
  const [elements, url] = [await page.locator("glass-lab").all(), page.url()];
  await expectFigure(elements[0]);
  await expect(page.locator('glass-lab[state="done"]')).toHaveCount(20);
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
  // Printing waits for nothing, so the canvas must have changed by the time the event returns.
  const printed = () => {
    dispatchEvent(new Event("beforeprint"));
    const inside = (element, name) => element.shadowRoot.querySelector(name);
    return ["glass-figures", "glass-figure", "canvas"].reduce(inside, document.querySelector("glass-lab")).toDataURL();
  };
  const fromDark = await page.evaluate(printed);
  await page.evaluate(() => dispatchEvent(new Event("afterprint")) && document.body.style.removeProperty("color"));
  await expect.poll(() => picture(element)).toBe(light);
  expect(await page.evaluate(printed)).toBe(fromDark);
});

test("a bad attribute gives a message in place, as text", async ({ page }) => {
  const cases = {
    'view="&lt;img src=x&gt;"': 'view is "<img src=x>"; give one of profile',
    'halfwidth="3"': "halfwidth is not a parameter here; use",
    'controls="t temperature"': 'controls names "temperature"',
    'profile="sk" n="100000"': "past the limit of 2^27",
    'iterations="20000000"': "give a whole number from 1 to 500",
    'figures="1 5"': 'figures names "5"; give numbers from 1 to 4',
    'height="tall"': 'height is "tall"; give a number of pixels',
    'units="si"': "give paper or physics",
  };
  await host(
    page,
    SCRIPT +
      Object.keys(cases)
        .map((attributes) => `<glass-lab ${attributes}></glass-lab>`)
        .join(""),
  );
  await expect(page.locator('glass-lab[state="error"]')).toHaveCount(Object.keys(cases).length);
  await expect(page.locator("glass-lab[iterations] #iterations")).toBeVisible();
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

test("the documented policy for the app is enough", async ({ page }) => {
  const documented = readFileSync("docs/embedding.md", "utf8").match(/^default-src .*$/m)[0];
  const meta = `<head><meta http-equiv="Content-Security-Policy" content="${documented}">`;
  const origin = await serve({ "/app.html": readFileSync("dist/index.html", "utf8").replace("<head>", meta) });
  await page.goto(`${origin}/app.html`);
  await expectFigure(page.locator('#lab glass-lab[view="amp"]'));
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("button", { name: "Save profile.png" }).click();
  await page.getByText("Download blocked?").click();
  await expect(page.locator("dialog img")).toHaveJSProperty("naturalWidth", 2240);
});

test("a host that is not UTF-8 gets the same signs", async ({ page }) => {
  await host(page, `${SCRIPT}<glass-lab view="profile"></glass-lab>`, {}, "/latin.html");
  await expect(page.getByRole("button", { name: "Zoom out" })).toHaveText("−");
});

test("an embedded frame is light unless it asks, whatever the reader prefers", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${APP}#view=laplace&embed`);
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.goto(`${APP}#view=laplace&embed&theme=dark`);
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(24, 28, 34)");
});

test("physicists' units move t and h together, and chosen figures and controls stay chosen", async ({ page }) => {
  await host(
    page,
    `${SCRIPT}<glass-lab view="amp" t="1" units="physics" figures="3 1" controls="t h profile half-width"></glass-lab>`,
  );
  const element = page.locator("glass-lab");
  await expect(element.locator(".title")).toHaveText(["Fields at step 30", "Squared step"]);
  await element.getByRole("slider", { name: "temperature T" }).fill("30");
  await expect(element).toHaveAttribute("t", "4");
  await expect(element).toHaveAttribute("h", "1");
  await type(element, "h", "0.25");
  await expect(element).toHaveAttribute("h", "0.5");
  await type(element, "t", "0.1");
  await expect(element.locator("#t")).toHaveJSProperty(
    "validationMessage",
    "T is 0.1; give a number from 0.2 to 1000000",
  );
  await type(element, "n", "300");
  await element.getByRole("button", { name: "SK" }).click();
  await expect(element).toHaveAttribute("n", "300");
  await expectFigure(element);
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
