/** A list that grows on request. */
import { button, el, fill } from "./dom.js";

const pageSize = 60;

/**
 * Resolves to the list once it holds its first page.
 * @template T
 * @param {string} className
 * @param {(query: string) => Promise<T[]>} fetchPage is given limit and offset
 * @param {(item: T) => HTMLElement} card
 * @param {import("./dom.js").Child} nothing is shown in place of an empty list
 */
export async function pagedList(className, fetchPage, card, nothing) {
  const list = el("ul", className);
  const foot = el("div");
  const load = async () => {
    const items = await fetchPage(`limit=${pageSize}&offset=${list.children.length}`);
    list.append(...items.map(card));
    fill(foot, list.children.length === 0 && nothing, items.length === pageSize && button("Show more", load));
  };
  await load();
  return el("div", "stack", list, foot);
}
