// One figure: a canvas with a cursor that reads values and, for a matrix, zoom.

import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import type { FigureText, Presentation, ReadingText, Zoom } from "#wasm";
import { announce } from "./attributes.ts";
import sharedStyle from "./common.css";
import style from "./figure.css";
import type { Painter } from "./painter.ts";
import { plainText, typeset } from "./text.ts";
import { type Fractions, panned, sitesAlong, sitesAt, zoomChanges, zoomed } from "./zoom.ts";

export interface Figure {
  presentation: Presentation;
  index: number;
  text: FigureText;
  zoom: Zoom | undefined;
  isDark: boolean;
  /** Whether it belongs to earlier settings. */
  isOld: boolean;
  /** The names of a matrix's sites, if it has any. */
  labels: unknown[];
  /** Present while strokes paint. */
  painter: Painter | undefined;
}

/** A canvas's width and height in the figure's own units, and the CSS pixels to each. */
export interface Size {
  width: number;
  height: number;
  scale: number;
}

/** The core lays nothing out smaller than this. A smaller canvas shows it scaled down. */
const SMALLEST = { width: 200, height: 160 };

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { "+": 0.5, "=": 0.5, "-": 2 };
const CENTRE: Fractions = [0.5, 0.5];

export class GlassFigure extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];
  static override properties = { figure: { attribute: false }, size: { attribute: false }, reading: { state: true } };

  declare figure: Figure;
  /** Absent while the figure is hidden. */
  declare size: Size | undefined;
  declare reading: ReadingText | undefined;

  /** What is on the canvas, and its size in the figure's units. */
  #painted: unknown[] = [];
  #width = 1;
  #height = 1;
  /** Where the stroke under way has reached. */
  #strokeEnd: Fractions | undefined;
  #isPicking = false;
  #drag: { from: Fractions; zoom: Zoom } | undefined;

  get #canvas(): HTMLCanvasElement {
    return this.renderRoot.querySelector("canvas") as HTMLCanvasElement;
  }

  protected override updated(changed: PropertyValues): void {
    if (this.size && (changed.has("figure") || changed.has("size"))) this.#paint(this.size);
  }

  #paint({ width, height, scale }: Size): void {
    const { presentation, index, isDark } = this.figure;
    const enlargement = Math.max(1, SMALLEST.width / width, SMALLEST.height / height);
    this.#width = width * enlargement;
    this.#height = height * enlargement;
    // Twice the resolution at least, for print and for slides that are scaled up.
    const density = Math.max(scale * devicePixelRatio, 2);
    const wanted = [presentation, width, height, isDark, density];
    if (wanted.every((part, k) => part === this.#painted[k])) return;
    this.#painted = wanted;
    const canvas = this.#canvas;
    const pixels = { width: Math.round(this.#width * density), height: Math.round(this.#height * density) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    presentation.paint(index, context, this.#width, this.#height, density, isDark);
    if (this.reading) this.reading = presentation.read(index, this.reading.x, this.reading.y);
  }

  /** In the figure's own pixels, however the host has scaled it. */
  #pixel(event: MouseEvent): [number, number] {
    const box = this.#canvas.getBoundingClientRect();
    const scale = this.#width / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  #fractions(event: MouseEvent): Fractions {
    return this.#fractionsAt(...this.#pixel(event));
  }

  #fractionsAt(x: number, y: number): Fractions {
    const [left = 0, top = 0, width = 1, height = 1] = this.figure.presentation.frame(this.figure.index) ?? [];
    return [(x - left) / width, (y - top) / height];
  }

  #zoom(factor: number, about: Fractions): void {
    if (this.figure.zoom) announce(this, zoomChanges(zoomed(this.figure.zoom, factor, about)));
  }

  /** Paints the whole line from the last point, since a quick hand leaves gaps between events. */
  #stroke(to: Fractions): void {
    const { zoom, painter } = this.figure;
    if (zoom) painter?.paint(sitesAlong(zoom, this.#strokeEnd ?? to, to), !this.#strokeEnd);
    this.#strokeEnd = to;
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const { zoom, painter, text } = this.figure;
    this.#isPicking = text.draggable;
    if (text.draggable) this.#canvas.setPointerCapture(event.pointerId);
    this.#point(event);
    if (painter) {
      this.#canvas.setPointerCapture(event.pointerId);
      this.#stroke(this.#fractions(event));
      return;
    }
    if (!zoom || zoom.span === zoom.n) return;
    this.#drag = { from: this.#fractions(event), zoom };
    this.#canvas.setPointerCapture(event.pointerId);
  }

  #point(event: PointerEvent): void {
    if (this.#strokeEnd) this.#stroke(this.#fractions(event));
    if (this.#isPicking) this.#pick(...this.#pixel(event));
    if (this.#drag) announce(this, zoomChanges(panned(this.#drag.zoom, this.#drag.from, this.#fractions(event))));
    this.reading =
      this.#drag || this.#isPicking
        ? undefined
        : this.figure.presentation.read(this.figure.index, ...this.#pixel(event));
  }

  #pick(x: number, y: number): void {
    const changes = this.figure.presentation.pick(this.figure.index, x, y);
    if (changes) announce(this, changes);
  }

  #release(): void {
    this.#isPicking = false;
    this.#strokeEnd = undefined;
    this.#drag = undefined;
  }

  #leave(event: Event): void {
    // A finger leaves as it lifts, but its reading should stay.
    if ((event as PointerEvent).pointerType !== "touch") this.reading = undefined;
  }

  #wheel(event: WheelEvent): void {
    // A plain wheel scrolls the page. A pinch arrives as a wheel with Ctrl.
    if (!this.figure.zoom || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    this.#zoom(event.deltaY < 0 ? 0.8 : 1.25, this.#fractions(event));
  }

  /** What a click would do at the keyboard's cursor. */
  #choose({ x, y }: ReadingText): void {
    if (this.figure.painter) this.#stroke(this.#fractionsAt(x, y));
    else this.#pick(x, y);
    this.#release();
  }

  #key(event: KeyboardEvent): void {
    const { presentation, index, zoom, painter } = this.figure;
    const arrow = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    const isCommand = event.ctrlKey || event.metaKey;
    if (painter && isCommand && event.key === "z") painter.undo();
    else if (isCommand || event.altKey) return;
    else if (arrow && zoom && event.shiftKey)
      announce(this, zoomChanges(panned(zoom, [arrow[0] / 4, arrow[1] / 4], [0, 0])));
    else if (arrow) this.reading = presentation.step(index, this.reading?.x, this.reading?.y, ...arrow);
    else if (factor && zoom) this.#zoom(factor, CENTRE);
    else if (event.key === "Enter" && this.reading) this.#choose(this.reading);
    else if (event.key === "Escape" && this.reading) this.reading = undefined;
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  protected override render(): TemplateResult {
    const { text, zoom, painter } = this.figure;
    return html`
      <p class="title" title=${plainText(text.title)}>${typeset(text.title)}</p>
      <div class="plot">
        <canvas
          role="img"
          tabindex="0"
          aria-label=${text.description}
          class=${painter ? "painting" : text.draggable ? "sliding" : zoom && zoom.span < zoom.n ? "movable" : text.clickable ? "clickable" : ""}
          @pointerdown=${this.#press}
          @pointermove=${this.#point}
          @lostpointercapture=${this.#release}
          @pointerleave=${this.#leave}
          @blur=${this.#leave}
          @click=${(event: MouseEvent) => this.#pick(...this.#pixel(event))}
          @dblclick=${(event: MouseEvent) => painter || this.#zoom(0.25, this.#fractions(event))}
          @wheel=${{ handleEvent: (event: WheelEvent) => this.#wheel(event), passive: !zoom }}
          @keydown=${this.#key}
        ></canvas>
        ${zoom ? this.#zoomButtons(zoom) : nothing}
        <div aria-live="polite">${this.reading && !this.figure.isOld ? this.#cursor(this.reading) : nothing}</div>
      </div>
    `;
  }

  #zoomButtons({ n, span }: Zoom): TemplateResult {
    const hint = "Or double-click, pinch or Ctrl+scroll; drag to move";
    return html`
      <div class="zoom">
        <button aria-label="Zoom in" title="Zoom in. ${hint}" ?disabled=${span <= 2} @click=${() => this.#zoom(0.5, CENTRE)}>+</button>
        <button aria-label="Zoom out" title="Zoom out" ?disabled=${span === n} @click=${() => this.#zoom(2, CENTRE)}>−</button>
        <button title="Show the whole matrix" ?disabled=${span === n} @click=${() => this.#zoom(n, CENTRE)}>all</button>
      </div>
    `;
  }

  #cursor({ x, y, lines }: ReadingText): TemplateResult {
    const { zoom, labels } = this.figure;
    // With more sites in sight than this, a cell holds several.
    const sites =
      (zoom && zoom.span <= 256 && labels.length === zoom.n && sitesAt(zoom, this.#fractionsAt(x, y))) || [];
    const names =
      sites.length > 0
        ? html`<div class="names">${sites.map((site) => String(labels[site])).join(" — ")}</div>`
        : nothing;
    const left = (100 * x) / this.#width;
    const top = (100 * y) / this.#height;
    const side = left < 50 ? "right: 4px" : "left: 4px";
    const height = top < 50 ? `top: calc(${top}% + 1em)` : `bottom: calc(${100 - top}% + 1em)`;
    // As properties, because a host's Content Security Policy may forbid style attributes.
    return html`
      <span class="cursor" .style=${`left: ${left}%; top: ${top}%`}></span>
      <div class="reading" .style=${`${side}; ${height}`}>${names}${lines.map((line) => html`<div>${typeset(line)}</div>`)}</div>
    `;
  }
}
