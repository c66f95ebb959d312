import { expect } from "@playwright/test";
import { APP, colouredShare, picture, settled, test, type, view } from "./support.mjs";

const model = (page) => page.locator("#model");
const values = (element) => element.evaluate((element) => element.values);

test.beforeEach(async ({ page, context }) => {
  await context.setOffline(true);
  await page.goto(APP);
  await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
});

test("the page opens offline from a file and draws four views, in workers, with no request", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.reload();
  await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
  await expect(page.locator("#lab canvas")).toHaveCount(7);
  for (const canvas of await page.locator("#lab canvas").all())
    expect(await colouredShare(canvas)).toBeGreaterThan(0.002);
  expect(page.workers().length).toBeGreaterThan(0);
  expect(requests.filter((url) => !url.startsWith(APP) && !/^(blob|data):/.test(url))).toEqual([]);
});

test("the panel sets the model of every view", async ({ page }) => {
  await model(page).getByLabel("join the ends").check();
  await expect(page.locator("#headline")).toHaveText(/F = 0\.954910\s*proven/);
  await type(model(page), "h", "0");
  await model(page).getByRole("slider", { name: "coupling t" }).fill("150");
  await expect(page.locator("#headline")).toHaveText(
    /F = 1\.066400 \(Parisi’s prediction\)\s*unstable\s*Theorem 2’s formula: 1\.066411/,
  );
  await settled(page);
  expect((await values(view(page, "fixed-point"))).mean).toBeCloseTo(0.28689422937999076, 10);
  await expect(view(page, "amp")).toContainText("every iterate is exactly 0");
});

test("every kind of profile can be chosen", async ({ page }) => {
  for (const kind of ["SK", "Blocks", "Regular", "Random", "Lattice", "Band"]) {
    const before = await picture(view(page, "profile"));
    await model(page).getByRole("button", { name: kind }).click();
    await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
    expect(await picture(view(page, "profile"))).not.toBe(before);
  }
});

test("bad input names its cause and keeps the last picture", async ({ page }) => {
  const before = await picture(view(page, "amp"));
  for (const [attribute, text, message] of [
    ["half-width", "5000", "half-width is 5000, which does not fit"],
    ["t", "<b>hot</b>", 't is "<b>hot</b>"; give a number from 0 to 25'],
  ]) {
    await type(model(page), attribute, text);
    await expect(page.locator("#model-error")).toContainText(message);
    await expect(page.locator('#lab glass-lab[state="error"]')).toHaveCount(4);
    expect(await picture(view(page, "amp"))).toBe(before);
    await type(model(page), attribute, "");
    await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
  }
});

test("the heatmap zooms, shows W, and is read by pointer and keyboard", async ({ page }) => {
  const profile = view(page, "profile");
  await profile.getByRole("button", { name: "Zoom in" }).click();
  await expect(profile).toContainText("Showing 500 of 1000");
  await profile.locator("canvas").press("+");
  await expect(profile).toContainText("Showing 250 of 1000");
  await profile.locator("canvas").press("ArrowRight");
  await profile.locator("canvas").press("ArrowRight");
  await expect(profile.locator(".reading")).toHaveText(/site i: \d+site j: \d+sij: 0\.006\d+/);
  await profile.getByLabel("show", { exact: true }).selectOption("couplings");
  await profile.locator("canvas").hover();
  await expect(profile.locator(".reading")).toContainText("Wij");
  await profile.getByRole("button", { name: "all" }).click();
  await expect(profile).not.toContainText("Showing");
});

test("AMP steps and plays, and says where sites oscillate", async ({ page }) => {
  const amp = view(page, "amp");
  await amp.getByRole("button", { name: "Step" }).click();
  await expect(amp).toContainText("Fields at step 1");
  await amp.getByRole("button", { name: "Step" }).click();
  await expect(amp).toContainText("Fields at step 2");
  await type(amp, "step", "27");
  await amp.getByRole("button", { name: "Play" }).click();
  await expect(amp).toContainText("Fields at step 30");
  await type(model(page), "half-width", "4");
  await expect(amp).toContainText(/oscillating at \d+ of 1000 sites/);
});

test("long work can be stopped and resumed", async ({ page }) => {
  const amp = view(page, "amp");
  await type(amp, "iterations", "500");
  await type(model(page), "half-width", "32");
  await type(model(page), "n", "1000000");
  await amp.getByRole("button", { name: "Stop" }).click();
  await expect(amp).toContainText("Stopped before the end");
  await amp.getByRole("button", { name: "Resume" }).click();
  await type(amp, "iterations", "3");
  await expect(amp).toContainText("still running at step 3");
});

test("figures follow the theme and a phone's width", async ({ page }) => {
  const light = await picture(view(page, "amp"));
  await page.getByRole("button", { name: "Light / dark" }).click();
  await expect.poll(() => picture(view(page, "amp"))).not.toBe(light);
  await page.setViewportSize({ width: 360, height: 800 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("after Stop, no number of an earlier model is left", async ({ page }) => {
  await model(page).getByRole("button", { name: "Random" }).click();
  await settled(page);
  await type(model(page), "n", "1000000");
  await view(page, "free-energy").getByRole("button", { name: "Stop" }).click();
  await expect(view(page, "free-energy")).toContainText("belongs to earlier settings");
  await expect(page.locator("#headline li")).toHaveCount(0);
  expect(await values(view(page, "free-energy"))).toEqual({});
});

test("a large job from a link waits for a click", async ({ page }) => {
  await page.goto(`${APP}#view=amp-vs-truth&n=3000000&half-width=19`);
  const element = view(page, "amp-vs-truth");
  await expect(element).toHaveAttribute("state", "held");
  await expect(element.getByRole("status")).toContainText(/about \d+ min on one core, and \d\.\d GB/);
  await element.getByRole("button", { name: "Compute" }).click();
  await expect(element).toHaveAttribute("state", "running");
});

test("on a phone, each control of the model is in sight with a figure that it changes", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  const slider = model(page).getByRole("slider", { name: "coupling t" });
  await slider.scrollIntoViewIfNeeded();
  await expect(view(page, "profile").locator("canvas")).toBeInViewport({ ratio: 1 });
  const place = await slider.boundingBox();
  for (const end of ["400", "0"]) {
    await slider.fill(end);
    await settled(page);
    await expect(view(page, "fixed-point").locator("canvas")).toBeInViewport({ ratio: 1 });
    expect(await slider.boundingBox()).toEqual(place);
  }
});
