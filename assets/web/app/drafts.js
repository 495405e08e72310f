/** Keeps a page that is left with unsaved changes, as it is, until it is opened again. Nothing is stored, since it may hold a password. */
import { el, fill, lastingToast } from "./dom.js";
import { refreshBy } from "./refresh.js";

/** @typedef {{element: HTMLElement, isDirty(): boolean}} Draft */

/** @type {Map<string, Draft & {reminder?: HTMLElement}>} */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.isDirty())) event.preventDefault();
});

/** @param {string} href */
export const hasDraft = (href) => drafts.get(href)?.isDirty() ?? false;

/** @param {string} href */
export function dropDraft(href) {
  drafts.get(href)?.reminder?.remove();
  drafts.delete(href);
}

/**
 * @param {HTMLElement} page
 * @param {string} href the page's own address
 * @param {string} reminder is said on leaving with changes
 * @param {() => Promise<Draft>} build
 * @param {AbortSignal} signal
 */
export async function showDraft(page, href, reminder, build, signal) {
  const kept = drafts.get(href);
  const { element, isDirty } = kept?.isDirty() ? kept : await build();
  if (signal.aborted) return;
  dropDraft(href);
  drafts.set(href, { element, isDirty });
  refreshBy(async () => {}, signal);
  fill(page, element);
  signal.addEventListener("abort", () => {
    if (!hasDraft(href)) return dropDraft(href);
    drafts.set(href, { element, isDirty, reminder: lastingToast(reminder, el("a", { href }, "Go back")) });
  });
}
