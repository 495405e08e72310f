/** One sighting: what was seen, why it was judged so, and the user's corrections. */
import { api } from "./api.js";
import { allCorrectButtons } from "./correct.js";
import { confirmLoss } from "./dialogs.js";
import { avatar, button, el } from "./dom.js";
import { lasting, percent, when, who } from "./format.js";
import { refresh } from "./refresh.js";

/** @type {Record<string, string>} */
const reviews = { correct: "confirmed", someone_else: "named by you", not_this_person: "corrected", not_a_person: "dismissed" };

/**
 * @param {import("./api.js").Sighting} s
 * @returns {HTMLElement}
 */
export function sightingCard(s) {
  const crop = s.has_crop && `api/sightings/${s.id}/crop.jpg`;
  const remove = async () => {
    const loss = s.review
      ? "It is removed for good. Your correction of it stays, with one picture, under Corrections."
      : "It is removed for good.";
    if (await confirmLoss("Delete this sighting?", loss, "Delete")) await api("DELETE", `sightings/${s.id}`).finally(refresh);
  };
  const corrections = allCorrectButtons({
    which: { sighting: s.id },
    pictures: crop ? [crop] : [],
    person: s.person,
    name: s.name,
    decided: s.review === "correct" || s.review === "someone_else",
    dismissed: s.review === "not_a_person",
  });
  const actions = el("div", "row actions admin", ...corrections, button("Delete", remove, "small danger"));
  const name = s.person
    ? el("a", { href: `#/people/${s.person}` }, who(s))
    : s.review === "not_a_person"
      ? "Not a person"
      : who(s);
  const sure = s.name && el("span", "badge good", percent(s.confidence));
  const title = el("div", "row", el("h2", {}, name), s.review ? el("span", "badge", reviews[s.review]) : sure);
  const heading = el("div", {}, title, el("p", "quiet", `${s.camera} · ${when(s.start)} · ${lasting(s.start, s.end)}`));
  const properties = { id: `sighting-${s.id}`, className: "card sighting", tabIndex: -1 };
  return el("li", properties, avatar(crop, s.name, "large"), heading, evidence(s), actions);
}

/** @param {import("./api.js").Sighting} s */
function evidence({ name, review, evidence: { samples, best, runner_up: second } }) {
  if (!best) return el("p", "quiet of-all-cameras", "Nobody enrolled was at all alike.");
  /**
   * @param {string} term
   * @param {string} value
   */
  const fact = (term, value) => el("div", {}, el("dt", {}, term), el("dd", {}, value));
  return el(
    "dl",
    {},
    (!name || review) && fact("Closest", best.name),
    fact("Votes", `${best.votes} of ${samples}`),
    fact("Similarity", best.similarity.toFixed(2)),
    fact("Runner-up", second ? `${second.name}, ${second.similarity.toFixed(2)}` : "none"),
  );
}
