import { GlassControls } from "./controls.ts";
import { GlassFigure } from "./figure.ts";
import { GlassLab } from "./lab.ts";

/** Defines <glass-lab>, unless another copy of glasslab has. Nothing more happens until one is used. */
export function defineElements(): void {
  if (customElements.get("glass-lab")) return;
  customElements.define("glass-controls", GlassControls);
  customElements.define("glass-figure", GlassFigure);
  customElements.define("glass-lab", GlassLab);
}
