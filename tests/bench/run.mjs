// `npm run bench [-- agreement instances reading page corners views workers costs bandwidth "JOB N K" ...]`: the API beside
// NumPy, SciPy, JAX and dwave-samplers, in one run.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";

import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../www/tools/browser.mjs";
import { installPython } from "../../www/tools/install.mjs";
import { output } from "../../www/tools/shell.mjs";
import { checkAgreement } from "./agreement.mjs";
import { timeBandwidth } from "./bandwidth.mjs";
import { timeCorners } from "./corners.mjs";
import { printCosts, timeCosts } from "./costs.mjs";
import { compareOnInstances } from "./instances.mjs";
import { timeJob } from "./jobs.mjs";
import { timeLive } from "./live.mjs";
import { timePage } from "./page.mjs";
import { printReading, timeReading } from "./reading.mjs";
import { timeViews } from "./views.mjs";
import { printWorkers, timeWorkers } from "./workers.mjs";

const JOBS = [
  "amp-band 100000 32",
  "amp-dense 4000 0",
  "amp-sparse 100000 32",
  "solve-sparse 100000 32",
  "exact 20 19",
  "exact 1000 12",
  "monte-carlo 2000 16",
  // Sizes near those, to show that nothing is tuned to them.
  "amp-band 30011 100",
  "amp-band 300007 3",
  "amp-dense 5003 0",
  "amp-sparse 70001 40",
  "solve-sparse 150001 20",
  "exact 21 20",
  "exact 701 13",
  "monte-carlo 3001 12",
];

const python = installPython("peers", "tests/bench/requirements.txt");
const { createLab } = await import(pathToFileURL("dist/glasslab.mjs"));
const chosen = process.argv.slice(2);

async function idleBrowser() {
  const browser = await chromium.launch(launchOptions());
  await new Promise((resume) => setTimeout(resume, 2500));
  return browser;
}

const wants = (part) => chosen.length === 0 || chosen.includes(part);
if (wants("agreement")) await checkAgreement(await createLab(), python);
if (wants("page")) {
  const browser = await idleBrowser();
  await timePage(browser);
  await timeLive(browser);
  await browser.close();
}
if (wants("corners")) await timeCorners(createLab);
if (wants("views")) await timeViews(createLab);

/** Calls a function of one of these files in a new page, with the library and some arguments. */
async function inChromium(browser, file, name, ...args) {
  const page = await browser.newPage();
  // A new page keeps the browser's other processes busy for a while, on the same core.
  await page.waitForTimeout(2500);
  const inPage = async ([library, timer, name, ...args]) => {
    const load = (source) => import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    return (await load(timer))[name]((await load(library)).createLab, ...args);
  };
  const sources = ["dist/glasslab.mjs", `tests/bench/${file}.mjs`].map((path) => readFileSync(path, "utf8"));
  const times = await page.evaluate(inPage, [...sources, name, ...args]);
  await page.close();
  return times;
}

if (wants("workers")) {
  const browser = await idleBrowser();
  printWorkers(await timeWorkers(createLab), await inChromium(browser, "workers", "timeWorkers"));
  await browser.close();
}

// Child processes inherit this, so the peers and the browser get the same single core.
const isPinned = output("taskset", "--all-tasks", "--cpu-list", "--pid", "0", String(process.pid)) !== undefined;
const browser = await idleBrowser();

const peer = (...args) => JSON.parse(execFileSync(python, ["tests/bench/peers.py", ...args], { encoding: "utf8" }));

console.log(`\n${cpus()[0].model}, ${isPinned ? "pinned to one core" : "one worker, not pinned"}`);
console.log(`Node ${process.versions.node}, Chromium ${browser.version()}. Times in ms; first calls in brackets.`);

const jobs = chosen.length > 0 ? chosen.filter((line) => line.includes(" ")) : JOBS;
if (jobs.length > 0)
  console.log("\n| Job | Fastest peer | Node | Ratio | Chromium | Ratio |\n|---|---|---|---|---|---|");
for (const line of jobs) {
  const [job, n, k] = line.split(" ");
  const fastest = Math.min(...Object.values(peer(job, n, k)));
  const cells = ({ first, best }) => `${best.toFixed(1)} (${first.toFixed(0)}) | ${(fastest / best).toFixed(2)}`;
  const inNode = await timeJob(createLab, job, Number(n), Number(k));
  const inBrowser = await inChromium(browser, "jobs", "timeJob", job, Number(n), Number(k));
  console.log(`| \`${line}\` | ${fastest} | ${cells(inNode)} | ${cells(inBrowser)} |`);
}

if (wants("instances")) await compareOnInstances(createLab, python);

// These leave gigabytes to collect, so they come last.
if (wants("reading")) printReading(await timeReading(createLab), await inChromium(browser, "reading", "timeReading"));
if (wants("costs")) printCosts(await timeCosts(createLab), await inChromium(browser, "costs", "timeCosts"));
if (wants("bandwidth")) await timeBandwidth(createLab, (bytes) => peer("stream", bytes, "0").tuned);
await browser.close();
