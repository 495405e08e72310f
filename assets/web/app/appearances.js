/** The moments at which somebody appears, in indexed files and on cameras. */
import { path } from "./api.js";
import { openable } from "./close-up.js";
import { correctButton, correctFace, labels, refuseName } from "./correct.js";
import { el } from "./dom.js";
import { exportMenu } from "./exports.js";
import { count, percent, placeOf, span, timeOf } from "./format.js";
import { pagedList } from "./paging.js";
import { pendingReader } from "./pending.js";

/** @typedef {{id: string, video: string | null, source: string, start: number, end: number}} Seen */

/**
 * The link to the video or the visit in which a face was seen.
 * @param {Seen} t
 */
export const originOf = (t) =>
  t.video
    ? { href: `#/videos/${t.video}?t=${t.start}`, label: "Show in its file" }
    : { href: path`#/activity?sighting=${t.id}`, label: "Show the visit" };

/**
 * @param {Seen} t
 * @returns {import("./close-up.js").CloseUp}
 */
export const closeUpOf = (t) => ({
  picture: `api/tracks/${t.id}/crop.jpg`,
  title: placeOf(t),
  note: timeOf(t),
  origin: originOf(t),
});

/**
 * @param {Seen} t
 * @param {() => import("./close-up.js").CloseUp} closeUp
 * @param {import("./dom.js").Child[]} more
 */
export function seenCard(t, closeUp, ...more) {
  const link = el("a", { href: originOf(t).href, title: t.source }, el("strong", {}, placeOf(t)), el("span", "quiet", timeOf(t)));
  return el("li", "card seen", openable(closeUp), link, ...more);
}

/**
 * @param {Seen} t
 * @param {import("./dom.js").Child[]} more
 */
export const trackCard = (t, ...more) => seenCard(t, () => closeUpOf(t), ...more);

/**
 * Says how an appearance came by its name.
 * @param {import("./api.js").Appearance} a
 */
export const sureness = (a) =>
  a.decided ? el("span", "badge", "named by you") : el("span", "badge good", percent(a.confidence));

/**
 * Resolves to a summary, and the list below it.
 * @param {(query: string) => Promise<import("./api.js").Found>} search
 * @param {(a: import("./api.js").Appearance) => HTMLElement} card
 */
export async function results(search, card) {
  let [total, summary] = [0, ""];
  /** @param {string} query */
  const fetchPage = async (query) => {
    const found = await search(query);
    [total, summary] = [found.count, `${count(found.count, "appearance")}, ${span(found.seconds)} on screen`];
    return found.appearances;
  };
  const list = await pagedList("faces", fetchPage, card, false);
  return { total, summary, list };
}

/**
 * The part of a person's page that lists where they appear.
 * @param {import("./api.js").Person} p
 * @param {AbortSignal} signal
 */
export async function appearancesOf(p, signal) {
  /** @param {import("./api.js").Appearance} a */
  const card = (a) => {
    const pictures = [`api/tracks/${a.id}/crop.jpg`];
    const face = { which: { sighting: a.id }, pictures, person: p.id, name: p.name, decided: a.decided };
    const actions = [
      { label: labels.not, act: () => refuseName(face) },
      { label: "Change", act: () => correctFace(face) },
    ];
    return seenCard(a, () => ({ ...closeUpOf(a), actions }), el("div", "row", sureness(a), correctButton(face)));
  };
  const { get, note } = pendingReader(signal);
  const { total, summary, list } = await results((query) => get(`appearances?person=${p.id}&${query}`), card);
  const head = el("div", "row", el("h2", "grow", summary), exportMenu({ person: p.id }));
  return total > 0 ? el("section", "stack", head, note, list) : note;
}
