/** The moments at which somebody appears, in indexed files and on cameras. */
import { path } from "./api.js";
import { correctButton, labels, refuseName } from "./correct.js";
import { avatar, button, el } from "./dom.js";
import { count, percent, placeOf, span, timeOf } from "./format.js";
import { pagedList } from "./paging.js";
import { pendingReader } from "./pending.js";

/**
 * @param {{id: string, video: string | null, source: string, start: number, end: number}} t
 * @param {import("./dom.js").Child[]} more
 */
export function trackCard(t, ...more) {
  const place = t.video ? `#/videos/${t.video}?t=${t.start}` : path`#/activity?sighting=${t.id}`;
  const link = el(
    "a",
    { href: place, title: t.source },
    avatar(`api/tracks/${t.id}/crop.jpg`, null, "large"),
    el("strong", {}, placeOf(t)),
    el("span", "quiet", timeOf(t)),
  );
  return el("li", "card", link, ...more);
}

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
    const refuse = button(labels.not, () => refuseName(face), "small");
    return trackCard(a, sureness(a), el("div", "row", refuse, correctButton(face)));
  };
  const { get, note } = pendingReader(signal);
  const { total, summary, list } = await results((query) => get(`appearances?person=${p.id}&${query}`), card);
  const sheet = el("a", { href: `api/appearances.csv?person=${p.id}`, download: "" }, "Export CSV");
  return total > 0 ? el("section", "stack", el("div", "row", el("h2", "grow", summary), sheet), note, list) : note;
}
