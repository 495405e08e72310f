/** One sighting: its card, and why it was judged so. */
import { avatar, button, el } from "./dom.js";
import { lasting, percent, timeOfDay, who } from "./format.js";
import { correctSightings, cropOf } from "./sighting-menu.js";

/** @typedef {import("./api.js").Sighting & {cursor: string, has_clip: boolean, ongoing?: boolean}} Sighting */

/** @type {Record<string, string>} */
const reviews = { correct: "confirmed", someone_else: "named by you", not_this_person: "name removed" };

/** @param {Sighting} s */
export const titleOf = (s) => (s.review === "not_a_person" ? "Ignored" : who(s));

/** @param {Sighting} s */
export const lengthOf = (s) => (s.ongoing ? "going on" : lasting(s.start, s.end));

/** @param {Sighting} s */
export const reviewOf = (s) => s.review && reviews[s.review] && el("span", "badge", reviews[s.review]);

/**
 * Whether it may yet grow, or gain a clip, with no event to say so.
 * @param {Sighting} s
 */
export const unsettled = (s) => s.ongoing || Date.now() - Date.parse(s.end) < 30_000;

/**
 * @param {Sighting} s
 * @param {string} href opens it
 */
export function sightingCard(s, href) {
  const length = el(
    "span",
    s.ongoing ? "length ongoing" : "length",
    s.has_clip && el("span", { ariaLabel: "Clip" }, "▶\ufe0e "),
    lengthOf(s),
  );
  const about = `${timeOfDay(s.start)} · ${s.camera}`;
  const link = el(
    "a",
    { href, draggable: false },
    el("div", "still", avatar(cropOf(s), s.name, "large"), reviewOf(s), length),
    el("h3", { title: titleOf(s), dir: "auto" }, titleOf(s)),
    el("p", { className: "quiet", title: about }, about),
  );
  const box = el("input", { type: "checkbox", className: "admin", value: s.id, ariaLabel: `Choose ${titleOf(s)}, ${about}` });
  const menu = button("⋯", () => correctSightings([s]), "more admin");
  menu.ariaLabel = menu.title = "Correct or delete";
  const card = el("li", { id: `sighting-${s.id}`, className: "card sighting" }, link, box, menu);
  card.dataset.status = s.status;
  return card;
}

/** @param {Sighting} s */
export function why({ name, review, confidence, evidence: { samples, best, runner_up: second } }) {
  /**
   * @param {string} term
   * @param {string} value
   */
  const fact = (term, value) => el("div", {}, el("dt", {}, term), el("dd", {}, value));
  const facts =
    best &&
    el(
      "dl",
      {},
      name && !review ? fact("Name", percent(confidence)) : fact("Closest", best.name),
      fact("Votes", `${best.votes} of ${samples}`),
      fact("Similarity", best.similarity.toFixed(2)),
      fact("Runner-up", second ? `${second.name}, ${second.similarity.toFixed(2)}` : "none"),
    );
  return el("details", "why admin", el("summary", {}, "Why?"), facts || el("p", "quiet", "Nobody enrolled was at all alike."));
}
