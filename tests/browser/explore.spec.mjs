// The chapter "Explore".

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { APP, expectFigure, pick, saved, test, type, view } from "./support.mjs";

test("a few clicks give AMP's error against K with slopes, and the command gives the same figure", async ({
  page,
}, info) => {
  const element = view(page, "sweep");
  await page.goto(`${APP}#view=amp&sweep.n=40&sweep.samples=6`);
  await page.getByRole("link", { name: "Explore", exact: true }).click();
  await element.getByRole("combobox", { name: "measure", exact: true }).selectOption("AMP's error");
  await element.getByRole("combobox", { name: "against" }).selectOption("neighbours K");
  await element.getByRole("combobox", { name: "compare" }).selectOption("other profiles");
  await element.getByRole("button", { name: "Fit a slope" }).click();
  await expect(element).toContainText(/Band: slope .+ ± .+Regular: slope .+ ±/s);
  await expectFigure(element);

  await page.locator("#share").click();
  const link = await page.locator("#share-link").inputValue();
  execFileSync(process.execPath, ["dist/command.mjs", link, "--quiet", "--out", info.outputPath("made")]);
  for (const kind of ["pdf", "svg", "csv"]) {
    const fromPage = readFileSync(await saved(page, `Save sweep.${kind}`, info), "utf8");
    expect(readFileSync(info.outputPath("made", `sweep.${kind}`), "utf8")).toBe(fromPage);
  }
});

test("the controls follow the question, and a new question forgets the old range", async ({ page }) => {
  const element = view(page, "sweep");
  await page.goto(`${APP}#view=sweep&n=30&vary=neighbours&at=4+8`);
  await expectFigure(element);
  await expect(element.locator("#half-width")).toHaveCount(0);
  await element.getByRole("button", { name: "More samples" }).click();
  await expect(element).toHaveAttribute("samples", "80");

  await element.getByRole("combobox", { name: "measure 2" }).selectOption("overlap");
  await element.getByRole("combobox", { name: "against" }).selectOption("field h");
  await expect(element.locator("canvas")).toHaveCount(2);
  await expect(element).not.toHaveAttribute("at");
  await type(element, "to", "11");
  await expect(element).toContainText("to is 11; give a number from -10 to 10");
  await element.getByRole("combobox", { name: "measure", exact: true }).selectOption("");
  await expect(element).toHaveAttribute("measure", "overlap");
});

test("a view of K opens in Explore, and so does one's own matrix", async ({ page }) => {
  const element = view(page, "sweep");
  await page.goto(`${APP}#view=amp-error&n=40&samples=6&shape=triangle&t=0.4`);
  await view(page, "amp-error").getByRole("button", { name: "Open in Explore" }).click();
  await expectFigure(element);
  expect(await element.evaluate(({ values }) => values.tapError8)).toBeGreaterThan(0);
  await expect(element).toHaveAttribute("shape", "triangle");

  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await pick(page, "chain.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.5\n3 2 0.5\n");
  await page.getByRole("link", { name: "Explore", exact: true }).click();
  await expect(element).toContainText("vary is neighbours, which this model does not have");
  await element.getByRole("combobox", { name: "against" }).selectOption("coupling t");
  await expectFigure(element);
  await expect(element).toHaveAttribute("profile", "matrix");
});
