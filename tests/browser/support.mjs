import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test as base, expect } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";

export const APP = new URL("../../dist/index.html", import.meta.url).href;

export const SCRIPT = '<script src="/deep/path/glasslab.js"></script>';
export const VIEWS = (await createLab()).views().map((view) => view.name);

/** Every test fails on a console error or an uncaught exception. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const problems = [];
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
    await use(page);
    expect(problems).toEqual([]);
  },
});

/** Serves `dist/` under /deep/path/ and `pages` by their paths, on a loopback port of its own. */
export async function serve(pages = {}, onPost = () => {}) {
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    if (request.method === "POST" && path === "/results") return response.end(onPost(await json(request)));
    const file =
      path.match(/^\/deep\/path\/([\w.]+)$/) && new URL(`../../dist/${path.split("/").at(-1)}`, import.meta.url);
    const body = pages[path] ?? (file && existsSync(file) ? readFileSync(file) : undefined);
    const charset = path.includes("latin") ? "windows-1252" : "utf-8";
    const type = { js: "text/javascript", css: "text/css" }[path.split(".").at(-1)] ?? "text/html";
    response
      .writeHead(body ? 200 : path === "/favicon.ico" ? 204 : 404, {
        "content-type": type === "text/html" ? `${type}; charset=${charset}` : type,
      })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The element has finished, and its first figure has more on it than axes. */
export async function expectFigure(element) {
  await expect(element).toHaveAttribute("state", "done");
  await expect.poll(() => colouredShare(element.locator("canvas").first())).toBeGreaterThan(0.002);
}

export const view = (page, name) => page.locator(`.chapter glass-lab[view="${name}"]`);

export async function settled(page) {
  await expect(page.locator('glass-lab[state="running"]:visible')).toHaveCount(0);
}

export async function type(scope, attribute, text) {
  const field = scope.locator(`input[type="text"]#${attribute}`);
  await field.evaluate((field) => field.closest("details")?.setAttribute("open", ""));
  await field.fill(text);
  await field.press("Enter");
}

export const picture = (element) =>
  element
    .locator("canvas")
    .first()
    .evaluate((canvas) => canvas.toDataURL());

/** The share of a canvas's pixels that have a hue: axes and labels alone have none. */
export const colouredShare = (canvas) =>
  canvas.evaluate((canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let k = 0; k < data.length; k += 4) count += data[k + 3] > 60 && Math.abs(data[k] - data[k + 2]) > 60;
    return (4 * count) / data.length;
  });

/** Opens a host page, and returns the addresses that it goes on to request. */
export async function host(page, body, files = {}, path = "/notes.html") {
  const origin = await serve({
    [path.split("?")[0]]: `<!doctype html><html lang="en"><title>Notes</title>${body}`,
    ...files,
  });
  const requests = [];
  page.on(
    "request",
    (request) => /^(blob|data):|favicon/.test(request.url()) || requests.push(request.url().replace(origin, "")),
  );
  await page.goto(origin + path);
  return requests;
}

/** A reveal.js deck with its usual size and theme. */
export async function deck(page, slides, path) {
  const read = (name) => readFileSync(`node_modules/reveal.js/dist/${name}`);
  const files = { "/reveal.js": read("reveal.js"), "/reveal.css": read("reveal.css") };
  const heading =
    "<style>.reveal { font-size: 42px } h2 { margin: 0 0 20px; font-size: 1.6em; line-height: 1.2 }</style>";
  const sections = slides.map((content) => `<section>${content}</section>`).join("");
  const body = `<link rel="stylesheet" href="/reveal.css">${heading}<div class="reveal"><div class="slides">${sections}</div></div>`;
  const start = '<script src="/reveal.js"></script><script>Reveal.initialize({ transition: "none" })</script>';
  const requests = await host(page, `${body}${SCRIPT}${start}`, files, path);
  await page.waitForFunction(() => Reveal.isReady());
  return requests;
}

export async function saved(page, name, info) {
  // Chromium drops a page's eleventh download within a second.
  await page.waitForTimeout(110);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  const path = info.outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function pick(page, name, text) {
  // Unlike a reader, a test could fill the picker before the app has started and shown it.
  await page.locator(".chapter:not([hidden])").waitFor();
  await page.locator("#picker").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}
