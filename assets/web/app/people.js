/** The People page. */
import { api, path, status } from "./api.js";
import { askWho } from "./dialogs.js";
import { attempt, avatar, button, el, empty, fill } from "./dom.js";
import { count } from "./format.js";
import { refreshBy } from "./refresh.js";
import { addPhotos, chooseFiles, takePhoto } from "./upload.js";

const pageSize = 120;

/** @param {() => Promise<File[]>} getFiles */
async function addPerson(getFiles) {
  const files = await getFiles();
  if (!files.length) return;
  await askWho("Who is this?", [], "Add", undefined, async (subject) => {
    const person = await addPhotos(subject, files);
    if (!person) throw new Error("no photo was added");
    location.hash = `#/people/${person.id}`;
  });
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function people(page, signal) {
  const search = el("input", { type: "search", placeholder: "Search by name", ariaLabel: "Search by name" });
  const results = el("div", "stack");
  const actions = [
    button("Take a photo", () => addPerson(takePhoto), "admin"),
    button("Add from files", () => addPerson(chooseFiles), "primary admin"),
  ];
  fill(page, el("div", "row", el("h1", "grow", "People"), search, ...actions), results);

  const refresh = async (shown = pageSize) => {
    const words = search.value;
    /** @type {import("./api.js").Person[]} */
    const found = await api("GET", path`people?q=${words}`);
    if (words !== search.value) return;
    if (found.length) {
      const more =
        found.length > shown &&
        el(
          "div",
          "row",
          button("Show more", () => refresh(shown + pageSize)),
        );
      fill(
        results,
        el("p", "quiet", count(found.length, "person", "people")),
        el("ul", "people", ...found.slice(0, shown).map(card)),
        more,
      );
    } else if (words) {
      fill(results, empty("Nobody has that name", "Try a part of it. Accents and letter case do not matter."));
    } else if ((await status()).role === "viewer") {
      fill(results, empty("Nobody yet", "People are listed here once a camera of yours has named them."));
    } else {
      fill(
        results,
        empty(
          "Nobody is enrolled yet",
          "Add a few clear photos of someone, or click a face on the Live page and give it a name.",
        ),
      );
    }
  };
  search.oninput = () => attempt(refresh);
  await refresh();
  refreshBy(refresh, signal);
}

/** @param {import("./api.js").Person} p */
function card(p) {
  const picture = avatar(p.photos > 0 && `api/people/${p.id}/portrait.jpg`, p.name, "large");
  return el(
    "li",
    {},
    el(
      "a",
      { className: "card", href: `#/people/${p.id}` },
      picture,
      el("strong", {}, p.name),
      el("span", "quiet", count(p.photos, "photo")),
    ),
  );
}
