/** Defines <glass-lab>, unless another copy of glasslab has. Nothing more happens until one is used. */
export async function defineElements(): Promise<void> {
  // A server may import a bundle. It has no elements, and their classes cannot even be declared there.
  if (typeof customElements === "undefined") return;
  const { ELEMENTS } = await import("./elements.ts");
  if (customElements.get("glass-lab")) return;
  // If these were inherited, each move of a slider would restyle all that lies inside a fading figure.
  for (const name of ["--glass-fade-opacity", "--glass-fade-filter"]) CSS.registerProperty?.({ name, inherits: false });
  for (const [name, element] of Object.entries(ELEMENTS)) customElements.define(name, element);
}
