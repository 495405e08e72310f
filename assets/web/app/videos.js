/** The indexed videos, and the search by photo. */
import { api, path } from "./api.js";
import { attempt, button, el, empty, fill, toast } from "./dom.js";
import { clock, count, fileName, when } from "./format.js";
import { onJobEnd, startJob } from "./jobs.js";
import { pagedList } from "./paging.js";
import { photoSearch } from "./photo-search.js";
import { refreshBy } from "./refresh.js";

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function videos(page, signal) {
  const search = el("input", { type: "search", placeholder: "Search by file name", ariaLabel: "Search by file name" });
  const list = el("div");
  const refresh = async () => {
    const words = search.value;
    const nothing = words
      ? empty("No file has that name", "Try a part of it, or of its folder's.")
      : empty("No videos are indexed", "Run “facelive index FOLDER”. Then find anyone in it here, named or not.");
    const found = await pagedList("videos", (query) => api("GET", `${path`videos?q=${words}`}&${query}`), row, nothing);
    if (words === search.value) fill(list, found);
  };
  search.oninput = () => attempt(refresh);
  /** @type {[import("./jobs.js").Job[], void]} */
  const [jobs] = await Promise.all([api("GET", "jobs"), refresh()]);
  const look = jobs.some((job) => job.kind === "indexing") && button("Look for new files", () => startJob("indexing"));
  const photo = photoSearch(signal);
  const advice = el("p", "grow", "Drop a photo here to find that person. The photo is not kept.");
  const zone = el("div", "row drop", advice, button("Choose a photo", photo.choose));
  fill(page, el("div", "row", el("h1", "grow", "Videos"), search, look), zone, photo.found, list);
  refreshBy(photo.repeat, signal);
  /** @param {boolean} finished */
  const indexed = (finished) => {
    if (finished) toast("Every file is indexed.");
    attempt(refresh);
  };
  onJobEnd("indexing", indexed, signal);
}

/** @param {import("./api.js").Video} v */
function row(v) {
  const facts = [v.photo ? "photo" : clock(v.length), count(v.tracks, "face"), when(v.recorded)].join(" · ");
  const link = el(
    "a",
    { href: `#/videos/${v.id}`, title: v.source },
    el("strong", {}, fileName(v.source)),
    el("span", "quiet", facts),
  );
  return el("li", "card", link);
}
