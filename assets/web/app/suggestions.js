/** The Suggestions page: pairs who may be one person, and faces that nearly got a name. */
import { api, status } from "./api.js";
import { announce, decideBy } from "./decisions.js";
import { avatar, button, el, empty, fill } from "./dom.js";
import { count } from "./format.js";
import { mergePair } from "./merge.js";
import { labelOf, portraitOf } from "./names.js";
import { nearMisses } from "./near-misses.js";
import { pendingReader } from "./pending.js";
import { refresh } from "./refresh.js";

/**
 * @typedef {import("./api.js").Person} Person
 * @typedef {import("./api.js").Stranger} Stranger
 * @typedef {{person: Person, count: number}} Question
 */

const [mostPairs, facesEach, peopleAtOnce] = [24, 24, 5];

/**
 * A link to this page, which gains a badge once it is known that there is something.
 * @param {string[]} kinds of suggestion to count
 */
export function suggestionsLink(...kinds) {
  const link = el("a", { className: "button suggested", href: "#/people?suggestions" }, "Suggestions");
  Promise.all(kinds.map((kind) => api("GET", `suggestions/${kind}?wait=2&limit=${mostPairs}`))).then(
    (lists) => lists.flat().length && link.append(el("span", "badge good", String(lists.flat().length))),
    () => {}, // the page itself would say why
  );
  return link;
}

/**
 * @param {string} route
 * @param {object} body
 */
async function decide(route, body) {
  try {
    announce(await decideBy("POST", route, body));
  } finally {
    await refresh();
  }
}

/**
 * @param {HTMLElement[]} sides
 * @param {HTMLElement} merge
 * @param {() => unknown} tellApart
 */
const pairCard = (sides, merge, tellApart) =>
  el("li", "card", el("div", "compared", ...sides), el("div", "row", button("Not the same", tellApart), merge));

/** @param {{both: Person[]}} pair */
function peopleCard({ both }) {
  const sides = both.map((p) =>
    el(
      "a",
      { href: `#/people/${p.id}` },
      portraitOf(p),
      el("strong", { dir: "auto" }, labelOf(p)),
      el("small", {}, count(p.photos, "photo")),
    ),
  );
  return pairCard(
    sides,
    button("Merge…", () => mergePair(both), "primary"),
    () => decide(`people/${both[0].id}/differ`, { from: both[1].id }),
  );
}

/** @param {{both: Stranger[]}} pair */
function strangersCard({ both }) {
  const sides = both.map((s) =>
    el(
      "a",
      { href: `#/strangers/${s.id}` },
      avatar(`api/tracks/${s.tracks[0].id}/crop.jpg`, null, "large"),
      el("strong", {}, `Stranger ${s.id}`),
      el("small", {}, `seen ${count(s.count, "time")}`),
    ),
  );
  const [more, less] = both.toSorted((a, b) => b.count - a.count);
  const merge = button("Merge", () => decide(`strangers/${less.id}/merge`, { into: more.id }), "primary");
  return pairCard(sides, merge, () => decide(`strangers/${less.id}/differ`, { from: more.id }));
}

/**
 * @param {string} title
 * @param {HTMLElement[]} cards
 */
function pairs(title, cards) {
  const advice = el("p", "quiet", "They look alike, and were never in view together. “Not the same” is remembered.");
  return cards.length > 0 && el("section", "stack", el("div", {}, el("h2", {}, title), advice), el("ul", "pairs", ...cards));
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function suggestions(page, signal) {
  const [named, grouped] = [pendingReader(signal), pendingReader(signal)];
  const { watch } = await status();
  /** @type {[Question[], {both: Person[]}[], {both: Stranger[]}[]]} */
  const [questions, people, strangers] = await Promise.all([
    named.get("suggestions/near-misses"),
    api("GET", `suggestions/people?wait=2&limit=${mostPairs}`),
    watch ? grouped.get(`suggestions/strangers?limit=${mostPairs}`) : [],
  ]);
  const nothing = questions.length + people.length + strangers.length === 0;
  const asked = el("div", "stack");
  const askMore = async (most = peopleAtOnce) => {
    const some = questions.splice(0, most).map((q) => nearMisses(q.person, (route) => api("GET", `${route}&wait=0`), facesEach));
    asked.append(...(await Promise.all(some)).flatMap((section) => section ?? []));
    more.textContent = `Ask about ${count(questions.length, "more person", "more people")}`;
    more.hidden = questions.length === 0;
  };
  const more = button("", () => askMore());
  await askMore(Math.max(peopleAtOnce, document.querySelectorAll("main .near-misses").length)); // a refresh shows as many
  fill(
    page,
    el("div", "row", el("h1", "grow", "Suggestions"), el("a", { className: "button", href: "#/people" }, "All people")),
    named.note,
    grouped.note,
    nothing && empty("Nothing to ask", "Faces that nearly get a name show here, and so do people or strangers who may be one."),
    pairs("Enrolled twice?", people.map(peopleCard)),
    asked,
    el("div", "row", more),
    pairs("One stranger?", strangers.map(strangersCard)),
  );
}
