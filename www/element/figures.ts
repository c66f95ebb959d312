// The figures of a view, in whatever box they are given: side by side where they fit, and otherwise under tabs.

import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { arranged, onPaper } from "./arrangement.ts";
import sharedStyle from "./common.css";
import type { Figure } from "./figure.ts";
import style from "./figures.css";
import { plainText } from "./text.ts";

/** The size of text that a figure's own units assume. */
const UNIT_TEXT = 13;

export class GlassFigures extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];
  static override properties = {
    figures: { attribute: false },
    expected: { attribute: false },
    isPrinting: { attribute: false },
    front: { state: true },
    box: { state: true },
  };

  declare figures: Figure[];
  /** How many empty frames stand in until there are figures. */
  declare expected: number;
  declare isPrinting: boolean;
  /** The index of the figure whose tab is chosen. */
  declare front: number | undefined;
  /** Its width and height in the figures' units, and the CSS pixels to each unit. */
  declare box: { across: number; down: number; scale: number } | undefined;

  // Painting inside an observer's own callback would make the browser warn of a loop.
  readonly #sizeWatch = new ResizeObserver(() => requestAnimationFrame(() => this.#measure()));

  override connectedCallback(): void {
    super.connectedCallback();
    this.#sizeWatch.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#sizeWatch.disconnect();
  }

  /** Brings one of these figures forward, unless the one in front is among them. */
  showOneOf(indices: number[]): void {
    const offered = this.figures.map((figure) => figure.index).filter((index) => indices.includes(index));
    if (offered.length > 0 && !offered.includes(this.#front)) this.front = offered[0];
  }

  get #front(): number {
    return (this.figures.find((figure) => figure.index === this.front) ?? this.figures[0])?.index ?? 0;
  }

  #measure(): void {
    if (this.isPrinting || this.clientWidth === 0) return;
    const scale = Number.parseFloat(getComputedStyle(this).fontSize) / UNIT_TEXT;
    this.box = { across: this.clientWidth / scale, down: this.clientHeight / scale, scale };
  }

  protected override willUpdate(changed: PropertyValues): void {
    // Measuring forces a layout. A hidden view never gets a box, and would do so at each move of a slider.
    const needsBox = !this.box && (!this.hasUpdated || this.figures.length > 0);
    if (needsBox || changed.has("isPrinting")) this.#measure();
  }

  protected override render(): unknown {
    const count = this.figures.length || this.expected;
    const layout = this.isPrinting ? onPaper(count) : this.box && arranged(count, this.box.across, this.box.down);
    if (!layout) return nothing;
    const { columns, width, height, hasTabs } = layout;
    const scale = this.isPrinting ? 1 : (this.box?.scale ?? 1);
    const cell = (figure: Figure) => {
      const isHidden = hasTabs && figure.index !== this.#front;
      return html`<glass-figure .figure=${figure} .size=${isHidden ? undefined : { width, height, scale }} ?hidden=${isHidden}></glass-figure>`;
    };
    const frames = Array.from({ length: hasTabs ? 1 : count }, () => html`<div class="frame"></div>`);
    // As a property, because a host's Content Security Policy may forbid style attributes.
    const sizes = `--columns: ${columns}; --width: ${width * scale}px; --shape: ${width} / ${height}`;
    return html`
      ${hasTabs ? html`<div class="tabs" role="group" aria-label="Figures">${this.figures.map(this.#tab, this)}</div>` : nothing}
      <div class="grid" .style=${sizes}>${this.figures.length > 0 ? this.figures.map(cell) : frames}</div>
    `;
  }

  #tab({ index, text }: Figure, position: number): TemplateResult {
    const title = plainText(text.title);
    const choose = () => {
      this.front = index;
    };
    return html`<button title=${title} aria-label="Figure ${position + 1}: ${title}" aria-pressed=${index === this.#front} @click=${choose}>${position + 1}</button>`;
  }
}
