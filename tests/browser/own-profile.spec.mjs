// Files, formulas and painting, on the page.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { APP, expectFigure, pick, picture, settled, test, view } from "./support.mjs";

const status = (page) => page.locator("#file-status");
const cycle = (n, weight) => Array.from({ length: n }, (_, i) => `${i} ${(i + 1) % n} ${weight}`).join("\n");

test.beforeEach(async ({ page }) => {
  await page.goto(APP);
  await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
});

test("a small file is normalised, shows its labels as text, and travels in the link", async ({ page }) => {
  await pick(page, "<i>.csv", ",<b>,c,d,e\n<b>,9,4,0,4\nc,4,0,4,0\nd,0,4,0,4\ne,4,0,4,0");
  await expect(status(page)).toContainText(/<i>\.csv, as variances.*diagonal.*dropped.*4 x 4 table/s);
  await expect(page).toHaveURL(/profile=matrix/);
  await page.reload();
  await expect(view(page, "profile")).toContainText("divided by 8.00000");
  await expect(page.locator("#headline")).toContainText("F = 0.954910");
  for (const key of Array(4).fill("ArrowUp")) await view(page, "profile").locator("canvas").press(key);
  await expect(view(page, "profile").locator(".names")).toContainText("<b> — ");
});

test("a refusal keeps the model, and its remedy is one click", async ({ page }) => {
  const before = await picture(view(page, "profile"));
  await pick(page, "cut.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1");
  await expect(status(page)).toContainText("line 3 is the last");
  await pick(page, "signed.txt", "1 2 3\n2 1 3\n2 3 -4\n3 3 1\n1 3 2\n3 1 2");
  await expect(status(page)).toContainText("(2, 3) is -4 but (3, 2) is 0");
  expect(await picture(view(page, "profile"))).toBe(before);
  await page.getByRole("button", { name: "Take the mean of the two directions" }).click();
  await expect(page.locator("#headline")).toHaveText(/\(log Z\)\/n = \d\.\d+\s*exact/);
  for (const option of ["flip the sign", "the diagonal is local fields"]) {
    const headline = await page.locator("#headline").textContent();
    await page.locator("#model").getByLabel(option).uncheck();
    await expect(page.locator("#headline")).not.toHaveText(headline);
  }
  await expect(page.locator("#lab glass-lab, #model").getByText("proven", { exact: true })).toHaveCount(0);
});

test("an instance opens with its own sign, scale and fields, at h = 0", async ({ page }) => {
  await pick(page, "two.qubo", "p qubo 0 2 1 1\n0 0 -1\n0 1 3\n");
  await expect(status(page)).toContainText(/as an Ising instance.*converted to spins. Add 0.25/s);
  // The four states have the values 0, -1, 0 and 2, which are the spins' energies plus the offset.
  const logZ = Math.log(2 + Math.exp(1) + Math.exp(-2)) + 0.25;
  await expect(page.locator("#headline")).toContainText((logZ / 2).toFixed(6));
});

test("a guess waits to be confirmed or corrected, in plain words", async ({ page }) => {
  const address = page.url();
  const unsure = [
    "0.75",
    "Hello world",
    "name,age\nann,30\nbo,41",
    "1 2 NaN\n2 3 1",
    "0,1,2\n1,2,0.5",
    "1\t2\t1,500\n2\t3\t7",
    "a,b,1\nb,A,2",
    "1 2 5\n2 3\n3 4 6",
    ",a,b,c\na,NaN,-1,0\nb,-1,NaN,1\nc,0,1,NaN",
  ];
  for (const [k, text] of unsure.entries()) {
    await pick(page, `file ${k}`, text);
    await expect(status(page)).toContainText(`file ${k}`);
    await expect(status(page)).not.toContainText(/NaN|is needed|set it|symmetrise|[a-z][A-Z]/, { useInnerText: true });
    expect(page.url(), text).toBe(address);
  }
  await pick(page, "hours.csv", "who,whom,hours\na,b,7\nb,c,5\nc,d,3\nd,a,2");
  await expect(status(page)).toContainText("4 sites and 4 non-zero pairs");
  await expect(status(page).getByRole("row").nth(2)).toHaveText("ab7");
  await status(page).getByLabel("Column 3").selectOption("unused");
  await expect(status(page)).toContainText("Every weight is 1");
  expect(page.url()).toBe(address);
  await page.getByRole("button", { name: "Use as variances" }).click();
  await expect(view(page, "profile")).toHaveAttribute("values", "1 1 1 1");
});

