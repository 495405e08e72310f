/** One sighting: what was seen, why it was judged so, and the user's corrections. */
import { api } from "./api.js";
import { askWho, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el } from "./dom.js";
import { lasting, percent, when, who } from "./format.js";

/** @type {Record<string, string>} */
const reviews = { correct: "confirmed", someone_else: "corrected", not_this_person: "corrected", not_a_person: "dismissed" };

/**
 * @param {import("./api.js").Sighting} s
 * @returns {HTMLElement}
 */
export function sightingCard(s) {
  const picture = () => avatar(s.has_crop && `api/sightings/${s.id}/crop.jpg`, s.name, "large");
  /** @param {object} body */
  const review = async (body) => {
    const changed = await insist((answers) => api("POST", `sightings/${s.id}/review`, { ...body, ...answers }));
    if (!changed) return;
    const next = sightingCard(changed);
    card.replaceWith(next);
    next.focus();
  };
  const someoneElse = async () => {
    const subject = await askWho("Who is this?", [picture()], "Save");
    if (subject) await review({ review: "someone_else", ...subject });
  };
  const remove = async () => {
    if (await confirmLoss("Delete this sighting?", "It is removed for good.", "Delete"))
      await api("DELETE", `sightings/${s.id}`).then(() => card.remove());
  };
  const actions = el(
    "div",
    "row actions",
    s.name && !s.review && button("Correct", () => review({ review: "correct" }), "small"),
    button(s.name ? "This is someone else" : "Name this face", someoneElse, "small"),
    s.name && button("Not this person", () => review({ review: "not_this_person" }), "small"),
    s.review !== "not_a_person" && button("Not a person", () => review({ review: "not_a_person" }), "small"),
    button("Delete", remove, "small danger"),
  );
  const name = s.person
    ? el("a", { href: `#/people/${s.person}` }, who(s))
    : s.review === "not_a_person"
      ? "Not a person"
      : who(s);
  const sure = s.name && el("span", "badge good", percent(s.confidence));
  const title = el("div", "row", el("h2", {}, name), s.review ? el("span", "badge", reviews[s.review]) : sure);
  const heading = el("div", {}, title, el("p", "quiet", `${s.camera} · ${when(s.start)} · ${lasting(s.start, s.end)}`));
  const card = el("li", { className: "card sighting", tabIndex: -1 }, picture(), heading, evidence(s), actions);
  return card;
}

/** @param {import("./api.js").Sighting} s */
function evidence({ name, review, evidence: { samples, best, runner_up: second } }) {
  if (!best) return el("p", "quiet", "Nobody enrolled was at all alike.");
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
