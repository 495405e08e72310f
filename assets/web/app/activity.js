/** The Activity page: days, a strip for each camera, and the sightings. */
import { Filters } from "./activity-filters.js";
import { overview } from "./activity-overview.js";
import { status } from "./api.js";
import { attempt, button, el, fill } from "./dom.js";
import { keepFresh } from "./feed.js";
import { count } from "./format.js";
import { photoSearch } from "./photo-search.js";
import { refreshBy } from "./refresh.js";
import { unsettled } from "./sighting.js";
import { SightingList } from "./sighting-list.js";
import { SightingView } from "./sighting-view.js";

/**
 * Says whether the page that is showing has dealt with a new address itself.
 * @type {((query: URLSearchParams) => boolean) | undefined}
 */
let follow;

// Opening and closing a sighting must not draw the page again. This is heard before the router, which imports it.
addEventListener("hashchange", (event) => {
  const [place, query] = location.hash.split("?");
  if (place === "#/activity" && follow?.(new URLSearchParams(query))) event.stopImmediatePropagation();
});

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function activity(page, query, signal) {
  const load = () => Promise.all([list.load(), days.draw()]);
  const filters = new Filters(query, () => attempt(load));
  /** @type {SightingList} */
  const list = new SightingList(filters);
  const days = overview(filters);
  const photo = photoSearch(signal);
  const [keep] = await Promise.all([status(), filters.readPeople(), load()]);
  if (signal.aborted) return;
  document.body.dataset.role = keep.role;
  const kept = `Kept for ${count(keep.keep_days, "day")}, and strangers for ${count(keep.keep_stranger_days, "day")}.`;
  const title = el("div", "grow", el("h1", {}, "Activity"), el("p", "quiet", kept));
  const search = button("Search by photo", photo.choose, "admin");
  page.classList.add("activity");
  fill(page, el("div", "row", title, search), photo.found, days.element, filters.element, list.element);
  const view = sightingOpener(filters, list, query.get("sighting"), signal);

  let busy = false;
  const freshen = async () => {
    if (busy) return;
    busy = true;
    await Promise.all([list.freshen(), days.draw(false)]).finally(() => (busy = false));
  };
  keepFresh(freshen, signal);
  const timer = setInterval(() => list.shown.some(unsettled) && !document.hidden && freshen().catch(() => {}), 3000);
  signal.addEventListener("abort", () => clearInterval(timer));
  // A name may have been added in another tab.
  filters.element.addEventListener("focusin", () => filters.readPeople().catch(() => {}));
  refreshBy(async () => {
    await filters.readPeople();
    await Promise.all([list.reload(), days.draw(), view.update(), photo.repeat()]);
  }, signal);
}

/**
 * Keeps the open sighting in step with the address, so that Back closes it.
 * @param {Filters} filters
 * @param {SightingList} list
 * @param {string | null} first the id of one to open at once
 * @param {AbortSignal} signal
 */
function sightingOpener(filters, list, first, signal) {
  /** Whether the list is the entry before this one in the browser's history. */
  let overList = false;
  /** @param {string} [id] */
  const moved = (id) => history.replaceState(null, "", filters.address(id));
  const hide = () => {
    const link = document.getElementById(`sighting-${view.id}`)?.querySelector("a");
    view.hide();
    link?.focus({ preventScroll: true });
  };
  const close = () => {
    if (!view.id) return;
    hide();
    if (overList) history.back();
    else moved();
  };
  const view = new SightingView({ list, moved, close }, signal);
  /** @param {string} id */
  const open = (id) =>
    view.show(
      id,
      list.shown.find((s) => s.id === id),
    );
  follow = (query) => {
    const id = query.get("sighting");
    const bare = id && query.size === 1; // as from a search by photo, which is to stay
    if (signal.aborted || !(bare || filters.match(query))) return false;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    overList = Boolean(id) && !view.id;
    if (id) {
      moved(id);
      open(id);
    } else if (view.id) hide();
    return true;
  };
  if (first) open(first);
  return view;
}
