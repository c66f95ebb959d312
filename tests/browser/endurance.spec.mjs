import { expect } from "@playwright/test";
import { APP, expectFigure, test } from "./support.mjs";

/** Runs before the page's script: keeps hold of its workers, and of its own WebAssembly memories. */
function spy() {
  Object.assign(window, { workers: new Set(), memories: [] });
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      window.workers.add(this);
    }
    terminate() {
      window.workers.delete(this);
      super.terminate();
    }
  };
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    window.memories.push((made.instance ?? made).exports.memory);
    return made;
  };
}

/** Runs in the page: moves sliders, picks options, presses buttons and changes chapter, without waiting for pictures. */
async function fiddle([count, seed]) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const deep = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? deep(each.shadowRoot) : [])]);
  const tabs = document.querySelectorAll("nav a");
  for (let done = 0; done < count; done++) {
    const chapter = document.querySelector(".chapter:not([hidden])");
    const cards = chapter.querySelectorAll(".card");
    const card = cards[below(cards.length)];
    card.scrollIntoView();
    await new Promise((resume) => setTimeout(resume, below(40)));
    const controls = deep(card).filter((each) => each.matches("[type=range], select, [data-try], .profile button"));
    const control =
      below(12) === 0 || controls.length === 0 ? tabs[below(tabs.length)] : controls[below(controls.length)];
    if (control.matches("select")) control.selectedIndex = below(control.length);
    // The upper parts of the sliders only take longer.
    else if (control.matches("input")) control.value = below(1 + Math.floor(control.max / 3));
    else control.click();
    control.dispatchEvent(new Event(control.matches("select") ? "change" : "input"));
  }
}

/** Every figure and message of the app, once finished. */
async function everything(page) {
  const seen = [];
  for (const tab of await page.locator("nav a").all()) {
    await tab.click();
    for (const element of await page.locator(".chapter:not([hidden]) glass-lab").all()) {
      await element.scrollIntoViewIfNeeded();
      await expect(element).toHaveAttribute("state", /done|error/, { timeout: 90_000 });
      seen.push(
        await element.evaluate(
          ({ error, values, presentation }) => error || [values, presentation.exported("").figures],
        ),
      );
    }
  }
  return seen;
}

test("after 500 random changes, memory is level and every picture is that of a fresh load", async ({
  page,
  context,
}) => {
  test.setTimeout(400_000);
  await page.addInitScript(spy);
  await page.goto(APP);
  await page.locator("#lab").waitFor();
  const session = await context.newCDPSession(page);
  const footprint = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(() => window.memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0));
    return wasm + (await session.send("Runtime.getHeapUsage")).usedSize;
  };
  await page.evaluate(fiddle, [250, 1]);
  await everything(page);
  const halfway = await footprint();
  await page.evaluate(fiddle, [250, 2]);
  const worn = await everything(page);
  expect(await footprint()).toBeLessThan(1.25 * halfway);
  // Beside the pool, each live view keeps its chain in a worker of its own.
  const live = await page.locator('glass-lab:is([view="spins"], [view="ferromagnet"])').count();
  expect(await page.evaluate(() => window.workers.size - navigator.hardwareConcurrency)).toBeLessThanOrEqual(live);

  const fresh = await context.newPage();
  await fresh.goto(page.url());
  await fresh.locator("#explore").waitFor();
  expect(await everything(fresh)).toEqual(worn);
});

test("a worker that dies in silence is replaced, and the reader is told", async ({ page }) => {
  await page.addInitScript(spy);
  await page.clock.install();
  await page.goto(`${APP}#view=free-energy-gap&embed`);
  const element = page.locator("#alone");
  await expect(element.locator("canvas").first()).toBeVisible();
  await page.evaluate(() => {
    for (const worker of window.workers) worker.terminate();
  });
  await page.clock.runFor(10_000);
  await expect(element.getByRole("alert")).toContainText("a worker stopped and will be replaced");
  await element.getByRole("button", { name: "Try again" }).click();
  await expectFigure(element);
  await expect(element.getByRole("alert")).toHaveCount(0);
});
