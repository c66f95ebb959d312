// The example note in real hosts. Screenshots go to test-results/hosts.

import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { installPython } from "../../www/tools/install.mjs";
import { run, TOOLS } from "../../www/tools/shell.mjs";
import { expectFigure, type } from "../browser/support.mjs";

/** A folder with the host's example, the note and one file of dist/. */
function project(host, file = "glasslab.js") {
  const folder = test.info().outputPath(host);
  cpSync(`examples/${host}`, folder, { recursive: true });
  cpSync("examples/note.md", join(folder, "note.md"));
  cpSync(`dist/${file}`, join(folder, file));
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

test("jupyter: the widget in JupyterLab, both ways", async ({ page }, info) => {
  const python = installPython("jupyter", "tests/hosts/jupyter.txt");
  const settings = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--LabApp.news_url=",
    "--LabApp.extension_manager=readonly",
  ];
  const quiet = "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate";
  const own = Object.fromEntries(
    ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"].map((name) => [name, info.outputPath(name)]),
  );
  const env = { ...process.env, ...own, PATH: `${dirname(python)}:${process.env.PATH}` };
  const server = spawn(python, ["-m", "jupyterlab", ...settings, quiet], {
    cwd: project("jupyter", "widget.mjs"),
    env,
  });
  try {
    const address = await new Promise((resolve, reject) => {
      server.stderr.on("data", (text) => String(text).replace(/http:\/\/127\.0\.0\.1:\d+\/lab\?token=\w+/, resolve));
      server.on("exit", () => reject(new Error("JupyterLab did not start")));
    });
    await page.goto(address.replace("/lab?", "/lab/tree/note.ipynb?"));
    await expect(page.getByText(/\| Idle/)).toBeVisible();
    const runCell = (k) => page.locator(".jp-Notebook .cm-content").nth(k).press("Control+Enter");
    await runCell(0);
    const element = page.locator("glass-lab");
    await expectFigure(element);
    await element.locator("#t").selectText();
    await page.keyboard.type("1.5\n");
    await expect(element).toHaveAttribute("t", "1.5");
    await runCell(1);
    await expect(page.getByText("t is 1.5")).toBeVisible();
    await expect(element).toContainText("unstable");
    await type(element, "h", "0.5");
    await expectFigure(element);
  } finally {
    server.kill();
  }
});
