import { expect } from "@playwright/test";
import { APP, expectFigure, test, type, view } from "./support.mjs";

const pictures = (element) => element.locator("canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));

for (const chapter of ["Test the theorems", "Inside the proof"]) {
  test(`each view of "${chapter}" draws once it is in sight, and each of its buttons works`, async ({ page }) => {
    test.slow();
    await page.goto(APP);
    await page.getByRole("link", { name: chapter, exact: true }).click();
    const cards = page.locator(".chapter:not([hidden]) .card:has(glass-lab)");
    await expect(cards.last().locator("canvas")).toHaveCount(0);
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
  await expect(page.locator("#model #t")).toHaveValue(await diagram.getAttribute("t"));
});
