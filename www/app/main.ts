// The app: `dist/index.html`.

import "../element/index.ts";
import { startLabChapter } from "./lab-chapter.ts";

document.getElementById("theme")?.addEventListener("click", () => {
  const root = document.documentElement;
  const wasDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = wasDark ? "light" : "dark";
});

void startLabChapter(document.getElementById("lab") as HTMLElement);
