// The app as one HTML file that carries its state inside.

const STATE = 'meta[name="glasslab-state"]';
let pristine: HTMLElement;

/** Call before anything changes the page. */
export function keepPristinePage(): void {
  pristine = document.documentElement.cloneNode(true) as HTMLElement;
}

/** The state that this file was saved with, if any. */
export function savedLink(): string {
  return document.querySelector<HTMLMetaElement>(STATE)?.content ?? "";
}

export function savedPage(link: string): string {
  pristine.querySelector(STATE)?.setAttribute("content", link);
  return `<!doctype html>\n${pristine.outerHTML}`;
}
