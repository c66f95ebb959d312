// The chapter "Start here", the glossary and the exercises.

import { expect } from "@playwright/test";
import { APP, expectFigure, picture, test, type, view } from "./support.mjs";

const sweeps = (element) => element.evaluate(({ liveValues }) => liveValues?.sweeps ?? 0);

test("spins and bonds are flipped by pointer and by keyboard", async ({ page }) => {
  await page.goto(APP);
  await page.getByRole("link", { name: "New to this?" }).click();
  const element = view(page, "frustration");
  const canvas = element.locator("canvas").first();
  await expect(element).toContainText("3 of 3 bonds unsatisfied");
  const { width, height } = await canvas.boundingBox();
  await canvas.click({ position: { x: width / 2, y: 0.22 * height } });
  await expect(element).toContainText("1 of 3 bonds unsatisfied");
  await canvas.press("ArrowDown");
  await expect(element.locator(".reading")).toContainText("bond from");
  await canvas.press("Enter");
  await expect(element).toContainText("not frustrated");
  await expect(page).toHaveURL(/bonds=/);
});

test("the chain runs on through a change of temperature, and only while it plays in sight", async ({ page }) => {
  await page.goto(`${APP}#view=spins`);
  const element = view(page, "spins");
  await expect.poll(() => sweeps(element)).toBeGreaterThan(10);
  await element.getByRole("button", { name: "Step" }).click();
  await page.waitForTimeout(500);
  const paused = await sweeps(element);
  const before = await picture(element);
  await type(element, "t", "0.25");
  await expect(element).toContainText("unstable");
  expect([await sweeps(element), await picture(element)]).toEqual([paused, before]);
  await element.getByRole("button", { name: "Step" }).click();
  await expect.poll(() => sweeps(element)).toBe(paused + 1);
  await element.getByRole("button", { name: "Start afresh" }).click();
  await expect.poll(() => sweeps(element)).toBe(0);

  await element.getByRole("button", { name: "Play" }).click();
  await expect.poll(() => sweeps(element)).toBeGreaterThan(3);
  await page.getByRole("link", { name: "Toolbox" }).click();
  await page.waitForTimeout(500);
  const left = await sweeps(element);
  await page.waitForTimeout(300);
  expect(await sweeps(element)).toBe(left);
});

test("with reduced motion, it opens paused on its run of fixed length", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${APP}#view=spins&embed`);
  await expectFigure(page.locator("#alone"));
  await expect(page.locator("#alone")).toContainText("sweep 400");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("a term or a formula explains itself on hover, focus and tap", async ({ browser }) => {
  const page = await browser.newPage({ hasTouch: true });
  await page.goto(`${APP}#view=frustration`);
  const hint = page.getByRole("tooltip");
  await page.locator("#start .term", { hasText: "frustration" }).first().hover();
  await expect(hint).toHaveText("No state can satisfy all the bonds at once.");
  await page.locator("#start .formulas").first().focus();
  await expect(hint).toContainText("Z: the partition function");
  await view(page, "frustration").getByText("temperature T", { exact: true }).tap();
  await expect(hint).toContainText("At a high temperature");
  await page.close();
});

test("the glossary knows every symbol, and every chapter ends in exercises whose answers open", async ({ page }) => {
  test.slow();
  await page.goto(APP);
  await page.locator("#lab").waitFor();
  for (const tab of await page.locator("nav a").all()) {
    await tab.click();
    const chapter = page.locator(`#${await tab.getAttribute("data-chapter")}`);
    const unknown = (formulas) =>
      formulas.flatMap((formula) => {
        const known = (formula.dataset.help ?? "").split("\n").map((line) => line.split(":")[0]);
        const letters = [...formula.querySelectorAll("mi:not(mphantom *)")]
          .map((letter) => letter.textContent)
          .filter((name) => /^\p{L}$/u.test(name));
        const card = formula.closest(".card")?.querySelector("h2").textContent;
        return letters
          .filter((letter) => !known.some((name) => name.startsWith(letter)))
          .map((letter) => `${letter} in ${card}`);
      });
    expect(await chapter.locator(":is(.formula, .formulas):not(a *, button *)").evaluateAll(unknown)).toEqual([]);

    const answers = await chapter.locator(".exercises details").all();
    expect(answers.length).toBeGreaterThan(1);
    for (const answer of answers) {
      await tab.click();
      await answer.locator("summary").click();
      const name = new URLSearchParams((await answer.locator("a").getAttribute("href")).slice(1)).get("view");
      await answer.locator("a").click();
      await expect(view(page, name)).toBeInViewport();
      await expect(view(page, name).locator(".readouts:not(.old) li").first()).toBeVisible();
      await expect(view(page, name)).not.toHaveAttribute("state", "error");
    }
  }
});
