// Ties the page to its state: which chapter shows, each view's attributes, and the address bar.

import { formatLink, isShared, parseLink, type State } from "#wasm";
import { applyChanges, type Changes, parametersOf, replacing, setParameters } from "../element/attributes.ts";
import type { GlassLab } from "../element/lab.ts";
import { AddressBar } from "./address-bar.ts";
import { Loader } from "./loader.ts";
import { ModelPanel } from "./model-panel.ts";
import { part, parts } from "./parts.ts";
import { openShare } from "./share.ts";

const nameOf = (element: Element) => element.getAttribute("view") ?? "";

export class App {
  readonly #views = parts<GlassLab>(".chapter glass-lab");
  readonly #alone = part<GlassLab>("#alone");
  readonly #address = new AddressBar((link, scrollY) => this.#open(link, scrollY));
  readonly #panel = new ModelPanel(this.#view("free-energy"), (changes) => this.#changeModel(changes));
  readonly #loader = new Loader((profile) => {
    applyChanges(this.#view("amp-vs-truth"), profile);
    this.#changeModel(profile);
  });
  #front = "";

  constructor() {
    for (const view of this.#views) {
      view.addEventListener("glass-change", (event) => this.#changed(view, (event as CustomEvent<Changes>).detail));
      const card = view.closest(".card") as HTMLElement;
      card.querySelector("h2")?.after(this.#shareButton(view));
      for (const button of parts("button[data-try]", card)) {
        button.addEventListener("click", () => this.#tryOut(view, button.dataset.try ?? ""));
      }
    }
    // Following such a link by its address would reset every view.
    for (const link of parts<HTMLAnchorElement>('a[href^="#view="]')) {
      link.addEventListener("click", (event) => {
        event.preventDefault();
        this.#front = parseLink(link.hash).view;
        this.#record(link.hash);
        this.#bringForward(this.#front);
        if (!link.closest("nav")) this.#reveal();
      });
    }
    part("#share").addEventListener("click", () => this.#share(this.#view(this.#front)));
    part("#theme").addEventListener("click", () => {
      const isDark =
        (document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) ===
        "dark";
      document.documentElement.dataset.theme = isDark ? "light" : "dark";
      this.#record("theme");
    });
    this.#open(this.#address.current());
  }

  #view(name: string): GlassLab {
    return part<GlassLab>(`.chapter glass-lab[view="${name}"]`);
  }

  #state(): State {
    const attributes = Object.fromEntries(this.#views.map((view) => [nameOf(view), parametersOf(view)]));
    const { theme } = document.documentElement.dataset;
    return { view: this.#front, display: theme ? { theme } : {}, attributes };
  }

  #record(subject: string): void {
    part("#link-error").hidden = true;
    // An iframe's history is its host's, which a figure must leave alone.
    if (!document.documentElement.hasAttribute("data-embed")) this.#address.record(formatLink(this.#state()), subject);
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
    const { theme = null, embed = null, controls = null } = state.display;
    applyChanges(document.documentElement, { "data-theme": theme, "data-embed": embed });

    this.#alone.hidden = embed === null || !message.hidden;
    if (embed !== null) {
      this.#bringForward("");
      applyChanges(this.#alone, { view: state.view, controls });
      setParameters(this.#alone, state.attributes[state.view] ?? {});
      return;
    }
    for (const view of this.#views) setParameters(view, state.attributes[nameOf(view)] ?? {});
    this.#followModel();
    const hasMoved = state.view !== this.#front;
    this.#bringForward(state.view);
    if (hasMoved && scrollY !== undefined) scrollTo(0, scrollY);
    else if (hasMoved && !this.#view(state.view).matches("#lab *, .card:first-of-type *")) this.#reveal();
  }

  /** Takes the reader, and the keyboard, to the view in front. */
  #reveal(): void {
    const card = this.#view(this.#front).closest(".card") as HTMLElement;
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
    card.scrollIntoView();
  }

  /** Shows the chapter that holds a view. */
  #bringForward(name: string): void {
    this.#front = name;
    for (const chapter of parts(".chapter")) {
      chapter.hidden = !chapter.querySelector(`glass-lab[view="${name}"]`);
      applyChanges(part(`nav a[data-chapter="${chapter.id}"]`), { "aria-current": chapter.hidden ? null : "page" });
    }
    // The Lab's views are one picture, so all four start at once. Other views wait until they are in sight.
    for (const view of parts("#lab glass-lab")) applyChanges(view, { loading: part("#lab").hidden ? null : "eager" });
  }

  /** Passes the shared part of a view's changes on to the views that share its model. */
  #changed(source: GlassLab, changes: Changes): void {
    this.#front = nameOf(source);
    this.#changeModel(
      Object.fromEntries(Object.entries(changes).filter(([name]) => isShared(nameOf(source), name))),
      Object.keys(changes),
    );
  }

  #changeModel(changes: Changes, names = Object.keys(changes)): void {
    for (const view of this.#views) if (isShared(nameOf(view), "t")) applyChanges(view, changes);
    if ("profile" in changes && !("variances" in changes))
      applyChanges(this.#view("profile"), { span: null, row: null, column: null });
    this.#followModel();
    this.#record(names.join());
  }

  #followModel(): void {
    this.#panel.refresh();
    this.#loader.follow(parametersOf(this.#view("free-energy")));
  }

  /** Sets a view to its defaults but for these parameters. */
  #tryOut(view: GlassLab, parameters: string): void {
    const changes = replacing(view, Object.fromEntries(new URLSearchParams(parameters)));
    applyChanges(view, changes);
    this.#changed(view, changes);
  }

  #shareButton(view: GlassLab): HTMLElement {
    const button = Object.assign(document.createElement("button"), { className: "share", textContent: "Share" });
    button.setAttribute("aria-label", `Share or export: ${view.closest(".card")?.querySelector("h2")?.textContent}`);
    button.addEventListener("click", () => this.#share(view));
    return button;
  }

  #share(view: GlassLab): void {
    openShare(view, { ...this.#state(), view: nameOf(view) });
  }
}
