/** The People page. */
import { api, path, status } from "./api.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { count } from "./format.js";
import { labelOf, portraitOf } from "./names.js";
import { refreshBy, refresh as refreshPage } from "./refresh.js";
import { suggestions, suggestionsLink } from "./suggestions.js";
import { addPhotos, chooseFiles, takePhoto } from "./upload.js";

const pageSize = 120;

/** @param {() => Promise<File[]>} getFiles */
async function addPerson(getFiles) {
  const page = location.hash;
  const person = await addPhotos(await getFiles());
  if (person && location.hash === page) location.hash = `#/people/${person.id}`;
  else if (person) await refreshPage();
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function people(page, signal) {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  if (query.has("suggestions")) return suggestions(page, signal);
  const search = el("input", {
    type: "search",
    placeholder: "Search by name",
    ariaLabel: "Search by name",
    value: query.get("q") ?? "",
  });
  const [results, total] = [el("div", "stack"), el("p", { className: "quiet", role: "status" })];
  const actions = [
    button("Take a photo", () => addPerson(takePhoto), "admin"),
    button("Add from files", () => addPerson(chooseFiles), "primary admin"),
  ];
  const bar = el("div", "row", el("div", "grow", el("h1", {}, "People"), total), search, ...actions);
  fill(page, bar, results);
  let shown = Number(query.get("shown")) || pageSize;

  const refresh = async () => {
    const words = search.value;
    /** @type {import("./api.js").Person[]} */
    const found = await api("GET", path`people?q=${words}`);
    if (words !== search.value || signal.aborted) return;
    // In the address, so that Back returns to the same list.
    const kept = String(new URLSearchParams({ ...(words && { q: words }), ...(shown > pageSize && { shown: String(shown) }) }));
    history.replaceState(history.state, "", kept ? `#/people?${kept}` : "#/people");
    total.textContent = found.length ? count(found.length, "person", "people") : "";
    if (!found.length) return fill(results, await nobody(words));
    const list = el("ul", "people", ...found.slice(0, shown).map(card));
    const more = button("Show more", async () => {
      shown += pageSize;
      await refresh();
      results.querySelectorAll("a")[shown - pageSize]?.focus({ preventScroll: true });
    });
    fill(results, list, found.length > shown && el("div", "row", more));
  };
  search.oninput = () => {
    shown = pageSize;
    attempt(refresh);
  };
  const [server] = await Promise.all([status(), refresh()]);
  if (server.role === "administrator") search.after(suggestionsLink("near-misses", "people"));
  refreshBy(refresh, signal);
}

/** @param {string} words that were searched for */
async function nobody(words) {
  if (words) return empty("Nobody has that name", "Try a part of it. Accents, letter case and the order of words do not matter.");
  if ((await status()).role === "viewer")
    return empty("Nobody yet", "People are listed here once a camera of yours has named them.");
  return empty(
    "Nobody is enrolled yet",
    "Add a few clear photos of someone, or click a face on the Live page and give it a name.",
  );
}

/** @param {import("./api.js").Person} p */
function card(p) {
  const name = el("strong", { dir: "auto", title: labelOf(p) }, labelOf(p));
  return el("li", {}, el("a", { href: `#/people/${p.id}` }, portraitOf(p), name, el("span", "quiet", count(p.photos, "photo"))));
}
