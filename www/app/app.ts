// Ties the page to its state: which chapter shows, each view's attributes, and the address bar.

import { formatLink, isShared, parseLink, type State } from "#wasm";
import { applyChanges, type Changes, parametersOf, replacing, setParameters } from "../element/attributes.ts";
import { offerHints } from "../element/hints.ts";
import type { GlassLab } from "../element/lab.ts";
import { withoutStaleZoom } from "../element/zoom.ts";
import { AddressBar } from "./address-bar.ts";
import { Alone, isAlone } from "./alone.ts";
import { addContents, reveal } from "./contents.ts";
import { explain } from "./explain.ts";
import { InstanceCard } from "./instance-card.ts";
import { keepNewFiles, restoreFiles } from "./kept-files.ts";
import { LabTabs } from "./lab-tabs.ts";
import { Loader } from "./loader.ts";
import { ModelPanel } from "./model-panel.ts";
import { Loans, matrixIn } from "./own-matrix.ts";
import { part, parts } from "./parts.ts";
import { openShare } from "./share.ts";

const root = document.documentElement;
const nameOf = (element: Element) => element.getAttribute("view") ?? "";
const cardOf = (view: Element) => view.closest(".card") as HTMLElement;
const isOnShow = (view: Element) => !view.closest(".chapter[hidden]");

