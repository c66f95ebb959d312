// What holds for every view, in every room: a phone, a desk, a slide, a projector and paper.

import { expect } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { APP, deck, host, SCRIPT, serve, test, VIEWS } from "./support.mjs";

/** Runs before each page's own script. */
function helpers() {
  window.deep = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? deep(each.shadowRoot) : [])]);
  window.inside = (element, selector) =>
    deep(element.shadowRoot).filter((each) => each.matches(selector) && each.checkVisibility());
  window.twoFrames = () => new Promise((resume) => requestAnimationFrame(() => requestAnimationFrame(resume)));
  window.until = async (holds) => {
    while (!holds()) await new Promise((resume) => setTimeout(resume, 10));
  };
  window.isWithin = (inner, outer) =>
    inner.left >= outer.left - 1 &&
    inner.right <= outer.right + 1 &&
    inner.top >= outer.top - 1 &&
    inner.bottom <= outer.bottom + 1;
  window.screenBox = () => new DOMRect(0, 0, innerWidth, innerHeight);

  /** What is wrong with an element that should lie within a box. */
  window.misfits = (element, box) => {
    const plots = inside(element, "canvas, .grid .frame").map((each) => each.getBoundingClientRect());
    const own = element.getBoundingClientRect();
    const [numbers] = inside(element, ".readouts");
    return Object.entries({
      "leaves its box": !isWithin(own, box),
      "has no figure": plots.length === 0,
      "has a figure outside itself": plots.some((plot) => !isWithin(plot, own)),
      "has a tiny figure": plots.some((plot) => plot.width < 230 || plot.height < 180),
      "hides some of its numbers": numbers.scrollHeight > numbers.clientHeight + 4,
    }).flatMap(([fault, holds]) => (holds ? [`${element.getAttribute("view")} ${fault}`] : []));
  };
}

test.beforeEach(({ context }) => context.addInitScript(helpers));

/** Runs in the app. Scrolls to each control, and moves it to its ends. */
async function strayControls(name) {
  const element = document.querySelector(`.chapter glass-lab[view="${name}"]`);
  await until(
    () =>
      inside(element, "canvas, .grid .frame").length > 0 && element.shadowRoot.querySelector("glass-controls").panel,
  );
  for (const more of inside(element, "details")) more.open = true;
  const faults = [];
  for (const control of inside(element, "[type=range], [type=checkbox], select")) {
    if (!control.isConnected) continue;
    const id = `${name}: ${control.id || control.name}`;
    control.scrollIntoView({ block: innerWidth < 500 ? "end" : "center" });
    await twoFrames();
    const place = control.getBoundingClientRect();
    const isOnTop =
      control.getRootNode().elementFromPoint(place.left + place.width / 2, place.top + place.height / 2) === control;
    if (!isOnTop) faults.push(`${id} is covered`);
    if (!inside(element, "canvas, .grid .frame").some((plot) => isWithin(plot.getBoundingClientRect(), screenBox()))) {
      faults.push(`${id} has no figure in sight`);
    }
    if (control.type !== "range") continue;
    for (const end of [control.max, control.min, control.value]) {
      control.value = end;
      control.dispatchEvent(new Event("input"));
      await twoFrames();
      // At t = 0 or h = 0 many views have nothing to draw, and say so at once.
      if (end === control.min && ["t", "h"].includes(control.name) && element.getAttribute("view").startsWith("amp")) {
        await until(() => element.getAttribute("state") !== "running");
      }
      const { left, top } = control.getBoundingClientRect();
      if (Math.hypot(left - place.left, top - place.top) > 1) faults.push(`${id} moves at ${end}`);
    }
  }
  return faults;
}

for (const viewport of [
  { width: 390, height: 720 },
  { width: 1280, height: 800 },
]) {
  test(`at ${viewport.width} px, each control is in sight with a figure, and stays in place`, async ({ page }) => {
    test.slow();
    await page.setViewportSize(viewport);
    const faults = [];
    for (const name of VIEWS) {
      await page.goto(`${APP}#view=${name}`);
      faults.push(...(await page.evaluate(strayControls, name)));
    }
    expect(faults).toEqual([]);
  });
}

test("on a phone, a control brings forward a figure that it changes", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  await page.goto(`${APP}#view=polynomial&embed&samples=6`);
  const element = page.locator("#alone");
  await expect(element).toHaveAttribute("state", "done");
  await element.getByRole("slider", { name: "coupling t" }).fill("30");
  await expect(element.getByRole("button", { name: "Figure 1" })).toHaveAttribute("aria-pressed", "false");
});