test("a file that is still being read gives way to a later choice of profile", async ({ page }) => {
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    File.prototype.arrayBuffer = function () {
      File.prototype.arrayBuffer = arrayBuffer;
      return new Promise((resolve) => {
        window.finishReading = async () => resolve(await this.arrayBuffer());
      });
    };
    window.profiles = [];
    const element = document.querySelector('#lab [view="profile"]');
    const note = () => window.profiles.push(element.getAttribute("n"));
    new MutationObserver(note).observe(element, { attributeFilter: ["values"] });
  });
  await pick(page, "slow.txt", cycle(9, 1));
  await expect(status(page).getByRole("progressbar")).toBeVisible();
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  await expect(status(page)).toBeEmpty();
  await page.evaluate(() => window.finishReading());
  // The profile that is already chosen counts too.
  await pick(page, "unsure.txt", "Hello world");
  await expect(status(page)).toContainText("Check the reading");
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  await expect(status(page)).toBeEmpty();
  await settled(page);
  await expect(view(page, "profile")).toHaveAttribute("profile", "sk");
  // The slow file would have come before this one.
  await pick(page, "next.txt", cycle(12, 1));
  await expect(status(page)).toContainText("12 sites");
  expect(await page.evaluate(() => window.profiles)).toEqual(["12"]);
});

test("a matrix can be dropped or pasted", async ({ page }) => {
  await page.evaluate(
    (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    cycle(9, 1),
  );
  await expect(status(page)).toContainText("9 sites");
  await page.evaluate(
    (text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    cycle(12, 1),
  );
  await expect(status(page)).toContainText("12 sites");
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  await expect(status(page)).toBeEmpty();
  await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(4);
});

test("a large matrix serves every view, outlasts a reload, and travels in the saved file", async ({
  page,
  browser,
}, info) => {
  await pick(page, "same.txt", cycle(2000, 1));
  await expect(view(page, "profile")).toContainText("divided by 2.00000");
  // Changes of one kind within 400 ms are one step of history.
  await page.waitForTimeout(500);
  await pick(page, "same.txt", cycle(2000, 3));
  await expect(view(page, "profile")).toContainText("divided by 6.00000");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await expect(page.locator("dialog")).toContainText("It travels in the saved HTML file");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save this as one HTML file" }).click(),
  ]);
  await download.saveAs(info.outputPath("saved.html"));
  await page.reload();
  await expect(view(page, "profile")).toContainText("divided by 6.00000");
  await page.goBack();
  await expect(view(page, "profile")).toContainText("divided by 2.00000");

  const stranger = await browser.newPage();
  await stranger.goto(page.url());
  await expect(stranger.locator("#model-error")).toContainText("too large for a link");
  await pick(stranger, "same.txt", cycle(2000, 1));
  await expect(view(stranger, "profile")).toContainText("divided by 2.00000");
  await stranger.close();

  await page.goto(pathToFileURL(info.outputPath("saved.html")).href);
  await expect(view(page, "profile")).toContainText("divided by 6.00000");
  await page.getByRole("link", { name: "Test the theorems" }).click();
  await expectFigure(view(page, "amp-vs-truth"));
  await expect(view(page, "amp-vs-truth")).toHaveAttribute("profile", "matrix");
  await view(page, "phase-diagram").scrollIntoViewIfNeeded();
  await expectFigure(view(page, "phase-diagram"));
});

test("a formula follows the keys, and its error is marked", async ({ page }) => {
  await page.locator("#model").getByRole("button", { name: "Formula" }).click();
  const field = page.locator("#model #formula");
  await field.fill("");
  await field.pressSequentially("abs(x-y) < zeta");
  await expect(page.locator("#model mark:visible")).toHaveText("z");
  await field.fill("200/199");
  await expect(page.locator("#headline")).toContainText("F = 0.954910");
  await field.fill("x");
  await expect(page.locator("#model-error")).toContainText("not symmetric");
  await page.locator("#model").getByRole("button", { name: "Formula" }).click();
  await expect(field).toHaveValue("x");
  await field.focus();
  await page.goto(`${APP}#profile=formula&formula=2`);
  await expect(field).toHaveValue("2");
});

