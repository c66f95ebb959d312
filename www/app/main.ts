// The app: `dist/index.html`.

import { defineElements } from "../element/define.ts";
import { loadWasm } from "../engine/wasm.ts";
import { App } from "./app.ts";
import { openSavedPage } from "./saved-page.ts";

openSavedPage();
// The link is applied before the elements exist, so that they never start on the wrong model.
loadWasm()
  .then(
    () => new App(),
    () => {
      // Each view says why the core cannot start.
      document.querySelector(".chapter")?.removeAttribute("hidden");
    },
  )
  .finally(defineElements);
