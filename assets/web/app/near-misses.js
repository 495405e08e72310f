/** Asks "Is this Ada?" of the faces that nearly got her name. */
import { api, path, Refusal } from "./api.js";
import { closeUpOf, seenCard } from "./appearances.js";
import { offerUndo, photoEffects } from "./decisions.js";
import { insist } from "./dialogs.js";
import { button, el } from "./dom.js";
import { count } from "./format.js";
import { labelOf, portraitOf } from "./names.js";
import { refresh } from "./refresh.js";

/** @typedef {"yes" | "no"} Answer */

/**
 * What the user has marked and not yet saved, by person and face. It outlasts a refresh, and a look at a video.
 * @type {Map<string, Answer>}
 */
const marks = new Map();

/**
 * Resolves to nothing if there is nothing to ask.
 * @param {import("./api.js").Person} p
 * @param {(route: string) => Promise<import("./api.js").Found>} get
 * @param {number} most how many faces to ask about at once
 */
export async function nearMisses(p, get, most) {
  const route = path`people/${p.id}/near-misses`;
  const found = await get(`${route}?limit=${most}`);
  const faces = found.appearances;
  if (!faces.length) return undefined;
  /** @param {{id: string}} a */
  const key = (a) => `${p.id} ${a.id}`;
  /** @param {Answer | undefined} answer */
  const marked = (answer) => faces.filter((a) => marks.get(key(a)) === answer);

  /**
   * @param {{id: string}[]} some
   * @param {Answer | undefined} answer
   */
  const mark = (some, answer) => {
    for (const a of some) answer ? marks.set(key(a), answer) : marks.delete(key(a));
    for (const [i, card] of cards.entries()) {
      card.dataset.answer = marks.get(key(faces[i])) ?? "";
      for (const box of card.querySelectorAll("input")) box.checked = box.value === card.dataset.answer;
    }
    const left = marked(undefined).length;
    save.textContent = left < faces.length ? `Save ${count(faces.length - left, "answer")}` : "Save";
    save.disabled = left === faces.length;
    rest.disabled = left === 0;
  };

  const send = async () => {
    const [yes, no] = [marked("yes"), marked("no")];
    const answers = { yes: yes.map((a) => a.id), no: no.map((a) => a.id) };
    /** @type {import("./api.js").Decision[] | undefined} */
    const made = await insist((more) => api("POST", route, { ...answers, ...more })).catch((error) => {
      if (error instanceof Refusal) refresh(); // a face has gone, or has a name by now
      throw error;
    });
    if (!made) return;
    mark(faces, undefined);
    const said = [
      yes.length && `${count(yes.length, "face is", "faces are")} ${p.name}.`,
      no.length && `${count(no.length, "face is", "faces are")} not ${p.name}.`,
    ];
    offerUndo([...said, ...made.map(photoEffects)].filter(Boolean).join(" "), made);
    await refresh();
  };

  /** @param {import("./api.js").Appearance} a */
  const card = (a) => {
    /** @type {[Answer, string][]} */
    const answers = [
      ["yes", "Yes"],
      ["no", "No"],
    ];
    const boxes = answers.map(([value, label]) => {
      const box = el("input", { type: "checkbox", value, onchange: () => mark([a], box.checked ? value : undefined) });
      return el("label", value, box, label);
    });
    const actions = answers.map(([value, label]) => ({
      label: `${label} (${label[0]})`,
      key: value[0],
      moveOn: true,
      act: () => mark([a], value),
    }));
    const closeUp = () => {
      const seen = closeUpOf(a);
      const note = [seen.title, seen.note, marks.has(key(a)) && `marked ${marks.get(key(a))}`].filter(Boolean).join(" · ");
      return { ...seen, title: `Is this ${labelOf(p)}?`, note: el("span", "row", portraitOf(p, ""), note), actions };
    };
    return seenCard(a, closeUp, el("div", { className: "answers", role: "group", ariaLabel: `Is this ${p.name}?` }, ...boxes));
  };

  const cards = faces.map(card);
  const save = button("Save", send, "primary");
  // Most near misses are somebody else, so each Yes takes a click of its own.
  const rest = button("No to the rest", () => mark(marked(undefined), "no"));
  const some =
    found.count > faces.length ? `The likeliest ${faces.length} of ${count(found.count, "face")}` : count(found.count, "face");
  const title = el(
    "div",
    "grow",
    el("h2", {}, "Is this ", el("a", { href: `#/people/${p.id}` }, labelOf(p)), "?"),
    el("p", "quiet", `${some} that came close. Leave any that you are unsure of.`),
  );
  const effects =
    "Yes gives the name, and up to six of those faces become photos. No keeps the name from that face and from faces much like it.";
  const section = el(
    "section",
    "card near-misses stack",
    el("div", "row", portraitOf(p), title),
    el("ul", "faces asked", ...cards),
    el("div", "row", el("p", "quiet grow", effects), rest, save),
  );
  mark([], undefined);
  return section;
}