export class App {
  readonly #views = parts<GlassLab>(".chapter glass-lab");
  readonly #alone = new Alone();
  readonly #units = part<HTMLInputElement>("#units");
  readonly #address = new AddressBar((link, scrollY) => this.#open(link, scrollY));
  readonly #tabs = new LabTabs((view) => this.#goTo(nameOf(view)));
  readonly #panel = new ModelPanel(this.#view("free-energy"), (changes) => this.#changeModel(changes));
  readonly #loans = new Loans();
  readonly #loader = new Loader((profile) => {
    this.#changeModel(profile);
    for (const name of ["amp-vs-truth", "sweep"]) this.#loans.lend(this.#view(name), profile);
    this.#record(Object.keys(profile).join());
  });
  readonly #instance = new InstanceCard(
    (changes) => {
      applyChanges(this.#view("ground-state"), changes);
      this.#record(Object.keys(changes).join());
    },
    () => this.#share(this.#instance.view),
  );
  #front = "";

  constructor() {
    for (const view of this.#views) this.#adopt(view);
    for (const chapter of parts(".chapter.notes")) addContents(chapter);
    offerHints(document.body);
    keepNewFiles();
    // Following such a link by its address would reset every view.
    for (const link of parts<HTMLAnchorElement>('a[href^="#view="]')) {
      link.addEventListener("click", (event) => {
        event.preventDefault();
        this.#follow(link);
      });
    }
    part("#share").addEventListener("click", () => this.#share(this.#view(this.#front)));
    part("#theme").addEventListener("click", () => {
      const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
      this.#record("theme");
    });
    this.#units.addEventListener("change", () => {
      this.#setUnits(this.#units.checked ? "physics" : null);
      this.#record("units");
    });
    this.#open(this.#address.current());
  }

  #adopt(view: GlassLab): void {
    const card = cardOf(view);
    view.addEventListener("glass-change", (event) => this.#changed(view, (event as CustomEvent<Changes>).detail));
    view.openView = ({ view: name, attributes }) => {
      this.#tryOut(this.#view(name), Object.fromEntries(attributes));
      this.#goTo(name);
      reveal(cardOf(this.#view(name)));
    };
    const share = Object.assign(document.createElement("button"), { className: "share", textContent: "Share" });
    share.setAttribute("aria-label", `Share or export: ${card.querySelector("h2")?.textContent}`);
    share.addEventListener("click", () => this.#share(view));
    card.querySelector("h2")?.after(share);
    for (const button of parts("button[data-try]", card)) {
      button.addEventListener("click", () =>
        this.#tryOut(view, Object.fromEntries(new URLSearchParams(button.dataset.try))),
      );
    }
  }

  #view(name: string): GlassLab {
    return part<GlassLab>(`.chapter glass-lab[view="${name}"]:not([data-copy])`);
  }

  #state(): State {
    const attributes = Object.fromEntries(this.#views.map((view) => [nameOf(view), parametersOf(view)]));
    const { theme } = root.dataset;
    const display = { ...(theme && { theme }), ...(this.#units.checked && { units: "physics" }) };
    return { view: this.#front, display, attributes };
  }

  #record(subject: string): void {
    part("#link-error").hidden = true;
    // An iframe's history is its host's, which a figure must leave alone.
    if (!root.hasAttribute("data-embed")) this.#address.record(formatLink(this.#state()), subject);
  }

  #open(link: string, scrollY?: number): void {
    const message = part("#link-error");
    let state: State;
    try {
      state = parseLink(link);
      message.hidden = true;
    } catch (error) {
      message.textContent = `This link cannot be opened: ${(error as Error).message}.`;
      message.hidden = false;
      // A broken figure in course notes should not turn into the whole app.
      const isEmbedded = new URLSearchParams(link).has("embed");
      if (this.#front && !isEmbedded) return;
      state = parseLink(isEmbedded ? "embed" : "");
    }
    void restoreFiles(Object.values(state.attributes).flatMap(({ file }) => file ?? []));
    const { theme, embed, present = null, units = null } = state.display;
    // A frame cannot see the notes around it, and most notes are white whatever the reader prefers.
    const usualTheme = embed === undefined ? null : "light";
    applyChanges(root, {
      "data-theme": theme ?? usualTheme,
      "data-embed": isAlone(state) ? "" : null,
      "data-present": present,
    });

    this.#alone.show(isAlone(state) && message.hidden ? state : undefined);
    if (isAlone(state)) {
      this.#bringForward("");
      return;
    }
    for (const view of this.#views) setParameters(view, state.attributes[nameOf(view)] ?? {});
    this.#setUnits(units);
    this.#followModel();
    const hasMoved = state.view !== this.#front;
    const view = this.#view(state.view);
    this.#bringForward(state.view);
    if (hasMoved && scrollY !== undefined) scrollTo(0, scrollY);
    else if (hasMoved && !view.matches("#lab *, .card:first-of-type *")) reveal(cardOf(view));
  }

  /** A link within the page. If it names parameters, they become those of its view. */
  #follow(link: HTMLAnchorElement): void {
    const { view: name, attributes } = parseLink(link.hash);
    const view = this.#view(name);
    const parameters = attributes[name] ?? {};
    this.#goTo(name);
    if (Object.keys(parameters).length > 0) {
      const changes = replacing(view, parameters);
      view.setByHand(changes);
      this.#changed(view, changes);
    }
    if (!link.closest("nav")) reveal(cardOf(view));
  }

  #goTo(name: string): void {
    this.#front = name;
    this.#record(`view ${name}`);
    this.#bringForward(name);
  }

  /** Shows the chapter that holds a view. */
  #bringForward(name: string): void {
    this.#front = name;
    for (const chapter of parts(".chapter")) {
      chapter.hidden = !chapter.querySelector(`glass-lab[view="${name}"]:not([data-copy])`);
      if (!chapter.hidden && !chapter.querySelector(".term")) explain(chapter);
      applyChanges(part(`nav a[data-chapter="${chapter.id}"]`), { "aria-current": chapter.hidden ? null : "page" });
    }
    this.#tabs.show(this.#view(name));
    // The Lab's views are one picture, so all start at once. Other views wait until they are in sight.
    for (const view of parts("#lab glass-lab")) applyChanges(view, { loading: part("#lab").hidden ? null : "eager" });
  }

  #setUnits(units: string | null): void {
    this.#units.checked = units === "physics";
    for (const view of this.#views) applyChanges(view, { units: view.dataset.units ?? units });
    this.#panel.refresh();
  }

  /** Passes the shared part of a view's changes on to the views that share its model. */
  #changed(source: GlassLab, changes: Changes): void {
    this.#front = nameOf(source);
    const shared = Object.entries(changes).filter(([name]) => isShared(nameOf(source), name));
    this.#changeModel(Object.fromEntries(shared), source, Object.keys(changes));
  }

  #changeModel(changes: Changes, source?: GlassLab, names = Object.keys(changes)): void {
    const sharing = this.#views.filter((view) => isShared(nameOf(view), "t") && view !== source);
    const witness = sharing[0] as GlassLab;
    const matrix = matrixIn(parametersOf(witness));
    for (const view of Object.keys(changes).length > 0 ? sharing : []) {
      // The reader has asked only for what is on show.
      if (isOnShow(view)) view.setByHand(changes);
      else applyChanges(view, withoutStaleZoom(changes));
    }
    // A matrix that is put away in the Lab is put away wherever it was copied.
    if (matrix !== "" && matrixIn(parametersOf(witness)) !== matrix) {
      const copies = this.#views.filter((view) => matrixIn(parametersOf(view)) === matrix);
      for (const view of copies) this.#loans.recall(view);
    }
    this.#followModel(Object.keys(changes).length > 0);
    this.#record(names.join());
  }

  #followModel(isAsked = false): void {
    this.#instance.follow(this.#view("free-energy"), this.#view("ground-state"), isAsked);
    this.#panel.refresh();
    this.#loader.follow(parametersOf(this.#view("free-energy")));
  }

  /** Sets a view to its defaults but for these parameters. The Lab's model is not the view's to reset. */
  #tryOut(view: GlassLab, parameters: Record<string, string>): void {
    const isOwn = ([name]: [string, unknown]) => name in parameters || !isShared(nameOf(view), name);
    const changes = Object.fromEntries(Object.entries(replacing(view, parameters)).filter(isOwn));
    view.setByHand(changes);
    this.#changed(view, changes);
  }

  #share(view: GlassLab): void {
    const state = { ...this.#state(), view: nameOf(view) };
    state.attributes[nameOf(view)] = parametersOf(view);
    openShare({ element: view, state, ampRun: isShared(nameOf(view), "t") ? this.#view("amp") : view });
  }
}
