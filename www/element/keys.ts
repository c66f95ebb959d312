// Which keys a focused control keeps from its host.

/** Arrow keys belong to the control, though a deck of slides turns its pages with them. A clicker sends PageUp and
 * PageDown, which belong to the host, though a slider would move by them. */
export function keepKeys(event: KeyboardEvent): void {
  if (event.key === "PageUp" || event.key === "PageDown") {
    event.preventDefault();
    (event.target as HTMLElement).blur();
  } else if (event.key !== "Escape") {
    event.stopPropagation();
  }
}
