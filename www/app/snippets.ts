// The link, the iframe and the tag for one view.

import { formatLink, type State } from "#wasm";
import type { Attributes } from "../element/attributes.ts";

const isPublished = /^https?:$/.test(location.protocol);

/** Where others can find this app. A path on the reader's own disk, or a query, never goes into what they pass on. */
export const PAGE = isPublished ? `${location.protocol}//${location.host}${location.pathname}` : "index.html";
export const PAGE_NOTE = isPublished
  ? ""
  : "This copy is not on the web, so the link works only here. The iframe and the tag expect index.html or glasslab.js beside your own page.";

const escaped = (text: string) => text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export interface Snippets {
  /** The whole state of the app. */
  hash: string;
  link: string;
  iframe: string;
  tag: string;
}

/** `attributes` spell out the view's defaults too, so that the snippets never depend on them. */
export function snippets(state: State, attributes: Attributes, title: string, height: number): Snippets {
  const { view } = state;
  const others = Object.entries(state.attributes).filter(([name]) => name !== view);
  const hash = formatLink({ ...state, attributes: Object.fromEntries([...others, [view, attributes]]) });
  const alone = formatLink({ ...state, display: { ...state.display, embed: "" }, attributes: { [view]: attributes } });
  const spelt = Object.entries({ view, ...attributes }).map(([name, value]) => `${name}="${escaped(value)}"`);
  return {
    hash,
    link: `${isPublished ? PAGE : location.href.split("#")[0]}#${hash}`,
    iframe: `<iframe src="${escaped(PAGE)}#${alone}" title="${escaped(title)}" width="100%" height="${height}" style="border: 0"></iframe>`,
    tag: `<script src="${escaped(PAGE.replace(/[^/]*$/, "glasslab.js"))}"></script>\n<glass-lab ${spelt.join(" ")}></glass-lab>`,
  };
}
