// The colours of the page around an element.

export interface Surroundings {
  isDark: boolean;
  /** What lies behind the element. A pinned figure needs it, to hide what scrolls beneath. */
  paper: string;
}

function rgba(colour: string): number[] {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return [];
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  return [...pixel.getImageData(0, 0, 1, 1).data];
}

const parentOf = (element: Element) => element.parentElement ?? (element.getRootNode() as ShadowRoot).host;

export function surroundingsOf(element: Element): Surroundings {
  // Hosts switch themes in many ways, but all of them change the colour of their text.
  const [red = 0, green = 0, blue = 0] = rgba(getComputedStyle(element).color);
  const isDark = 0.3 * red + 0.6 * green + 0.1 * blue > 140;
  for (let around: Element | undefined = element; around; around = parentOf(around)) {
    const paper = getComputedStyle(around).backgroundColor;
    if (paper !== "rgba(0, 0, 0, 0)" && rgba(paper)[3] === 255) return { isDark, paper };
  }
  return { isDark, paper: "Canvas" };
}
