// `dist/glasslab.js`: defines <glass-lab>. It does nothing more until one is used, and may be loaded twice.

import { GlassControls } from "./controls.ts";
import { GlassFigure } from "./figure.ts";
import { GlassLab } from "./lab.ts";

if (!customElements.get("glass-lab")) {
  customElements.define("glass-controls", GlassControls);
  customElements.define("glass-figure", GlassFigure);
  customElements.define("glass-lab", GlassLab);
}