test("blocks are painted by pointer and keyboard, symmetrically, with undo", async ({ page }) => {
  await page.locator("#model").getByRole("button", { name: "Blocks" }).click();
  const [profile, canvas, headline] = [
    view(page, "profile"),
    view(page, "profile").locator("canvas"),
    page.locator("#headline"),
  ];
  await profile.getByRole("button", { name: "Paint" }).click();
  await settled(page);
  const [before, { x, y, width, height }] = [await headline.textContent(), await canvas.boundingBox()];
  await page.mouse.move(x + 0.3 * width, y + 0.2 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.6 * width, y + 0.2 * height, { steps: 4 });
  await page.mouse.up();
  await expect(view(page, "amp")).toHaveAttribute("variances", "2 2; 2 0.75");
  await expect(headline).not.toHaveText(before);
  await profile.getByLabel("brush").fill("0");
  await page.mouse.move(0, 0);
  for (const key of ["ArrowDown", "Enter"]) await canvas.press(key);
  await expect(profile).toHaveAttribute("variances", "2 2; 2 0");
  await canvas.press("Control+z");
  await profile.getByRole("button", { name: "Undo" }).click();
  await expect(headline).toHaveText(before);
  await expect(profile.getByRole("button", { name: "Undo" })).toBeDisabled();

  for (let cuts = 0; cuts < 2; cuts++) await profile.getByRole("button", { name: "Finer" }).click();
  await settled(page);
  const fine = await profile.getAttribute("variances");
  await canvas.click({ button: "right" });
  await expect(profile).toHaveAttribute("variances", fine);
  const box = await canvas.boundingBox();
  await page.mouse.move(box.x + 0.25 * box.width, box.y + 0.7 * box.height);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.7 * box.width, box.y + 0.7 * box.height);
  await page.mouse.up();
  await expect(profile).toHaveAttribute("variances", /0 0 0 0 0/);
  await profile.getByRole("button", { name: "Presets" }).click();
  await expect(page.locator("#model #preset")).toBeVisible();
});

test("the Lab shows the ground state of fixed couplings, and Share saves its spins by name", async ({ page }) => {
  const card = page.locator("#lab .card", { hasText: "Ground state" }).filter({ has: page.locator("glass-lab") });
  await expect(card).toHaveCount(0);
  await pick(page, "triangle.txt", "ann bob 1\nbob cy 2\ncy ann -4");
  await page.getByRole("button", { name: "Use as an Ising instance" }).click();
  await expect(card.locator("glass-lab")).toContainText(/exact ground state.*energy −7 .*cut 3/s);
  await card.getByRole("button", { name: "Share" }).click();
  await expect(page.locator("#share-link")).toHaveValue(/view=ground-state&.*profile=couplings/);
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "ground state", exact: true }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("0,1,true,ann\n1,-1,true,bob\n2,1,true,cy");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const link = await page.locator("#share-link").inputValue();
  await page.keyboard.press("Escape");
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  await expect(card).toHaveCount(0);
  await page.goto(link);
  await expect(card.locator("glass-lab")).toContainText("exact ground state");
});

test("an instance sets a mean aside, and gives Explore its profile back once it is put away", async ({ page }) => {
  await page.goto(`${APP}#view=amp&mean=1&sweep.profile=formula&sweep.formula=x*y&sweep.n=16&sweep.h=0.3`);
  await pick(page, "two.qubo", "p qubo 0 2 1 1\n0 0 -1\n0 1 3\n");
  await expect(view(page, "sweep")).toHaveAttribute("profile", "couplings");
  await expect(page.locator('#lab glass-lab[state="done"]')).toHaveCount(5);
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  for (const [name, value] of Object.entries({ profile: "formula", formula: "x*y", n: "16", h: "0.3" })) {
    await expect(view(page, "sweep")).toHaveAttribute(name, value);
  }
});
