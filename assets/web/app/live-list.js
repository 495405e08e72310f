/** A list that is drawn again and again, and leaves alone the items that have not changed, and so the focus in them. */
import { el } from "./dom.js";

/**
 * @template T
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => HTMLElement} draw
 */
export function liveList(keyOf, draw) {
  const element = el("ul", { className: "stack", tabIndex: -1 });
  /** @type {Map<string, {state: string, row: HTMLElement}>} */
  const rows = new Map();
  /** @param {T[]} items new ones last */
  const show = (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, { row }] of rows) {
      if (keys.has(key)) continue;
      if (row.contains(document.activeElement)) element.focus({ preventScroll: true });
      row.remove();
      rows.delete(key);
    }
    for (const item of items) {
      const [state, old] = [JSON.stringify(item), rows.get(keyOf(item))];
      if (old?.state === state) continue;
      const row = draw(item);
      const focused = [...(old?.row.querySelectorAll("button") ?? [])].findIndex((b) => b.matches(":focus"));
      if (old) old.row.replaceWith(row);
      else element.append(row);
      row.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
      rows.set(keyOf(item), { state, row });
    }
  };
  return { element, show };
}

/**
 * Sets a text only if it differs, since a screen reader says a status each time that it is set.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
