// <glass-lab>: one view, with its figures, numbers, notes and controls.

import { html, LitElement, type TemplateResult, unsafeCSS } from "lit";
import { about, type OfferText, type Presentation, type ReportText, type Value } from "#wasm";
import { isRefusal } from "../engine/refusal.ts";
import { loadWasm } from "../engine/wasm.ts";
import type { Refusal } from "../types.ts";
import { type Attributes, applyChanges, type Changes, DISPLAY, isParameter, parametersOf } from "./attributes.ts";
import sharedStyle from "./common.css";
import type { Panel } from "./controls.ts";
import { checkDisplay, chosenControls, chosenFigures, heightOf } from "./display.ts";
import type { GlassFigures } from "./figures.ts";
import { attributesOf, fileEvents, fileOf, type Stored } from "./files.ts";
import { offerHints } from "./hints.ts";
import style from "./lab.css";
import { holdScroll, layout } from "./layout.ts";
import { Live } from "./live.ts";
import { messageOf } from "./notices.ts";
import { Painter } from "./painter.ts";
import { Printing } from "./printing.ts";
import { type Picture, Session } from "./session.ts";
import { type Surroundings, surroundingsOf } from "./surroundings.ts";
import { withoutStaleZoom } from "./zoom.ts";

const STATES = { due: "running", running: "running", held: "held", stopped: "error", failed: "error", done: "done" };

export class GlassLab extends LitElement {
  static override styles = [unsafeCSS(sharedStyle), unsafeCSS(style)];

  /** Set by a page that holds other views, and can show one that this view offers. */
  openView: ((offer: OfferText) => void) | undefined;
  /** Which figures the reader's last change altered, once its work is done. */
  alteredFigures: number[] | undefined;

