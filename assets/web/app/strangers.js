/** The wall of faces to name, and one stranger's tracks. */
import { api, path } from "./api.js";
import { trackCard } from "./appearances.js";
import { correctButton, correctFace } from "./correct.js";
import { announce, decideBy, offerUndo } from "./decisions.js";
import { confirmLoss } from "./dialogs.js";
import { avatar, button, el, empty, fill, toast } from "./dom.js";
import { count, span } from "./format.js";
import { pagedList } from "./paging.js";
import { pendingReader } from "./pending.js";
import { refresh } from "./refresh.js";
import { suggestionsLink } from "./suggestions.js";

/** @typedef {import("./api.js").Stranger} Stranger */

/** @param {{id: string}} track */
const crop = (track) => `api/tracks/${track.id}/crop.jpg`;

/** @param {Stranger} s */
const summary = (s) => `${count(s.count, "time")}, ${span(s.seconds)}`;

/**
 * All of a stranger's faces, as they are corrected.
 * @param {Stranger} s
 * @returns {import("./correct.js").Shown}
 */
const allFaces = (s) => ({ which: { stranger: s.id }, pictures: s.tracks.slice(0, 3).map(crop), faces: s.count });

/**
 * Merges strangers into the first. One Undo takes back as many as were merged.
 * @param {number[]} ids
 */
async function mergeStrangers([into, ...rest]) {
  const made = [];
  try {
    for (const id of rest) made.push(await decideBy("POST", `strangers/${id}/merge`, { into }));
  } finally {
    if (made.length) offerUndo(`${made.length + 1} strangers are merged, as stranger ${into}.`, made);
    await refresh();
  }
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function strangers(page, signal) {
  /** @type {Set<number>} */
  const chosen = new Set();
  const merge = button("Merge the chosen", () => mergeStrangers([...chosen]), "primary floating");
  merge.hidden = true;
  /** @param {Stranger} s */
  const card = (s) => {
    const box = el("input", { type: "checkbox", ariaLabel: `Choose stranger ${s.id}, to merge` });
    box.onchange = () => {
      chosen[box.checked ? "add" : "delete"](s.id);
      merge.hidden = chosen.size < 2;
    };
    const link = el(
      "a",
      { href: `#/strangers/${s.id}` },
      avatar(crop(s.tracks[0]), null, "large"),
      el("strong", {}, `Stranger ${s.id}`),
      el("span", "quiet", summary(s)),
    );
    return el("li", "card", box, link, correctButton(allFaces(s)));
  };
  const nobody = empty("No strangers", "Faces with no name, from cameras and from indexed videos, are grouped here.");
  const { get, note } = pendingReader(signal);
  const wall = await pagedList("faces", (query) => get(`strangers?${query}`), card, nobody);
  const advice = el("p", "quiet", "Name a face, and it is named everywhere. Tick those that are one person, to merge them.");
  const head = el("div", "row", el("div", "grow", el("h1", {}, "Strangers"), advice), suggestionsLink("strangers"));
  fill(page, head, note, wall, merge);
}

/**
 * @param {HTMLElement} page
 * @param {string} id
 */
export async function stranger(page, id) {
  const route = path`strangers/${id}`;
  /** @type {Stranger} */
  const s = await api("GET", `${route}?limit=4`);
  const erase = async () => {
    const loss = `Their ${count(s.count, "appearance")}, and any corrections about them, are removed for good.`;
    if (!(await confirmLoss("Erase this stranger?", loss, "Erase"))) return;
    await api("DELETE", route).finally(refresh);
    toast(`Stranger ${s.id} is erased.`);
  };
  /** @param {Stranger["tracks"][0]} t */
  const card = (t) => {
    const moveOut = async () => {
      announce(await decideBy("POST", `tracks/${t.id}/move`, {}));
      await refresh();
    };
    const face = { which: { sighting: t.id }, pictures: [crop(t)] };
    return trackCard(t, s.count > 1 && el("div", "row", button("Move out", moveOut, "small"), correctButton(face)));
  };
  const name = button(s.count > 1 ? "Name all" : "Name", () => correctFace(allFaces(s)), "primary");
  const title = el("div", "grow", el("h1", {}, `Stranger ${s.id}`), el("p", "quiet", `Seen ${summary(s)}`));
  const tracks = await pagedList("faces", async (query) => (await api("GET", `${route}?${query}`)).tracks, card, false);
  fill(page, el("div", "row", title, button("Erase", erase, "danger"), name), tracks);
}
