import { test as base, expect } from "@playwright/test";

export const APP = new URL("../../dist/index.html", import.meta.url).href;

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

export const view = (page, name) => page.locator(`glass-lab[view="${name}"]`);

export async function settled(page) {
  await expect(page.locator('glass-lab[state="running"]:visible')).toHaveCount(0);
}

export async function type(scope, attribute, text) {
  const field = scope.locator(`input[type="text"]#${attribute}`);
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
