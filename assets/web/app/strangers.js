/** The wall of faces to name, and one stranger's tracks. */
import { api, path } from "./api.js";
import { trackCard } from "./appearances.js";
import { askWho, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el, empty, fill, toast } from "./dom.js";
import { count, span } from "./format.js";
import { pagedList } from "./paging.js";

/** @typedef {import("./api.js").Stranger} Stranger */

/** @param {Stranger} s */
const portrait = (s) => avatar(`api/tracks/${s.tracks[0].id}/crop.jpg`, null, "large");

/** @param {Stranger} s */
const summary = (s) => `${count(s.count, "time")}, ${span(s.seconds)}`;

/**
 * Resolves to the person, unless the user cancels.
 * @param {Stranger} s
 * @returns {Promise<import("./api.js").Person | undefined>}
 */
async function name(s) {
  const faces = s.tracks.slice(0, 4).map((t) => avatar(`api/tracks/${t.id}/crop.jpg`, null, "large"));
  const subject = await askWho("Who is this?", [el("div", "row", ...faces)], "Save");
  const person = subject && (await insist((answers) => api("POST", `strangers/${s.id}/name`, { ...subject, ...answers })));
  if (person) toast(`${person.name} is enrolled.`);
  return person;
}

/** @param {HTMLElement} page */
export async function strangers(page) {
  /** @type {Set<number>} */
  const chosen = new Set();
  const merge = button(
    "Merge the chosen",
    async () => {
      const [into, ...rest] = chosen;
      try {
        for (const id of rest) await api("POST", `strangers/${id}/merge`, { into });
      } finally {
        await strangers(page);
      }
    },
    "primary floating",
  );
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
      portrait(s),
      el("strong", {}, `Stranger ${s.id}`),
      el("span", "quiet", summary(s)),
    );
    return el(
      "li",
      "card",
      box,
      link,
      button("Name", async () => (await name(s)) && strangers(page), "small"),
    );
  };
  const nobody = empty("No strangers", "Faces with no name, from cameras and from indexed videos, are grouped here.");
  const wall = await pagedList("faces", (query) => api("GET", `strangers?${query}`), card, nobody);
  const advice = el("p", "quiet", "Name a face, and it is named everywhere. Tick those that are one person, to merge them.");
  fill(page, el("div", {}, el("h1", {}, "Strangers"), advice), wall, merge);
}

/**
 * @param {HTMLElement} page
 * @param {string} id
 */
export async function stranger(page, id) {
  const route = path`strangers/${id}`;
  /** @type {Stranger} */
  const s = await api("GET", `${route}?limit=4`);
  const enrol = async () => {
    const person = await name(s);
    if (person) location.hash = `#/people/${person.id}`;
  };
  const erase = async () => {
    if (!(await confirmLoss("Erase this stranger?", "Their tracks and sightings are removed for good.", "Erase"))) return;
    await api("DELETE", route);
    location.hash = "#/strangers";
  };
  /** @param {Stranger["tracks"][0]} t */
  const card = (t) => {
    const moveOut = async () => {
      toast(`That is now stranger ${(await api("POST", `tracks/${t.id}/move`, {})).stranger}.`);
      await stranger(page, id);
    };
    return trackCard(t, s.count > 1 && button("Someone else", moveOut, "small"));
  };
  const title = el("div", "grow", el("h1", {}, `Stranger ${s.id}`), el("p", "quiet", `Seen ${summary(s)}`));
  const tracks = await pagedList("faces", async (query) => (await api("GET", `${route}?${query}`)).tracks, card, false);
  fill(page, el("div", "row", title, button("Erase", erase, "danger"), button("Name", enrol, "primary")), tracks);
}