  readonly #session = new Session({ onChange: (isNews) => this.#onChange(isNews) });
  readonly #painter = new Painter(this, (changes) => this.#adjust(changes));
  readonly #live = new Live({
    onChange: () => this.#redraw("glass-update"),
    onError: (error) => this.#session.fail(error),
    outcomeOf: (key) => this.#session.outcomeOf(key),
  });
  readonly #printing = new Printing(this);
  #panel: Panel | undefined;
  #surroundings: Surroundings = { isDark: false, paper: "Canvas" };
  #isInSight = false;
  #hasBox = false;
  /** The parameters that the reader last set by hand, and the figures that were there before. */
  #byHand: { parameters: string; digests: string[] } | undefined;

  readonly #attributeWatch = new MutationObserver((records) => {
    const names = records.map((record) => record.attributeName ?? "");
    // A window that is resized sets a new height many times, which must not disturb the work.
    const isNewHeight = (name: string) =>
      name === "height" && heightOf(this.getAttribute(name)) && this.refusal?.field !== name;
    const matters = (name: string) =>
      isParameter(name) || name === "view" || (DISPLAY.includes(name) && !isNewHeight(name));
    if (names.some(matters)) this.#session.outdate();
    if (names.includes("height")) this.requestUpdate();
    if (names.some((name) => name !== "state")) void this.#refresh();
  });

  readonly #sightWatch = new IntersectionObserver(
    (entries) => {
      this.#isInSight = entries.at(-1)?.isIntersecting ?? false;
      this.#readSurroundings();
      void this.#refresh();
    },
    { rootMargin: "200px" },
  );

  readonly #boxWatch = new ResizeObserver(([entry]) => {
    this.#hasBox = (entry?.contentRect.width ?? 0) > 0;
    void this.#refresh();
  });

  /** A matrix that was missing may have arrived. */
  readonly #onFile = () => {
    if (this.error === "" || !this.hasAttribute("file")) return;
    this.#session.outdate();
    void this.#refresh();
  };

  /** The report on show, unless it belongs to earlier settings. It is freed when the next one arrives. */
  get presentation(): Presentation | undefined {
    return this.#session.isOld ? undefined : this.#session.picture?.presentation;
  }

  /** The numbers behind the picture, as `lab.run` gives them. There are none from earlier settings. */
  get values(): Record<string, Value> {
    return this.presentation?.values() ?? {};
  }

  /** The numbers of a live view's latest frame. Its `values` are those of its run of fixed length. */
  get liveValues(): Record<string, Value> | undefined {
    return this.#live.picture?.presentation.values();
  }

  /** The text of the picture, which `isOld` may disown. */
  get report(): ReportText | undefined {
    return this.#session.picture?.text;
  }

  get isOld(): boolean {
    return this.#session.isOld;
  }

  /** Why there is no picture for these settings, if there cannot be one. */
  get error(): string {
    const { phase } = this.#session;
    return phase.name === "failed" ? messageOf(phase.error) : "";
  }

  /** The same, if a parameter is at fault. */
  get refusal(): Refusal | undefined {
    const { phase } = this.#session;
    return phase.name === "failed" && isRefusal(phase.error) ? phase.error : undefined;
  }

  get #view(): string {
    return this.getAttribute("view") ?? "amp";
  }

  get #isLive(): boolean {
    return VIEW_FACTS[this.#view]?.isLive ?? false;
  }

  /** What is drawn. Paper gets a live view's run of fixed length. */
  get #picture(): Picture | undefined {
    return (this.#isLive && !this.#printing.isOn && this.#live.picture) || this.#session.picture;
  }

  /** The attributes that name a matrix. Another copy of glasslab asks here, since a large one stays with this copy. */
  static async attributesOf(matrix: Stored, name: string): Promise<Attributes> {
    await loadWasm();
    return attributesOf(matrix, name);
  }

  /** Changes attributes for the reader, so that even a large job starts. */
  setByHand(changes: Changes): void {
    const digests = this.#byHand?.digests ?? this.report?.figures.map((figure) => figure.digest) ?? [];
    applyChanges(this, withoutStaleZoom(changes));
    this.#byHand = { parameters: JSON.stringify(parametersOf(this)), digests };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#attributeWatch.observe(this, { attributes: true });
    this.#sightWatch.observe(this);
    this.#boxWatch.observe(this);
    fileEvents.addEventListener("arrive", this.#onFile);
    this.#session.outdate();
    void this.#refresh();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const watch of [this.#attributeWatch, this.#sightWatch, this.#boxWatch]) watch.disconnect();
    fileEvents.removeEventListener("arrive", this.#onFile);
    this.#isInSight = false;
    this.#hasBox = false;
    this.#session.dispose();
    this.#live.dispose();
  }

  protected override firstUpdated(): void {
    offerHints(this.renderRoot as ShadowRoot);
  }

  async #refresh(): Promise<void> {
    const session = this.#session;
    const isUrgent = this.isConnected && (this.#isInSight || this.getAttribute("loading") === "eager");
    this.#steerLive();
    if (!isUrgent && !this.#hasBox) return session.shelve();
    session.setInSight(isUrgent);
    if (session.request || session.phase.name !== "due") return;
    try {
      const module = await loadWasm();
      if (session.request || !this.isConnected) return;
      const view = this.#view;
      const parameters = parametersOf(this);
      const { controls } = about(view, parameters, this.getAttribute("units") === "physics");
      this.#panel = { view, parameters, ...chosenControls(controls, this.getAttribute("controls")) };
      checkDisplay(this);
      if (this.#byHand?.parameters !== JSON.stringify(parameters)) this.#byHand = undefined;
      session.ask(module, { view, parameters, flat: true, file: fileOf(parameters) }, this.#byHand !== undefined);
    } catch (error) {
      session.fail(error);
    }
  }

  async #onChange(isNews: boolean): Promise<void> {
    const session = this.#session;
    if (isNews && this.presentation) {
      try {
        chosenFigures(this.report?.figures.length ?? 0, this.getAttribute("figures"));
      } catch (error) {
        return session.fail(error);
      }
    }
    this.alteredFigures = undefined;
    if (session.phase.name === "done" && this.#byHand) {
      const { digests } = this.#byHand;
      this.alteredFigures = this.report?.figures.flatMap(({ digest }, k) => (digest === digests[k] ? [] : [k]));
      this.renderRoot.querySelector<GlassFigures>("glass-figures")?.showOneOf(this.alteredFigures ?? []);
      this.#byHand = undefined;
    }
    applyChanges(this, { state: STATES[session.phase.name] });
    this.#steerLive();
    if (isNews) this.#live.redraw();
    await this.#redraw(isNews ? "glass-update" : "glass-state");
  }

  async #redraw(news: "glass-update" | "glass-state"): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
    this.dispatchEvent(new Event(news, { bubbles: news === "glass-update" }));
  }

  #steerLive(): void {
    const mayRun = this.#isLive && this.#isInSight && ["running", "done"].includes(this.#session.phase.name);
    this.#live.follow(mayRun ? this.#session.request : undefined);
  }

  #onAdjust(event: CustomEvent<Changes>): void {
    event.stopPropagation();
    holdScroll(this.renderRoot);
    this.#adjust(event.detail);
  }

  #adjust(changes: Changes): void {
    this.setByHand(changes);
    this.dispatchEvent(new CustomEvent("glass-change", { detail: changes, bubbles: true }));
  }

  #readSurroundings(): void {
    this.#surroundings = surroundingsOf(this);
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const picture = this.#picture;
    const scene = {
      element: this,
      view: this.#view,
      session: this.#session,
      picture,
      isOld: picture !== undefined && picture.request !== this.#session.request,
      panel: this.#panel,
      painter: this.#painter,
      live: this.#isLive ? this.#live : undefined,
      surroundings: this.#surroundings,
      isPrinting: this.#printing.isOn,
    };
    return html`
      <span class="theme-probe" @transitionrun=${this.#readSurroundings}></span>
      <div class="wish"></div>
      <div class="frame" @adjust=${this.#onAdjust}>${layout(scene)}</div>
    `;
  }
}
