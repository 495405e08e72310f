/** The moments at which somebody appears in indexed files. */
import { api, path } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { avatar, button, el } from "./dom.js";
import { clock, count, fileName, percent, span } from "./format.js";
import { pagedList } from "./paging.js";

/**
 * @param {{id: string, video: string | null, source: string, start: number, end: number}} t
 * @param {import("./dom.js").Child[]} more
 */
export function trackCard(t, ...more) {
  const place = t.video ? `#/videos/${t.video}?t=${t.start}` : path`#/activity?camera=${t.source}`;
  const time = t.video ? `${clock(t.start)} to ${clock(t.end)}` : new Date(1000 * t.start).toLocaleString();
  const link = el(
    "a",
    { href: place, title: t.source },
    avatar(`api/tracks/${t.id}/crop.jpg`, null, "large"),
    el("strong", {}, t.video ? fileName(t.source) : t.source),
    el("span", "quiet", time),
  );
  return el("li", "card", link, ...more);
}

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
 * A person's part of the archive, if they have any.
 * @param {import("./api.js").Person} p
 * @param {() => Promise<void>} refresh
 */
export async function appearancesOf(p, refresh) {
  /** @param {import("./api.js").Appearance} a */
  const card = (a) => {
    const refuse = async () => {
      if (await confirmLoss(`Not ${p.name}?`, "This face, and others much like it, lose the name.", "Take the name away"))
        await api("DELETE", `tracks/${a.id}/name`).then(refresh);
    };
    return trackCard(a, el("span", "badge good", percent(a.confidence)), button("Not this person", refuse, "small"));
  };
  const { total, summary, list } = await results((query) => api("GET", `appearances?person=${p.id}&${query}`), card);
  const sheet = el("a", { href: `api/appearances.csv?person=${p.id}`, download: "" }, "Export CSV");
  return total > 0 && el("section", "stack", el("div", "row", el("h2", "grow", summary), sheet), list);
}
