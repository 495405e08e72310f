/** The Corrections page: every decision, the latest first. */
import { api, path } from "./api.js";
import { describe, givesName, photoEffects, undo } from "./decisions.js";
import { ask } from "./dialogs.js";
import { avatar, button, el, empty, fill } from "./dom.js";
import { count, when } from "./format.js";
import { labelOf } from "./names.js";
import { pagedList } from "./paging.js";

/** @typedef {import("./api.js").Decision} Decision */

/**
 * @param {HTMLElement} page
 * @param {string | null} person an id, to list only those about them
 */
export async function corrections(page, person) {
  /** @type {import("./api.js").Person | null} */
  const p = person ? await api("GET", path`people/${person}`) : null;
  /**
   * @param {string} query
   * @param {Decision} [last]
   * @returns {Promise<Decision[]>}
   */
  const fetchPage = (query, last) => {
    const limit = new URLSearchParams(query).get("limit") ?? "";
    return api("GET", path`decisions?person=${person ?? ""}&before=${last?.id ?? 0}&limit=${limit}`);
  };
  const nothing = empty("No corrections", "Whenever you name, correct, move or merge, it is listed here and can be undone.");
  const list = await pagedList("decisions", fetchPage, card, nothing);
  const about = p
    ? el(
        "p",
        "quiet",
        "About ",
        el("a", { href: `#/people/${p.id}` }, labelOf(p)),
        ". ",
        el("a", { href: "#/corrections" }, "Show all"),
      )
    : el("p", "quiet", "Each holds until it is undone, or a later one overrules it.");
  fill(page, el("div", {}, el("h1", {}, "Corrections"), about), list);
}

/** @param {Decision} d */
function card(d) {
  const sentence = d.person ? el("a", { href: `#/people/${d.person}` }, describe(d)) : describe(d);
  const text = el(
    "div",
    "grow",
    el("strong", {}, sentence),
    el("p", "quiet", photoEffects(d)),
    el("p", "quiet", `${when(d.made)} · by ${d.author} `, !d.stands && el("span", "badge bad", "overruled")),
  );
  const picture =
    d.kind === "merge" || d.kind === "apart" ? `api/people/${d.person}/portrait.jpg` : `api/decisions/${d.id}/crop.jpg`;
  const action = button("Undo", () => askToUndo(d), "small");
  return el("li", "card", avatar(picture, d.name, "large"), text, action);
}

/**
 * It always asks, since the face may be gone, and the correction then cannot be made again.
 * @param {Decision} d
 */
async function askToUndo(d) {
  const erases = givesName(d) && d.photos_added > 0;
  const effects = [
    describe(d),
    erases && `Undoing erases the ${count(d.photos_added, "photo")} that it added, unless another correction needs them.`,
    d.photos_removed > 0 && d.stands && "Whoever lost photos by it gets them back.",
    (d.kind === "is" || d.kind === "move_photo") && `If it added ${d.name}, and they have nothing else, they are removed.`,
    d.kind === "merge" && "They become two people again, each with their own photos.",
    d.kind === "apart" && "They may be suggested as a pair again.",
  ];
  const content = effects.map((text) => text && el("p", {}, text));
  if (await ask("Undo this correction?", content, "Undo", erases ? "danger" : "primary")) await undo([d]);
}
