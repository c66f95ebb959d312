// Times the view `spins` as it plays a lattice of 256 x 256, on all cores.

import { pathToFileURL } from "node:url";

const LINK = "#view=spins&side=256&speed=60&embed";

/** Runs in the page. */
async function watch(seconds) {
  let pictures = 0;
  let longestTask = 0;
  const count = () => pictures++;
  const tasks = new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
  });
  tasks.observe({ type: "longtask" });
  addEventListener("glass-update", count);
  await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  removeEventListener("glass-update", count);
  tasks.disconnect();
  return { rate: pictures / seconds, longestTask };
}

export async function timeLive(browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(pathToFileURL("dist/index.html").href + LINK);
  await page.locator('glass-lab[state="done"]').waitFor();
  const { rate, longestTask } = await page.evaluate(watch, 10);
  const stall = longestTask > 0 ? `the longest task ${longestTask.toFixed(0)} ms` : "no task over 50 ms";
  console.log(`\nA live lattice of 256 x 256: ${rate.toFixed(0)} pictures a second, and ${stall}.`);
  await page.close();
}
