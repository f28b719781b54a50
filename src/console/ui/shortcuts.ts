import { useLayoutEffect } from "react";

/** Single keys, outside fields and dialogs. They only move the focus or the page: none decides anything. */
export function useShortcuts(actions: Record<string, () => void>): void {
  // Before the page is painted, so that a key pressed at first sight of it counts.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = actions[event.key?.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select, dialog")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

/** Moves the focus among the rows of the page's table. */
export function stepThroughRows(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>("a.row-link")];
  links[Math.max(0, links.indexOf(document.activeElement as HTMLElement) + step)]?.focus();
}
