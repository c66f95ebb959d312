// Links, history, the Share dialog and exported files.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { APP, expectFigure, pick, picture, saved, serve, settled, test, type, view } from "./support.mjs";

const LINK =
  "#view=amp&profile=random&n=300&degree=40&graph-seed=2&t=0.4&seed=7&iterations=15&fixed-point.iterates=3&amp-error.samples=20";

async function share(page, link = APP + LINK) {
  await page.goto(link);
  await expectFigure(view(page, "amp"));
  await page.getByRole("button", { name: "Share", exact: true }).click();
}

test("the hash holds the whole state, and back and forward walk through it", async ({ page }) => {
  await page.goto(APP);
  await type(page.locator("#model"), "t", "1.5");
  await expect(page).toHaveURL(/#view=profile&t=1.5&v=1$/);
  await type(view(page, "amp"), "iterations", "9");
  await expect(page).toHaveURL(/#view=amp&t=1.5&iterations=9&v=1$/);
  await settled(page);
  const before = await picture(view(page, "amp"));
  await page.getByRole("link", { name: "Test the theorems" }).click();
  await expect(page).toHaveURL(/#view=amp-vs-truth&amp.iterations=9&lab.t=1.5&v=1$/);
  await page.reload();
  await expectFigure(view(page, "amp-vs-truth"));
  await page.goBack();
  await expectFigure(view(page, "amp"));
  expect(await picture(view(page, "amp"))).toBe(before);
  await page.goBack();
  await page.goBack();
  await expect(page.locator("#model #t")).toHaveValue("0.6");
  await page.goForward();
  await expect(page.locator("#model #t")).toHaveValue("1.5");
});

test("a link can set parameters and nothing else", async ({ page }) => {
  for (const [link, words] of [
    ["onfocusin=alert(1)", "onfocusin is not a parameter of profile"],
    ["view=amp&style=display:none", "style is not a parameter of amp"],
    ["view=<img src=x>", 'view is "<img src=x>"'],
    ["view=amp&v=2", "open the link in a newer one"],
  ]) {
    await page.goto(`${APP}#${link}`);
    await expect(page.locator("#link-error")).toContainText(words);
  }
  await page.goto(`${APP}#view=amp&embed&foo=1`);
  await expect(page.locator("#link-error")).toContainText("foo is not a parameter");
  await expect(page.locator("header")).toBeHidden();
  await expect(page.locator("img, [onfocusin], glass-lab[style]")).toHaveCount(0);
});

test("the link, the iframe and the tag each give the same numbers", async ({ page }) => {
  const pages = {};
  const origin = await serve(pages);
  await share(page, `${origin}/deep/path/index.html?token=secret${LINK}`);
  const values = (element) => element.evaluate((element) => element.values);
  const expected = await values(view(page, "amp"));
  const [link, iframe, tag] = await Promise.all(
    ["link", "iframe", "tag"].map((kind) => page.locator(`#share-${kind}`).inputValue()),
  );
  expect(link + iframe + tag).not.toContain("secret");
  expect(tag).toContain('h="0.5"');
  await expect(page.getByRole("dialog")).toContainText("which only this computer can reach");

  pages["/notes.html"] = `<!doctype html>${tag}${iframe}`;
  await page.goto(`${origin}/notes.html`);
  for (const element of [page.locator("glass-lab"), page.frameLocator("iframe").locator("#alone")]) {
    await expectFigure(element);
    expect(await values(element)).toEqual(expected);
  }
  await page.goto(link);
  await expectFigure(view(page, "amp"));
  expect(await values(view(page, "amp"))).toEqual(expected);
  await expect(view(page, "amp-error")).toHaveAttribute("samples", "20");
});

test("a saved page carries its state, and can be saved again", async ({ page, context }, info) => {
  await context.setOffline(true);
  await share(page);
  const before = await picture(view(page, "amp"));
  for (let round = 0; round < 2; round++) {
    const path = await saved(page, "Save this as one HTML file", info);
    await page.goto("about:blank");
    await share(page, pathToFileURL(path).href);
    expect(await picture(view(page, "amp"))).toBe(before);
    await expect(view(page, "fixed-point")).toHaveAttribute("iterates", "3");
  }
});

test("exported figures carry their link, and no path of this device", async ({ page }, info) => {
  await share(page);
  const files = {};
  for (const kind of ["svg", "png", "csv"]) files[kind] = readFileSync(await saved(page, `Save amp-1.${kind}`, info));
  for (const file of Object.values(files)) {
    expect(file.toString("latin1").replaceAll("&amp;", "&")).toContain(
      "index.html#view=amp&profile=random&n=300&degree=40&graph-seed=2&t=0.4&h=0.5&law=gaussian&seed=7&iterations=15&v=1",
    );
    expect(file.includes("file:")).toBe(false);
  }
  expect([files.png.readUInt32BE(16), files.png.includes("pHYs")]).toEqual([2240, true]);
  const texts = (svg) =>
    [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("svg > text")].map(
      (text) => text.textContent,
    );
  expect(await page.evaluate(texts, files.svg.toString())).toEqual(
    expect.arrayContaining(["iteration l", "Squared step"]),
  );
  await page.getByText("Download blocked?").click();
  await expect(page.getByLabel("The text of amp-1.csv")).toHaveValue(files.csv.toString());

  expect(readFileSync(await saved(page, "couplings W", info), "utf8")).toMatch(
    /^%%MatrixMarket matrix coordinate real symmetric\n% .*law = gaussian, seed = 7\n300 300 \d+\n/,
  );
  expect(readFileSync(await saved(page, "AMP's m", info), "utf8").split("\n")).toHaveLength(302);
  await page.getByRole("button", { name: "exact m" }).click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("use Monte Carlo");
});

test("each data file is the API's answer for what is on screen", async ({ page }, info) => {
  const lab = await createLab();
  const model = { profile: { kind: "band", n: 40, halfWidth: 4 }, t: 0.4, h: 0.5 };
  const flat = "profile=band&n=40&half-width=4&t=0.4&seed=5";
  const expectFile = async (label, call, options) => {
    const expected = await lab.file(call, model, { seed: 5, ...options });
    expect(readFileSync(await saved(page, label, info), "utf8")).toBe(new TextDecoder().decode(expected));
  };
  for (const [name, rest, run] of [
    ...["profile", "fixed-point", "free-energy", "amp", "phase-diagram"].map((name) => [
      name,
      "amp.iterations=9&amp.step=3",
      { iterations: 3 },
    ]),
    ["amp-vs-truth", "iterations=4&onsager=false&damping=0.5", { iterations: 4, method: "naive", damping: 0.5 }],
  ]) {
    await page.goto(`${APP}#view=${name}&${flat}&${rest}`);
    await page.locator(`.card:has([view="${name}"]) .share`).click();
    await expectFile("couplings W", "couplings");
    await expectFile("exact m", "exact");
    await expectFile("AMP's m", "amp", run);
    await page.keyboard.press("Escape");
  }
  lab.close();
});

test("a matrix travels only with a view that shows it, and its files keep its names", async ({ page }, info) => {
  await page.goto(APP);
  await pick(page, "friends.csv", "source,target,weight\nalpha,beta,1\nbeta,gamma,2\ngamma,=delta,1");
  await expect(view(page, "amp-vs-truth")).toHaveAttribute("labels", /alpha/);
  const everything = async () => {
    await page.getByRole("button", { name: "Share", exact: true }).click();
    const snippets = await page.locator(".snippet textarea").evaluateAll((all) => all.map((field) => field.value));
    const [state] = readFileSync(await saved(page, "Save this as one HTML file", info), "utf8").match(
      /<meta name="glasslab-state".*?>/,
    );
    await page.keyboard.press("Escape");
    return snippets.join() + state;
  };
  expect(await everything()).toContain("alpha");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  expect(readFileSync(await saved(page, "exact m", info), "utf8")).toMatch(
    /^site,m,name\n0,.*,alpha\n(.*\n)*3,.*,'=delta\n$/,
  );
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Toolbox" }).click();
  expect(await everything()).not.toMatch(/alpha|values/);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await page.locator("#model").getByRole("button", { name: "SK" }).click();
  await expect(page).not.toHaveURL(/alpha|values/);
  expect(await everything()).not.toMatch(/alpha|values/);
});

test("the reader's choice of figures, height and units goes into the snippets", async ({ page }) => {
  await share(page);
  await page.getByRole("dialog").getByLabel("State evolution").uncheck();
  await page.getByLabel("as T and H").check();
  await page.getByLabel("Height in pixels").fill("450");
  await expect(page.locator("#share-tag")).toHaveValue(/figures="1 3 4" height="450" units="physics"/);
  await expect(page.locator("#share-iframe")).toHaveValue(/figures=1\+3\+4&units=physics.*height="450"/);
  await expect(page.locator("#share-slide")).toHaveValue(/#view=amp&present&/);
});

test("a blocked clipboard leaves the text selected", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await share(page);
  await page.getByRole("button", { name: "Copy: Tag" }).press("Enter");
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("The clipboard is blocked");
  expect(
    await page
      .locator("#share-tag")
      .evaluate((field) => field.selectionEnd - field.selectionStart === field.value.length),
  ).toBe(true);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 1440, height: 9000 });
    await page.addInitScript({ path: "node_modules/axe-core/axe.min.js" });
    const expectNothingSerious = async () => {
      await expect(page.locator("glass-lab:visible canvas").first()).toBeVisible();
      await settled(page);
      const { violations } = await page.evaluate(() => axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      for (const canvas of await page.locator("canvas:visible").all())
        await expect(canvas).toHaveAttribute("aria-label", /.+ against .+\d/);
    };
    for (const link of [
      "#view=amp&t=3",
      "#view=amp&embed",
      "#view=amp-vs-truth",
      "#view=guerra",
      "#view=sweep",
      "#view=sandwich",
    ]) {
      await page.goto(APP + link);
      await expectNothingSerious();
    }
    await page.getByRole("button", { name: "Share", exact: true }).press("Enter");
    await expectNothingSerious();
  });
}
