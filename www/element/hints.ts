// Whatever has `data-help` explains itself on hover, focus or tap.

const MARGIN = 8;
/** A pointer that only crosses a word should not raise its hint. */
const HOVER_MS = 250;

/** Gives hints to everything inside `root`, which must have the shared style. */
export function offerHints(root: HTMLElement | ShadowRoot): void {
  const hint = Object.assign(document.createElement("div"), { className: "hint", id: "hint", popover: "manual" });
  hint.setAttribute("role", "tooltip");
  let subject: HTMLElement | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function hide(): void {
    clearTimeout(timer);
    subject?.removeAttribute("aria-describedby");
    subject = undefined;
    hint.remove();
    removeEventListener("scroll", hide, true);
  }

  function show(next: HTMLElement): void {
    hide();
    if (!next.isConnected) return;
    subject = next;
    subject.setAttribute("aria-describedby", hint.id);
    hint.textContent = subject.dataset.help ?? subject.getAttribute("aria-description");
    root.append(hint);
    hint.showPopover();
    const { left, top, bottom } = subject.getBoundingClientRect();
    const { width, height } = hint.getBoundingClientRect();
    const rightmost = document.documentElement.clientWidth - width - MARGIN;
    hint.style.left = `${Math.max(MARGIN, Math.min(left, rightmost))}px`;
    hint.style.top = `${top > height + 2 * MARGIN ? top - height - MARGIN / 2 : bottom + MARGIN / 2}px`;
    addEventListener("scroll", hide, true);
  }

  const subjectOf = (event: Event) => (event.target as Element).closest<HTMLElement>("[data-help]");
  root.addEventListener("pointerover", (event) => {
    const next = subjectOf(event);
    if (!next || next === subject) return;
    timer = setTimeout(() => next.matches(":hover") && show(next), HOVER_MS);
  });
  root.addEventListener("pointerout", () => subject && !subject.matches(":focus") && hide());
  root.addEventListener("focusin", (event) => {
    const target = event.target as HTMLElement;
    // A slider or a list that the keyboard reaches speaks for its label.
    const next = target.matches(":is(select, [type=range])[aria-description]:focus-visible")
      ? target
      : subjectOf(event);
    // Focus may scroll its target into sight, which would hide the hint again.
    if (next) requestAnimationFrame(() => requestAnimationFrame(() => target.matches(":focus") && show(next)));
  });
  root.addEventListener("focusout", hide);
  root.addEventListener("keydown", hide, true);
}
