import { expect } from "@playwright/test";
import { APP, expectFigure, picture, test, type, view } from "./support.mjs";

test("each view of the chapter draws once it is in sight, and each of its buttons works", async ({ page }) => {
  await page.goto(APP);
  await page.getByRole("link", { name: "Test the theorems" }).click();
  await expectFigure(view(page, "amp-vs-truth"));
  await expect(view(page, "phase-diagram").locator("canvas")).toHaveCount(0);
  for (const card of await page.locator("#theorems .card").all()) {
    const element = card.locator("glass-lab");
    await element.scrollIntoViewIfNeeded();
    await expectFigure(element);
    for (const button of await card.locator('button[data-try]:not([data-try=""])').all()) {
      const before = await picture(element);
      await button.click();
      await expectFigure(element);
      expect(await picture(element)).not.toBe(before);
    }
  }
});

test("Play ends when its view is left, so the link follows the reader", async ({ page }) => {
  await page.goto(APP);
  await view(page, "amp").getByRole("button", { name: "Play" }).click();
  await page.getByRole("link", { name: "Test the theorems" }).click();
  await type(view(page, "amp-vs-truth"), "t", "1.5");
  await expect(page).toHaveURL(/#view=amp-vs-truth&t=1.5/);
  await page.getByRole("link", { name: "Lab" }).click();
  await expect(view(page, "amp").getByRole("button", { name: "Play" })).toBeVisible();
});

test("a click on the phase diagram moves the Lab's model", async ({ page }) => {
  await page.goto(`${APP}#view=phase-diagram&profile=sk`);
  const [diagram, canvas] = [view(page, "phase-diagram"), view(page, "phase-diagram").locator("canvas")];
  await expectFigure(diagram);
  const { width, height } = await canvas.boundingBox();
  await canvas.click({ position: { x: 0.85 * width, y: 0.8 * height } });
  expect(Number(await diagram.getAttribute("t"))).toBeGreaterThan(3);
  await page.getByRole("link", { name: "Lab" }).click();
  await expect(page.locator("#headline")).toContainText("unstable");
  await expect(page.locator("#model #t")).toHaveValue(await diagram.getAttribute("t"));
});
