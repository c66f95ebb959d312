import { GlassControls } from "./controls.ts";
import { GlassFigure } from "./figure.ts";
import { GlassFigures } from "./figures.ts";
import { GlassLab } from "./lab.ts";

/** Each comes before those that use it. */
export const ELEMENTS: Record<string, CustomElementConstructor> = {
  "glass-controls": GlassControls,
  "glass-figure": GlassFigure,
  "glass-figures": GlassFigures,
  "glass-lab": GlassLab,
};
