/** Defines <glass-lab>, unless another copy of glasslab has. Nothing more happens until one is used. */
export async function defineElements(): Promise<void> {
  // A server may import a bundle. It has no elements, and their classes cannot even be declared there.
  if (typeof customElements === "undefined") return;
  const { ELEMENTS } = await import("./elements.ts");
  if (customElements.get("glass-lab")) return;
  for (const [name, element] of Object.entries(ELEMENTS)) customElements.define(name, element);
}
