// Finds the Chromium that tests and the benchmark drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { fail } from "./shell.mjs";

/** The first of these programs that is on the PATH.
 * @param {string[]} names */
export function onPath(...names) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

export function launchOptions() {
  const usual = [
    onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable") ?? "",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    chromium.executablePath(),
  ];
  const executablePath = (process.env.CHROMIUM ? [process.env.CHROMIUM] : usual).find(existsSync);
  if (!executablePath) {
    fail(
      "no browser was found. Install Chromium or Chrome (on Debian: apt-get install chromium), or set CHROMIUM to its path.",
    );
  }
  return { executablePath, args: ["--disable-quic"] };
}
