/** Makes two people one, or says that they are two. */
import { api, path } from "./api.js";
import { announce, decideBy } from "./decisions.js";
import { ask, askAndSave, askName, captioned, choice, insist } from "./dialogs.js";
import { el } from "./dom.js";
import { count } from "./format.js";
import { labelOf, portraitOf, sameName } from "./names.js";
import { personPicker } from "./person-picker.js";
import { refresh } from "./refresh.js";

/** @typedef {import("./api.js").Person} Person */

/** @type {import("./dialogs.js").Doubt} */
const mergeAnyway = {
  title: "Merge two who were seen together?",
  warning: "Do so only if one person was in view twice, as in a mirror or on a screen.",
  action: "Merge anyway",
};

/**
 * @param {string} from an id, as is into
 * @param {string} into
 */
async function merge(from, into) {
  const decision = await insist((answers) => decideBy("POST", path`people/${from}/merge`, { into, ...answers }), mergeAnyway);
  if (!decision) return;
  announce(decision);
  if (location.hash === `#/people/${from}`) location.replace(`#/people/${into}`);
  else await refresh();
}

/**
 * A person as a button that answers its dialog with their id.
 * @param {Person} p
 * @param {string} action
 */
const personChoice = (p, action) =>
  choice(p.id, "pick", captioned(portraitOf(p), el("strong", {}, action), el("small", {}, count(p.photos, "photo"))));

/**
 * Asks whom to merge somebody into. Those who look like them come first.
 * @param {Person} p
 */
export async function mergeIntoSomebody(p) {
  /** @type {{both: Person[]}[]} */
  const pairs = await api("GET", path`suggestions/people?person=${p.id}&wait=0`);
  const picker = await personPicker({ except: p.id, enrolledOnly: true, likely: pairs.map(({ both }) => both[1].id) });
  const effect = `The photos and sightings of ${labelOf(p)} go to the person you choose, whose name stays. It can be undone.`;
  const head = el("div", "row", portraitOf(p), el("p", "grow", effect));
  await askAndSave("Merge into someone else", [head, picker.element], "Merge", async () =>
    merge(p.id, (await picker.subject()).person ?? ""),
  );
}

/**
 * Merges two people, under the name that the user chooses.
 * @param {Person[]} both
 */
export async function mergePair(both) {
  const choices = el("div", "compared", ...both.map((p) => personChoice(p, `Keep ${labelOf(p)}`)));
  const into = await ask("Merge under which name?", [
    choices,
    el("p", "quiet", "The other’s photos and sightings go to them. It can be undone."),
  ]);
  if (into) await merge(both[0].id === into ? both[1].id : both[0].id, into);
}

/**
 * Renames a person. If somebody has that name, it asks whether they are one.
 * @param {Person} p
 */
export function rename(p) {
  return askName("Rename", "Save", p.name, async (name) => {
    /** @type {Person[]} */
    const found = sameName(name, p.name) ? [] : await api("GET", path`people?q=${name}`);
    const namesakes = found.filter((other) => sameName(other.name, name));
    const answer = namesakes.length ? await askIfSame(p, namesakes) : "yes";
    if (answer === "yes") await api("PATCH", path`people/${p.id}`, { name }).then(refresh);
    else if (answer) await merge(p.id, answer);
  });
}

/**
 * @param {Person} p
 * @param {Person[]} namesakes
 */
function askIfSame(p, namesakes) {
  const choices = namesakes.map((other) => personChoice(other, `Merge into ${labelOf(other)}`));
  const faces = el("div", "compared", captioned(portraitOf(p), labelOf(p)), ...choices);
  const advice = el("p", "quiet", "If this is the same person, merge them. If not, two people can share a name.");
  Object.assign(advice, { tabIndex: -1, autofocus: true }); // or a second Enter would merge
  return ask(`Somebody is already called ${namesakes[0].name}`, [faces, advice], "Only rename", "");
}
