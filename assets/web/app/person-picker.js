/** Picks a person by their face, or a new name. */
import { api, path } from "./api.js";
import { avatar, el, fill } from "./dom.js";
import { count } from "./format.js";
import { labelOf, nearlySameName, portraitOf, sameName } from "./names.js";

/** @typedef {import("./api.js").Person} Person */

const mostShown = 36;

/** @param {string} value */
export const nameInput = (value) =>
  el("input", { required: true, pattern: ".*\\S.*", maxLength: 200, autofocus: true, autocomplete: "off", dir: "auto", value });

/**
 * @param {string} value
 * @param {HTMLElement} picture
 * @param {string} name
 * @param {string} note
 */
function tile(value, picture, name, note, className = "") {
  const radio = el("input", { type: "radio", name: "who", value });
  return el("label", { className, title: name }, radio, picture, el("strong", { dir: "auto" }, name), el("small", {}, note));
}

/**
 * Resolves once it shows the people.
 * @param {object} [options]
 * @param {string} [options.except] the id of somebody to leave out
 * @param {boolean} [options.enrolledOnly] offers no new person
 * @param {string[]} [options.likely] the ids of those to show first
 */
export async function personPicker({ except, enrolledOnly, likely = [] } = {}) {
  const input = nameInput("");
  const tiles = el("div", { className: "picker", role: "radiogroup", ariaLabel: "People" });
  const note = el("p", { className: "quiet", role: "status" });
  const checked = () => [...tiles.querySelectorAll("input")].find((radio) => radio.checked);
  let byHand = false;

  const load = async () => {
    const typed = input.value;
    /** @type {Person[]} */
    const found = await api("GET", path`people?q=${typed}`);
    if (typed !== input.value || byHand) return;
    const name = typed.trim();
    const rank = (/** @type {Person} */ p) => (name && nearlySameName(p.name, name) ? 0 : likely.includes(p.id) ? 1 : 2);
    const people = found.filter((p) => p.id !== except).sort((a, b) => rank(a) - rank(b));
    const [same, near] = [people.filter((p) => sameName(p.name, name)), people.filter((p) => rank(p) === 0)];
    const all = people.slice(0, mostShown).map((p) => {
      const alike = likely.includes(p.id);
      return tile(p.id, portraitOf(p), labelOf(p), alike ? "looks alike" : count(p.photos, "photo"), alike ? "likely" : "");
    });
    if (name && !enrolledOnly)
      all.splice(near.length, 0, tile("new", avatar(false, "+", "large"), name, same.length ? "another person" : "new person"));
    fill(tiles, ...all);
    // Only what is beyond doubt is chosen for the user.
    const plain = same.length === 1 ? same[0].id : near.length === 0 && "new";
    for (const radio of tiles.querySelectorAll("input")) radio.checked = radio.value === plain;
    const more =
      people.length > mostShown && `Type a name to find the other ${count(people.length - mostShown, "person", "people")}.`;
    fill(note, more || (all.length === 0 && name && "Nobody has that name."));
  };
  tiles.onchange = () => {
    [byHand, input.required] = [true, false];
  };
  input.oninput = () => {
    [byHand, input.required] = [false, true];
    load().catch(() => {}); // saving asks again, and says why
  };
  await load();

  /** @returns {Promise<import("./api.js").Subject>} */
  const subject = async () => {
    if (!byHand) await load(); // what shows may be from before the last key
    const choice = checked()?.value;
    if (choice) return choice === "new" ? { name: input.value.trim(), new: true } : { person: choice };
    throw new Error(tiles.children.length ? "choose one of the faces" : `nobody is called ${input.value}`);
  };
  return { element: el("div", "stack", el("label", {}, "Name", input), tiles, note), subject };
}
