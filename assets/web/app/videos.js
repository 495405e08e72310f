/** The indexed videos, and the search by photo. */
import { api, path } from "./api.js";
import { results, trackCard } from "./appearances.js";
import { insist } from "./dialogs.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { clock, count, fileName, percent, when } from "./format.js";
import { pagedList } from "./paging.js";
import { chooseFiles } from "./upload.js";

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
  await refresh();
  fill(page, el("div", "row", el("h1", "grow", "Videos"), search), photoSearch(signal), list);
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

/**
 * A photo may be dropped anywhere on the page.
 * @param {AbortSignal} signal
 */
function photoSearch(signal) {
  const found = el("div", "stack");
  /** @param {File | undefined} file */
  const find = async (file) => {
    if (!file) return;
    const answer = await insist(({ face = 0 }) =>
      results((query) => api("POST", `appearances?face=${face}&${query}`, file), card),
    );
    if (answer) fill(found, el("h2", {}, answer.total ? answer.summary : "That face was not found"), answer.list);
  };
  const choose = button("Choose a photo", async () => find((await chooseFiles())[0]));
  const zone = el("div", "row drop", el("p", "grow", "Drop a photo here to find that person. The photo is not kept."), choose);
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      attempt(() => find(event.dataTransfer?.files[0]));
    },
    { signal },
  );
  return el("section", "stack", zone, found);
}

/** @param {import("./api.js").Appearance} a */
const card = (a) => trackCard(a, a.name && el("span", {}, a.name), el("span", "badge good", percent(a.confidence)));
