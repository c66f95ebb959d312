// The wheel, installed outside the checkout.

import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { createLab } from "../../dist/glasslab.mjs";
import { installPython } from "../../www/tools/install.mjs";
import { wheel } from "../../www/tools/wheel.mjs";
import { expectFigure } from "../browser/support.mjs";

let folder;
let python;
let env;

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "glasslab-"));
  python = installPython("jupyter", "tests/hosts/jupyter.txt");
  const own = (name) => [name, join(folder, name)];
  const folders = Object.fromEntries(["PYTHONPATH", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"].map(own));
  env = { ...process.env, ...folders, PATH: `${dirname(python)}:${process.env.PATH}` };
  execFileSync(python, ["-m", "pip", "install", "--quiet", "--no-deps", "--target", env.PYTHONPATH, wheel()]);
  cpSync("examples/jupyter/note.ipynb", join(folder, "note.ipynb"));
});
test.afterAll(() => rmSync(folder, { recursive: true }));

test("jupyter: Python's own values are taken or refused by name", () => {
  cpSync("tests/hosts/test_values.py", join(folder, "test_values.py"));
  execFileSync(python, ["-m", "unittest", "--quiet", "test_values"], { cwd: folder, env, stdio: "inherit" });
});

test("jupyter: the example runs in JupyterLab, and returns its numbers", async ({ page }) => {
  const settings = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--LabApp.news_url=",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const server = spawn(python, ["-m", "jupyterlab", ...settings], { cwd: folder, env });
  try {
    const address = await new Promise((resolve, reject) => {
      server.stderr.on("data", (text) => String(text).replace(/http:\/\/127\.0\.0\.1:\d+\/lab\?token=\w+/, resolve));
      server.on("exit", () => reject(new Error("JupyterLab did not start")));
    });
    page.setDefaultTimeout(60_000);
    await page.setViewportSize({ width: 1200, height: 2000 });
    await page.goto(address.replace("/lab?", "/lab/tree/note.ipynb?"));
    await expect(page.getByText(/\| Idle/)).toBeVisible();
    await page.getByRole("menuitem", { name: "Run", exact: true }).click();
    await page.getByText("Run All Cells", { exact: true }).click();

    // Corollary 3, and log 2 + t/4.
    await expect(page.getByText("At t = 0.6, F = 0.954910 is proven.")).toBeVisible();
    await expect(page.getByText("With no field, F = 0.843147 is proven.")).toBeVisible();
    const lab = await createLab();
    const model = { profile: { kind: "band", n: 300, halfWidth: 4 }, t: 0.6, h: 0.5 };
    const gapsAt = async (h) =>
      (await lab.sweep({ ...model, h }, { vary: "t", values: [0.25, 0.5, 0.75, 1], measure: "gap" })).y;
    const table = page.locator("table.dataframe");
    for (const gap of await gapsAt(0.5)) await expect(table).toContainText(gap.toFixed(6));

    // A control changes what Python reads, and the matrix stays.
    const element = page.locator('glass-lab[view="sweep"]');
    await element.locator("summary").click();
    await element.locator("input#h").selectText();
    await page.keyboard.type("1\n");
    await expectFigure(page.locator('glass-lab[view="sweep"][h="1"]'));
    await page.locator(".jp-Notebook .cm-content").nth(3).press("Control+Enter");
    for (const gap of await gapsAt(1)) await expect(table).toContainText(gap.toFixed(6));
    lab.close();
  } finally {
    server.kill();
  }
});
