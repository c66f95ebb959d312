// One figure: a canvas that follows its width, with a cursor that reads values and, for a matrix, zoom.

import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import type { FigureText, Presentation, ReadingText, Zoom } from "#wasm";
import { announce } from "./attributes.ts";
import sharedStyle from "./common.css";
import style from "./figure.css";
import type { Painter } from "./painter.ts";
import { typeset } from "./text.ts";
import { type Fractions, panned, sitesAt, zoomChanges, zoomed } from "./zoom.ts";

export interface Figure {
  presentation: Presentation;
  index: number;
  text: FigureText;
  zoom: Zoom | undefined;
  isDark: boolean;
  hasTitle: boolean;
  /** The names of a matrix's sites, if it has any. */
  labels: unknown[];
  /** Present while strokes paint. */
  painter: Painter | undefined;
}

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
  static override properties = { figure: { attribute: false }, reading: { state: true } };

  declare figure: Figure;
  declare reading: ReadingText | undefined;

  #width = 0;
  #painted: unknown[] = [];
  #isStroking = false;
  #isPicking = false;
  #drag: { from: Fractions; zoom: Zoom } | undefined;
  readonly #sizeWatch = new ResizeObserver(([entry]) => {
    this.#width = Math.floor(entry?.contentRect.width ?? 0);
    // Painting changes the height, which an observer's own callback must not do.
    requestAnimationFrame(() => this.isConnected && this.#paint());
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.#sizeWatch.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#sizeWatch.disconnect();
  }

  get #canvas(): HTMLCanvasElement {
    return this.renderRoot.querySelector("canvas") as HTMLCanvasElement;
  }

  protected override updated(changed: PropertyValues): void {
    if (!changed.has("figure")) return;
    this.#width ||= this.clientWidth;
    this.#paint();
  }

  #paint(): void {
    const { presentation, index, isDark } = this.figure;
    const [canvas, width] = [this.#canvas, Math.max(this.#width, 200)];
    // Twice the resolution at least, for print and for slides that are scaled up.
    const density = Math.max(devicePixelRatio, 2);
    const height = Math.min(0.45 * width + 120, 0.95 * width, 460);
    const wanted = [presentation, width, isDark, density];
    if (this.#width === 0 || wanted.every((part, k) => part === this.#painted[k])) return;
    this.#painted = wanted;
    const size = {
      width: Math.round(width * density),
      height: Math.round(height * density),
    };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    presentation.paint(index, canvas.getContext("2d") as CanvasRenderingContext2D, width, height, density, isDark);
    if (this.reading) this.reading = presentation.read(index, this.reading.x, this.reading.y);
  }

  /** In the figure's own pixels, however the host has scaled it. */
  #pixel(event: MouseEvent): [number, number] {
    const box = this.#canvas.getBoundingClientRect();
    const scale = Math.max(this.#width, 200) / box.width;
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

  #stroke(fractions: Fractions, starts: boolean): void {
    const sites = this.figure.zoom && sitesAt(this.figure.zoom, fractions);
    if (sites) this.figure.painter?.paint(...sites, starts);
  }

  #press(event: PointerEvent): void {
    const { zoom, painter, text } = this.figure;
    this.#isPicking = text.draggable;
    if (text.draggable) this.#canvas.setPointerCapture(event.pointerId);
    this.#point(event);
    if (painter) {
      this.#isStroking = true;
      this.#canvas.setPointerCapture(event.pointerId);
      this.#stroke(this.#fractions(event), true);
      return;
    }
    if (!zoom || zoom.span === zoom.n) return;
    this.#drag = { from: this.#fractions(event), zoom };
    this.#canvas.setPointerCapture(event.pointerId);
  }

  #point(event: PointerEvent): void {
    if (this.#isStroking) this.#stroke(this.#fractions(event), false);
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
    this.#isStroking = false;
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

  #key(event: KeyboardEvent): void {
    const { presentation, index, zoom, painter } = this.figure;
    if (painter && event.key === "z" && (event.ctrlKey || event.metaKey)) painter.undo();
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && zoom && event.shiftKey)
      announce(this, zoomChanges(panned(zoom, [arrow[0] / 4, arrow[1] / 4], [0, 0])));
    else if (arrow) this.reading = presentation.step(index, this.reading?.x, this.reading?.y, ...arrow);
    else if (factor && zoom) this.#zoom(factor, CENTRE);
    else if (event.key === "Enter" && this.reading && painter)
      this.#stroke(this.#fractionsAt(this.reading.x, this.reading.y), true);
    else if (event.key === "Enter" && this.reading) this.#pick(this.reading.x, this.reading.y);
    else if (event.key === "Escape" && this.reading) this.reading = undefined;
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  protected override render(): TemplateResult {
    const { text, zoom, hasTitle, painter } = this.figure;
    return html`
      ${hasTitle ? html`<p class="title">${typeset(text.title)}</p>` : nothing}
      <div class="plot">
        <canvas
          role="img"
          tabindex="0"
          aria-label=${text.description}
          class=${painter ? "painting" : text.draggable ? "sliding" : zoom && zoom.span < zoom.n ? "movable" : ""}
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
        <div aria-live="polite">${this.reading ? this.#cursor(this.reading) : nothing}</div>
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
    const side = x < this.#width / 2 ? "right: 4px" : "left: 4px";
    const height = y < this.#canvas.clientHeight / 2 ? `top: ${y + 14}px` : `bottom: calc(100% - ${y - 14}px)`;
    // As properties, because a host's Content Security Policy may forbid style attributes.
    return html`
      <span class="cursor" .style=${`left: ${x}px; top: ${y}px`}></span>
      <div class="reading" .style=${`${side}; ${height}`}>${names}${lines.map((line) => html`<div>${typeset(line)}</div>`)}</div>
    `;
  }
}
