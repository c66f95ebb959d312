// The app: `dist/index.html`.

import { defineElements } from "../element/define.ts";
import { loadWasm } from "../engine/wasm.ts";
import { App } from "./app.ts";
import { openSavedPage } from "./saved-page.ts";

async function start(): Promise<void> {
  openSavedPage();
  // Until the link is applied, every chapter is hidden, so no element starts on the wrong model.
  await defineElements();
  try {
    await loadWasm();
  } catch {
    // Each view says why the core cannot start.
    document.querySelector("#lab")?.removeAttribute("hidden");
    return;
  }
  new App();
}

void start();
