/** The indexed videos and photos, by day, and the search by photo. */
import { api } from "./api.js";
import { dayName, dayOf } from "./days.js";
import { attempt, avatar, button, el, empty, fill } from "./dom.js";
import { followFolders, summaryOf } from "./folders.js";
import { clock, count, fileName } from "./format.js";
import { pagedList, startOver } from "./paging.js";
import { pendingReader } from "./pending.js";
import { photoSearch } from "./photo-search.js";
import { refreshBy } from "./refresh.js";
import { videoFilters } from "./video-filters.js";

/**
 * @typedef {import("./api.js").Video & {rotate: number, traced: boolean}} Video
 * @typedef {{track: string, person: string | null, name: string | null, stranger: number | null}} Face
 * @typedef {Video & {thumbnail: boolean, people: number, faces: Face[]}} Card
 */

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function videos(page, query, signal) {
  const { get, note } = pendingReader(signal);
  const list = el("div");
  const fresh = button("Show new files", () => draw().then(() => scrollTo(0, 0)), "primary floating");
  const toFolders = (/** @type {string} */ label, look = "") =>
    el("a", { className: `button ${look}`, href: "#/videos/folders" }, label);
  const filters = videoFilters(query, await api("GET", "people"), () => {
    startOver("videos");
    attempt(draw);
  });
  const cards = new Cards();
  let turn = 0;
  const draw = async () => {
    const [own, wanted] = [++turn, filters.query()];
    const nothing = wanted.size
      ? empty("No file matches", "Try fewer filters, or a part of the name.", button("Clear the filters", filters.clear))
      : empty(
          "No videos are indexed",
          "Add a folder. Then find anyone in it here, named or not.",
          toFolders("Add a folder", "primary"),
        );
    const found = await pagedList("videos", (paging) => get(`videos?${wanted}&${paging}`), cards.placer(), nothing);
    if (own !== turn) return;
    cards.keepPictures(found);
    fill(list, found);
    fresh.hidden = true;
    growOnScroll(found, signal);
  };
  const photo = photoSearch(signal);
  await draw();

  const state = el("a", { className: "quiet", href: "#/videos/folders" });
  let files = -1;
  followFolders(signal, ({ folders }) => {
    state.textContent = summaryOf(folders);
    const before = files;
    files = folders.reduce((sum, folder) => sum + folder.files, 0);
    if (before < 0 ? files === 0 || list.querySelector("li") : files === before) return;
    if (scrollY < 200 && !list.contains(document.activeElement)) attempt(draw);
    else fresh.hidden = false;
  });
  const search = button("Search by photo", photo.choose);
  search.title = "Or drop a photo on this page. It is not kept.";
  const title = el("div", "grow", el("h1", {}, "Videos"), state);
  page.classList.add("library");
  fill(
    page,
    el("div", "row", title, filters.search, search, toFolders("Folders")),
    photo.found,
    filters.element,
    note,
    list,
    fresh,
  );
  refreshBy(async () => void (await Promise.all([draw(), photo.repeat()])), signal);
}

/**
 * Presses a list's "Show more" as it comes near.
 * @param {HTMLElement} list
 * @param {AbortSignal} signal
 */
function growOnScroll(list, signal) {
  const foot = /** @type {HTMLElement} */ (list.lastElementChild);
  const near = new IntersectionObserver(
    (seen) => {
      if (signal.aborted || !foot.isConnected) near.disconnect();
      else if (seen.at(-1)?.isIntersecting) foot.querySelector(/** @type {"button"} */ (":scope > button"))?.click();
    },
    { rootMargin: "800px" },
  );
  near.observe(foot);
}

/** Makes the list's cards. When it is drawn again, those that have not changed stay, and so do not flicker. */
class Cards {
  /** @type {WeakMap<Element, string>} */
  #drawn = new WeakMap();

  /** Returns what gives each video of one list its card, under its day's heading. */
  placer() {
    let day = "";
    const placed = new Set();
    return (/** @type {Card} */ v) => {
      // A file that is indexed meanwhile pushes one that was shown on to the next page.
      if (placed.has(v.id)) return el("li", { hidden: true });
      placed.add(v.id);
      const own = card(v);
      this.#drawn.set(own, JSON.stringify(v));
      if (day === dayOf(v.recorded)) return own;
      day = dayOf(v.recorded);
      return [el("li", "heading", el("h2", {}, dayName(day))), own];
    };
  }

  /** @param {HTMLElement} list is about to replace the one on the page */
  keepPictures(list) {
    const old = new Map([...document.querySelectorAll(".videos > li")].map((item) => [this.#drawn.get(item), item]));
    old.delete(undefined);
    for (const item of list.querySelectorAll(".videos > li")) {
      const same = old.get(this.#drawn.get(item));
      if (same) item.replaceWith(same);
    }
  }
}

/** @param {Card} v */
function card(v) {
  const picture = v.thumbnail && el("img", { loading: "lazy", alt: "", src: `api/videos/${v.id}/thumbnail.jpg` });
  if (picture) picture.onerror = () => picture.remove();
  const faces = v.faces.map(({ track, name, stranger }) => {
    const title = name ?? `Stranger ${stranger ?? ""}`;
    return el("span", { className: name ? "named" : "", title }, avatar(`api/tracks/${track}/crop.jpg`, name));
  });
  const names = v.faces.flatMap(({ name }) => name ?? []);
  const others = v.people - names.length;
  const rest = others > 0 && (names.length === v.faces.length ? `${others} more` : count(others, "stranger"));
  const who = [...names, rest].filter(Boolean).join(", ") || "No faces";
  const link = el(
    "a",
    { href: `#/videos/${v.id}`, title: v.source },
    el(
      "div",
      "thumbnail",
      picture,
      el("span", "length", v.photo ? "Photo" : clock(Math.max(v.length, 1))),
      el("div", "cast", ...faces),
    ),
    el("strong", {}, fileName(v.source)),
    el("span", "quiet", who),
  );
  return el("li", {}, link);
}
