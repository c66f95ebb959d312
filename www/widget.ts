// `dist/widget.mjs`: <glass-lab> as an anywidget, for Jupyter and MyST.

import { isParameter, parametersOf, setParameters } from "./element/attributes.ts";
import { defineElements } from "./element/define.ts";

interface WidgetModel {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  save_changes(): void;
}

const TRAITS = ["view", "controls", "parameters"];

/** MyST has no kernel, and its model throws when asked to reach one. */
function ifSupported(action: () => void): void {
  try {
    action();
  } catch {}
}

/** Python's spelling of a name, with underscores, is accepted too. */
function attributesOf(parameters: unknown): Record<string, string> {
  const text = (value: unknown): string =>
    Array.isArray(value) ? value.map(text).join(Array.isArray(value[0]) ? "; " : " ") : String(value);
  const pairs = Object.entries(parameters ?? {}).map(
    ([name, value]) => [name.replaceAll("_", "-"), text(value)] as const,
  );
  return Object.fromEntries(pairs.filter(([name]) => isParameter(name)));
}

function render({ model, el }: { model: WidgetModel; el: HTMLElement }): () => void {
  void defineElements();
  const element = document.createElement("glass-lab");
  // Without this, JupyterLab takes the keys typed in a field as its own shortcuts.
  element.dataset.lmSuppressShortcuts = "true";

  const update = () => {
    for (const name of ["view", "controls"]) {
      const value = model.get(name);
      if (typeof value === "string") element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
    setParameters(element, attributesOf(model.get("parameters")));
  };
  element.addEventListener("glass-change", () =>
    ifSupported(() => {
      model.set("parameters", parametersOf(element));
      model.save_changes();
    }),
  );
  for (const name of TRAITS) model.on(`change:${name}`, update);
  update();
  el.append(element);

  return () => {
    element.remove();
    for (const name of TRAITS) ifSupported(() => model.off(`change:${name}`, update));
  };
}

export default { render };
