import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { APP, expectFigure, test, type, view } from "./support.mjs";

const pictures = (element) => element.evaluate(({ report }) => report.figures.map((figure) => figure.digest));

const CHAPTERS = [...readFileSync("dist/index.html", "utf8").matchAll(/class="chapter notes" data-title="(.+?)"/g)];

for (const [, chapter] of CHAPTERS) {
  test(`each view of "${chapter}" draws once it is in sight, and each of its buttons works`, async ({ page }) => {
    test.slow();
    await page.goto(APP);
    await page.getByRole("link", { name: chapter, exact: true }).click();
    const cards = page.locator(".chapter:not([hidden]) .card:has(glass-lab)");
    for (const card of await cards.all()) {
      const element = card.locator("glass-lab");
      await element.scrollIntoViewIfNeeded();
      await expectFigure(element);
      for (const button of await card.locator('button[data-try]:not([data-try=""])').all()) {
        const before = await pictures(element);
        await button.click();
        await expectFigure(element);
        expect(await pictures(element)).not.toEqual(before);
      }
    }
  });
}

test("a step of the map leads to its view, and keeps what the reader has set", async ({ page }) => {
  await page.goto(`${APP}#view=guerra&samples=50&lab.t=1.5`);
  await page.getByRole("link", { name: "a bound on the norm" }).click();
  await expect(view(page, "norm-bound")).toBeInViewport();
  await expect(page).toHaveURL(/#view=norm-bound&guerra.samples=50&lab.t=1.5/);
  await page.getByRole("link", { name: "Toolbox" }).click();
  const link = page.getByRole("link", { name: "the Lab's free energy" });
  await link.click();
  await page.goBack();
  await expect(link).toBeInViewport();
});

test("Play ends when its view is left, so the link follows the reader", async ({ page }) => {
  await page.goto(APP);
  await view(page, "amp").getByRole("button", { name: "Play" }).click();
  await page.getByRole("link", { name: "Test the theorems" }).click();
  await type(view(page, "amp-vs-truth"), "t", "1.5");
  await expect(page).toHaveURL(/#view=amp-vs-truth&t=1.5/);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await expect(view(page, "amp").getByRole("button", { name: "Play" })).toBeVisible();
});

test("a click on the phase diagram moves the Lab's model", async ({ page }) => {
  await page.goto(`${APP}#view=phase-diagram&profile=sk`);
  const [diagram, canvas] = [view(page, "phase-diagram"), view(page, "phase-diagram").locator("canvas")];
  await expectFigure(diagram);
  const { width, height } = await canvas.boundingBox();
  await canvas.click({ position: { x: 0.85 * width, y: 0.8 * height } });
  expect(Number(await diagram.getAttribute("t"))).toBeGreaterThan(3);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await expect(page.locator("#headline")).toContainText("unstable");
  const t = await diagram.getAttribute("t");
  await expect(page.locator("#model #t")).toHaveValue(t);
  await page.goBack();
  await page.locator('.card:has([view="phase-diagram"])').getByRole("button", { name: "Reset" }).click();
  await expect(page).toHaveURL(new RegExp(`profile=sk&t=${t}`));
});

test("dragging the contour to the saddle recovers the probability", async ({ page }) => {
  await page.goto(`${APP}#view=saddle-point&embed`);
  const [element, canvas] = [page.locator("#alone"), page.locator("#alone canvas").first()];
  await expectFigure(element);
  await expect(element).toContainText("only rounding");
  const { x, y, width, height } = await canvas.boundingBox();
  await page.mouse.move(x + 0.3 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.48 * width, y + height / 2, { steps: 5 });
  await expect.poll(() => element.evaluate(({ values }) => values.correctDigits)).toBeGreaterThan(10);
  await page.mouse.up();
  const dropped = await element.getAttribute("x");
  await page.mouse.move(x + 0.7 * width, y + height / 2);
  await expect(element).toHaveAttribute("x", dropped);
});

test("a view shows only the controls of its current model, at that model's defaults", async ({ page }) => {
  await page.goto(`${APP}#view=sandwich&embed&samples=6`);
  const element = page.locator("#alone");
  await expect(element.locator("#lambda")).toHaveValue("-2");
  await element.locator("#model").selectOption("kink");
  await expect(element.locator("#lambda")).toHaveValue("0");
  await expect(element.locator("#t")).toHaveCount(0);
  await element.locator("#model").selectOption("sk");
  await expect(element.locator("#t")).toHaveValue("0.6");
});

test("on a phone, no formula leaves its card and no chapter scrolls sideways", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(APP);
  await page.locator("#lab").waitFor();
  for (const tab of await page.locator("nav a").all()) {
    await tab.click();
    const spilled = () =>
      [document.documentElement, ...document.querySelectorAll(".card, .formulas")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.textContent.trim().slice(0, 40));
    expect(await page.evaluate(spilled)).toEqual([]);
  }
});