test("every view fits a slide, from the moment that it is shown", async ({ page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await deck(
    page,
    VIEWS.map((name) => `<h2>A heading</h2><glass-lab view="${name}"></glass-lab>`),
  );
  const faults = await page.evaluate(async () => {
    const faults = [];
    for (const [k, element] of document.querySelectorAll("glass-lab").entries()) {
      Reveal.slide(k);
      const height = element.offsetHeight;
      await until(
        () =>
          inside(element, "canvas, .grid .frame").length > 0 &&
          element.shadowRoot.querySelector("glass-controls").panel,
      );
      faults.push(...misfits(element, document.querySelector(".slides").getBoundingClientRect()));
      if (element.offsetHeight !== height) faults.push(`${element.getAttribute("view")} changed its height`);
    }
    return faults;
  });
  expect(faults).toEqual([]);
});

for (const [how, viewport, leastText] of [
  ["present", { width: 1920, height: 1080 }, 22],
  ["embed", { width: 700, height: 600 }, 13],
]) {
  test(`with ${how}, every view fills a window of ${viewport.width} x ${viewport.height}`, async ({ page }) => {
    await page.setViewportSize(viewport);
    const faults = [];
    for (const name of VIEWS) {
      await page.goto(`${APP}#view=${name}&${how}`);
      const measure = async (leastText) => {
        const element = document.querySelector("#alone");
        await until(() => element.shadowRoot && inside(element, "canvas, .grid .frame").length > 0);
        await twoFrames();
        const texts = inside(element, ".title, .label, li, .aside, input, button");
        const isSmall = texts.some((each) => Number.parseFloat(getComputedStyle(each).fontSize) < leastText);
        const fills = element.offsetHeight > 0.95 * innerHeight && document.documentElement.scrollHeight <= innerHeight;
        return [
          ...misfits(element, screenBox()),
          ...(isSmall || !fills ? [`${element.getAttribute("view")} does not fill it`] : []),
        ];
      };
      faults.push(...(await page.evaluate(measure, leastText)));
    }
    expect(faults).toEqual([]);
  });
}

test("notes made of Share's tags finish unseen, print whole, fit any box, and never pass old numbers for new", async ({
  page,
}, info) => {
  test.slow();
  await page.setViewportSize({ width: 976, height: 800 });
  const app = `${await serve()}/deep/path/index.html`;
  const tags = [];
  for (const name of VIEWS) {
    await page.goto(`${app}#view=${name}`);
    await page.locator("#share").click();
    tags.push((await page.locator("#share-tag").inputValue()).split("\n")[1]);
    await page.keyboard.press("Escape");
  }
  await host(page, SCRIPT + tags.map((tag) => `<div>${tag}</div>`).join(""));
  const all = page.locator("glass-lab");
  const faultsOf = (measure) => all.evaluateAll(measure).then((faults) => faults.flat());

  await test.step("an unfinished figure says so on paper", async () => {
    await page.emulateMedia({ media: "print" });
    await expect(all.last().getByText("unfinished when it was printed")).toBeVisible();
    await expect(page.locator('glass-lab[state="done"]')).toHaveCount(VIEWS.length, { timeout: 240_000 });
  });

  await test.step("a finished one prints all its figures, on one page", async () => {
    await page.setViewportSize({ width: 680, height: 800 });
    const unprinted = (all) =>
      all.map((element) => {
        const canvases = inside(element, "canvas");
        const isDrawn = (canvas) =>
          canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
        const isWhole = canvases.length === element.report.figures.length && canvases.every(isDrawn);
        const fits = canvases.every((canvas) =>
          isWithin(canvas.getBoundingClientRect(), element.getBoundingClientRect()),
        );
        return isWhole && fits && element.offsetHeight < 680 && inside(element, ".caution.on-paper").length === 0
          ? []
          : [element.getAttribute("view")];
      });
    expect(await faultsOf(unprinted)).toEqual([]);
    await page.pdf({ path: info.outputPath("notes.pdf"), format: "A4", margin: { left: "15mm", right: "15mm" } });
    await page.emulateMedia({ media: "screen" });
  });

  await test.step("each export is the API's", async () => {
    const lab = await createLab();
    for (const { link, ...exported } of await all.evaluateAll((all) =>
      all.map((element) => element.presentation.exported("index.html")),
    )) {
      expect({ link, ...exported }).toEqual(await lab.open(link));
    }
    lab.close();
  });

  for (const [room, width, display, height] of [
    ["a phone", 390, "block", null],
    ["a flex row", 976, "flex", null],
    ["a table cell", 976, "table-cell", null],
    ["a given height", 976, "block", "520"],
  ]) {
    await test.step(`it fits ${room}`, async () => {
      await page.setViewportSize({ width, height: 720 });
      const measure = async (all, [display, height]) => {
        for (const element of all) {
          element.parentElement.style.display = display;
          if (display === "table-cell") element.parentElement.after(document.createElement("hr"));
          if (height) element.setAttribute("height", height);
        }
        for (let round = 0; round < 3; round++) await twoFrames();
        const box = (element) =>
          new DOMRect(0, element.getBoundingClientRect().top, innerWidth, Number(height ?? 9999));
        return all.flatMap((element) => misfits(element, box(element)));
      };
      expect(await all.evaluateAll(measure, [display, height])).toEqual([]);
    });
  }

  await test.step("numbers look old at once, and are gone after an error", async () => {
    const stale = async (all) => {
      const current = () =>
        all.filter(
          (element) =>
            inside(element, ".readouts:not(.old) li, glass-figures:not(.old)").length > 0 || element.presentation,
        );
      for (const element of all) element.setAttribute("no-such-parameter", "1");
      await new Promise((resume) => setTimeout(resume));
      const early = current();
      await until(() => all.every((element) => element.getAttribute("state") === "error"));
      await twoFrames();
      return [...early, ...current(), ...all.filter((element) => inside(element, ".readouts li").length > 0)].map(
        (element) => element.getAttribute("view"),
      );
    };
    expect(await faultsOf(stale)).toEqual([]);
  });
});
