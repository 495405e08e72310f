/** Remembers how each page was left, so that Back and Forward bring it back as it was. */

/**
 * @typedef {object} Place
 * @property {number} scroll
 * @property {string[]} words in its search boxes
 * @property {Map<string, unknown>} kept whatever else the page has put by
 */

/** @returns {Place} */
const blank = () => ({ scroll: 0, words: [], kept: new Map() });

/**
 * By address, since pages replace their entries in the browser's history as they please. The oldest is first.
 * @type {Map<string, Place>}
 */
const left = new Map();
let place = blank();

/** The address of the link that was last clicked. It opens its page afresh. */
let followed = "";

history.scrollRestoration = "manual"; // the browser would try before the page is drawn
addEventListener("click", ({ target }) => (followed = (target instanceof Element && target.closest("a")?.href) || ""), true);

/** @returns {HTMLInputElement[]} */
const searchBoxes = () => [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("main input[type=search]"))];

/** What the page that is showing has put by. It is there again after Back. */
export const kept = () => place.kept;

/**
 * Notes how the page stands that is being left, and takes up the place of the next.
 * @param {HashChangeEvent} change
 */
export function move({ oldURL, newURL }) {
  const most = 30;
  left.delete(oldURL);
  left.set(oldURL, { scroll: scrollY, words: searchBoxes().map((box) => box.value), kept: place.kept });
  if (left.size > most) left.delete([...left.keys()][0]);
  place = (followed !== newURL && left.get(newURL)) || blank();
  followed = "";
}

/**
 * Puts the search and the scroll back on a page that has been drawn. Parts of it may come late, so the scroll is held for a
 * moment, unless the user takes over.
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function restore(page, signal) {
  const { scroll, words } = place;
  searchBoxes().forEach((box, i) => {
    if (!words[i] || box.value) return;
    box.value = words[i];
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  if (!scroll) return;
  const hold = new ResizeObserver(() => scrollTo(0, scroll));
  const held = AbortSignal.any([signal, AbortSignal.timeout(5000)]);
  hold.observe(page);
  held.addEventListener("abort", () => hold.disconnect());
  for (const kind of ["wheel", "keydown", "pointerdown", "click"])
    addEventListener(kind, () => hold.disconnect(), { signal: held });
}
