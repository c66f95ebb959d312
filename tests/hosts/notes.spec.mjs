// The example note in real hosts. Screenshots go to test-results/hosts.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { installPython } from "../../www/tools/install.mjs";
import { run, TOOLS } from "../../www/tools/shell.mjs";
import { expectFigure } from "../browser/support.mjs";

/** A folder with the host's example, the note and the script. */
function project(host) {
  const folder = test.info().outputPath(host);
  cpSync(`examples/${host}`, folder, { recursive: true });
  cpSync("examples/note.md", join(folder, "note.md"));
  cpSync("dist/glasslab.js", join(folder, "glasslab.js"));
  return folder;
}

function fromConda(cwd, ...command) {
  const prefix = join(TOOLS, "hosts");
  if (!existsSync(prefix))
    run("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "quarto", "mdbook");
  execFileSync("micromamba", ["run", "--prefix", prefix, ...command], { cwd, stdio: "inherit" });
}

async function expectLiveNote(page, path) {
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(path).href);
  await expect(page.locator("glass-lab")).toHaveCount(2);
  for (const element of (await page.locator("glass-lab").all()).reverse()) {
    await element.scrollIntoViewIfNeeded();
    await expectFigure(element);
  }
  await page.getByRole("slider", { name: "field h" }).press("ArrowRight");
  await expectFigure(page.locator('glass-lab[h="0.51"]'));
}

test("quarto: a website", async ({ page }) => {
  const folder = project("quarto");
  fromConda(folder, "quarto", "render", "note.md");
  await expectLiveNote(page, join(folder, "note.html"));
});

test("quarto: one file, with embed-resources", async ({ page }, info) => {
  const folder = project("quarto");
  fromConda(folder, "quarto", "render", "note.md", "--metadata", "embed-resources:true");
  cpSync(join(folder, "note.html"), info.outputPath("alone.html"));
  await expectLiveNote(page, info.outputPath("alone.html"));
});

test("mdbook: in its dark theme", async ({ page }, info) => {
  await page.emulateMedia({ colorScheme: "dark" });
  fromConda(project("mdbook"), "mdbook", "build");
  await expectLiveNote(page, info.outputPath("mdbook-site", "note.html"));
  await expect(page.locator("glass-lab .view.dark")).toHaveCount(2);
});

test("sphinx: with MyST Markdown", async ({ page }, info) => {
  run(
    installPython("sphinx", "tests/hosts/sphinx.txt"),
    "-m",
    "sphinx",
    "--quiet",
    "--fail-on-warning",
    project("sphinx"),
    info.outputPath("site"),
  );
  await expectLiveNote(page, info.outputPath("site", "note.html"));
});
