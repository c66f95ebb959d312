// The links, the iframe and the tag for one view.

import { formatLink, type State } from "#wasm";
import type { Attributes } from "../element/attributes.ts";

/** Every view fits any height, and its printed form needs about this much. */
const IFRAME_HEIGHT = "600";

const isServed = /^https?:$/.test(location.protocol);
const isLoopback = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(location.hostname);

/** Where others can find this app. A path on the reader's own disk, or a query, never goes into what they pass on. */
export const PAGE = isServed ? `${location.protocol}//${location.host}${location.pathname}` : "index.html";

export function pageNote(): string {
  if (!isServed) {
    return "This copy is not on the web, so the link works only here. The iframe and the tag expect index.html or glasslab.js beside your own page.";
  }
  return isLoopback
    ? `These point at ${location.host}, which only this computer can reach. For others, publish index.html and glasslab.js and share from there, or save the HTML file.`
    : "";
}

const escaped = (text: string) => text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export interface Snippets {
  /** The whole state of the app. */
  hash: string;
  link: string;
  slide: string;
  iframe: string;
  tag: string;
}

/** `attributes` spell out the view's defaults too, so that the snippets never depend on them. `shown` holds the
 * reader's choice of `figures`, `height` and `units`. */
export function snippets(state: State, attributes: Attributes, title: string, shown: Attributes): Snippets {
  const { view } = state;
  const { height = IFRAME_HEIGHT, ...unsized } = shown;
  const { theme } = state.display;
  const others = Object.entries(state.attributes).filter(([name]) => name !== view);
  const hash = formatLink({ ...state, attributes: Object.fromEntries([...others, [view, attributes]]) });
  const alone = (how: string) =>
    formatLink({
      view,
      display: { [how]: "", ...unsized, ...(theme && { theme }) },
      attributes: { [view]: attributes },
    });
  const spelt = Object.entries({ view, ...attributes, ...shown }).map(([name, value]) => `${name}="${escaped(value)}"`);
  const here = isServed ? PAGE : location.href.split("#")[0];
  return {
    hash,
    link: `${here}#${hash}`,
    slide: `${here}#${alone("present")}`,
    iframe: `<iframe src="${escaped(PAGE)}#${alone("embed")}" title="${escaped(title)}" width="100%" height="${height}" style="border: 0"></iframe>`,
    tag: `<script src="${escaped(PAGE.replace(/[^/]*$/, "glasslab.js"))}"></script>\n<glass-lab ${spelt.join(" ")}></glass-lab>`,
  };
}
