// Times the page itself, opened from a file, on all cores.

import { pathToFileURL } from "node:url";
import { createLab } from "../../dist/glasslab.mjs";

/** Runs in the page before its own script. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });

  const views = () => [...document.querySelectorAll("#lab glass-lab")];
  const frame = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  const update = () => new Promise((resume) => addEventListener("glass-update", resume, { once: true }));
  window.firstPicture = update()
    .then(frame)
    .then(() => performance.now());

  /** Milliseconds from an input event until all four views are drawn and that frame is out. */
  window.change = async (selector, value, type) => {
    const input = document.getElementById("model").shadowRoot.querySelector(selector);
    const start = performance.now();
    input.value = value;
    input.dispatchEvent(new Event(type));
    do await update();
    while (views().some((view) => view.getAttribute("state") === "running"));
    await frame();
    return performance.now() - start;
  };
}

async function openLab(browser) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  await page.addInitScript(instrument);
  // A new page keeps the browser's other processes busy for a while.
  await page.waitForTimeout(2000);
  await page.goto(pathToFileURL("dist/index.html").href);
  return { page, first: await page.evaluate(() => window.firstPicture) };
}

export async function timePage(browser) {
  const firsts = [];
  for (let load = 0; load < 4; load++) {
    const { page, first } = await openLab(browser);
    firsts.push(first.toFixed(0));
    await page.close();
  }
  const { page, first } = await openLab(browser);
  await page.waitForTimeout(2000);
  const longest = () => page.evaluate(() => [window.longestTask, Object.assign(window, { longestTask: 0 })][0]);
  const tasks = async () => `longest main-thread task ${(await longest()) || "under 50"} ms`;
  const change = (...args) => page.evaluate((args) => window.change(...args), args);
  console.log(`First picture, in five fresh pages: ${firsts.join(", ")}, ${first.toFixed(0)} ms; ${await tasks()}`);

  for (const name of ["t", "h"]) {
    const times = [];
    for (let position = 10; position < 200; position += 3)
      times.push(await change(`[name=${name}]`, position, "input"));
    times.sort((a, b) => a - b);
    const [median, worst] = [times[times.length >> 1], times.at(-1)].map((time) => time.toFixed(0));
    console.log(`Dragging ${name}, ${times.length} moves: median ${median} ms, worst ${worst} ms; ${await tasks()}`);
    await change(`#${name}`, "", "change");
  }

  await change("#half-width", 32, "change");
  const large = [await change("#n", 1e6, "change"), await change("[name=t]", 50, "input")].map((time) =>
    time.toFixed(0),
  );
  console.log(
    `n = 10^6, half-width 32: all four views in ${large[0]} ms, then ${large[1]} ms for a new t; ${await tasks()}`,
  );
  await page.close();

  const stopping = await browser.newPage();
  await stopping.addInitScript(hearWorkers);
  const delays = [];
  for (const link of [
    "amp-vs-truth&profile=sk&n=3000",
    "amp&n=1000000&half-width=60&iterations=500",
    "guerra&samples=100000",
    "phase-diagram&profile=random&n=200000",
  ]) {
    await stopping.goto(`${pathToFileURL("dist/index.html").href}#view=${link}&embed`);
    // A large job waits for a click.
    const button = stopping.getByRole("button", { name: /^(Compute|Stop)$/ });
    await stopping.waitForTimeout(500);
    if ((await button.textContent()) === "Compute") await button.click();
    await stopping.waitForTimeout(1500);
    delays.push(await stopping.getByRole("button", { name: "Stop" }).evaluate(timeStop));
  }
  console.log(
    `Stop, until every worker has answered or been ended: ${delays.map((delay) => delay.toFixed(0)).join(", ")} ms`,
  );
  await stopping.close();

  for (const view of (await createLab()).views().slice(4)) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
    await page.goto(`${pathToFileURL("dist/index.html").href}#view=fixed-point&embed`);
    await page.waitForTimeout(1500);
    const [first, end] = await page.evaluate(timeView, view.name);
    console.log(`${view.name}: first picture ${first.toFixed(0)} ms, finished ${end.toFixed(0)} ms`);
    await page.close();
  }
}

/** Runs in the page before its own script: notes when a worker last spoke, or was ended. */
function hearWorkers() {
  const note = () => Object.assign(window, { lastHeard: performance.now() });
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", note);
    }
    terminate() {
      note();
      super.terminate();
    }
  };
}

async function timeStop(button) {
  const start = performance.now();
  button.click();
  await new Promise((resume) => setTimeout(resume, 600));
  return window.lastHeard - start;
}

/** Runs in the page: milliseconds to a view's first picture and to its last, on code not yet run. */
function timeView(name) {
  const [element, start, times] = [document.getElementById("alone"), performance.now(), []];
  return new Promise((resolve) => {
    element.addEventListener("glass-update", () => {
      times.push(performance.now() - start);
      if (element.getAttribute("state") !== "running") resolve([times[0], times.at(-1)]);
    });
    element.setAttribute("view", name);
  });
}
