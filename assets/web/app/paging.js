/** A list that grows on request. */
import { button, el, fill } from "./dom.js";
import { kept } from "./place.js";

const pageSize = 60;

/**
 * Has the next list of a class start with only its first page, as when it is of other things.
 * @param {string} className
 */
export const startOver = (className) => kept().delete(`shown ${className}`);

/**
 * Resolves to the list once it holds its first page or, in a refresh or after Back, as much as the list that it replaces.
 * @template T
 * @param {string} className
 * @param {(query: string, last?: T) => Promise<T[]>} fetchPage is given limit and offset, and the last item so far
 * @param {(item: T) => HTMLElement | HTMLElement[]} card may put an element of the class heading before the item's own
 * @param {import("./dom.js").Child} nothing is shown in place of an empty list
 */
export async function pagedList(className, fetchPage, card, nothing) {
  const [memory, key] = [kept(), `shown ${className}`];
  const wanted = Number(memory.get(key) ?? 0);
  const list = el("ul", className);
  const foot = el("div");
  const shown = () => list.querySelectorAll(":scope > :not(.heading)").length;
  /** @type {T | undefined} */
  let last;
  const load = async () => {
    const items = await fetchPage(`limit=${pageSize}&offset=${shown()}`, last);
    const more = items.length === pageSize;
    last = items.at(-1);
    list.append(...items.flatMap((item) => card(item)));
    fill(foot, shown() === 0 && nothing, more && button("Show more", showMore));
    if (more && shown() < wanted) await load();
  };
  const showMore = async () => {
    await load();
    if (list.isConnected) memory.set(key, shown());
  };
  await load();
  return el("div", "stack", list, foot);
}
