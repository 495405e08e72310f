/** Says what a decision did, and takes it back. */
import { api, Refusal, send } from "./api.js";
import { button, lastingToast, toast } from "./dom.js";
import { count } from "./format.js";
import { refresh } from "./refresh.js";

/** @typedef {import("./api.js").Decision} Decision */

/**
 * The toast that last offered to undo each decision, by its id.
 * @type {Map<number, HTMLElement>}
 */
const offers = new Map();

/**
 * Whether a decision gave a face a name, and so may have taken photos from it.
 * @param {Decision} d
 */
export const givesName = (d) => d.kind === "is" || d.kind === "confirm";

/**
 * What was decided, in a sentence.
 * @param {Decision} d
 */
export function describe(d) {
  const name = d.name ?? "somebody";
  const faces = d.faces > 1 ? `These ${count(d.faces, "face")} are` : "This face is";
  const stranger = d.stranger ? `stranger ${d.stranger}` : "a stranger";
  return {
    is: `${faces} ${name}${d.other ? `, not ${d.other}` : ""}.`,
    confirm: `${faces} confirmed as ${name}${d.other ? `, not ${d.other}` : ""}.`,
    not: `${faces} not ${name}.`,
    not_a_person: `${faces} ignored, as a poster or an object.`,
    move_photo: `This photo is moved to ${name}${d.faces ? ", with the appearance that it was taken from" : ""}.`,
    merge: `${d.other ?? "Somebody"} is merged into ${name}.`,
    same: `Two strangers are merged, as ${stranger}.`,
    differ: d.other_stranger
      ? `Strangers ${d.stranger} and ${d.other_stranger} are not the same person.`
      : `This face is moved out of its group, and is now ${stranger}.`,
    apart: `${name} and ${d.other ?? "somebody who is now merged with them"} are not the same person.`,
  }[d.kind];
}

/**
 * What a correction did to people's photos, or nothing.
 * @param {Decision} d
 */
export function photoEffects(d) {
  if (d.kind === "move_photo" || d.kind === "merge") return ""; // their sentences say it
  const gained = d.photos_added ? `${d.name} gained ${count(d.photos_added, "photo")}.` : "No photo was added.";
  const loser = (d.kind === "not" ? d.name : d.other) ?? "Whoever had this face";
  const lost = `${loser} lost ${count(d.photos_removed, "photo")}.`;
  return [givesName(d) && gained, d.photos_removed && lost].filter(Boolean).join(" ");
}

/**
 * Calls a route that names its decision in a header, and resolves to that decision.
 * @param {string} method
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Decision>}
 */
export async function decideBy(method, route, body) {
  const response = await send(method, route, body);
  return api("GET", `decisions/${response.headers.get("Facelive-Decision")}`);
}

/**
 * Says what a decision did, and offers to undo it.
 * @param {Decision} d
 */
export function announce(d) {
  const hidden = d.kind === "not_a_person" && "So are faces much like it.";
  offerUndo([describe(d), hidden, photoEffects(d)].filter(Boolean).join(" "), [d]);
}

/**
 * @param {string} text
 * @param {Decision[]} decisions that one act made, in their order
 */
export function offerUndo(text, decisions) {
  const action = button("Undo", () => undo(decisions), "small");
  const offer = lastingToast(text, action);
  for (const { id } of decisions) {
    offers.get(id)?.remove(); // the server answers a repeated correction with the same decision
    offers.set(id, offer);
  }
}

/**
 * Takes decisions back, the last first, and refreshes the page.
 * @param {Decision[]} decisions
 */
export async function undo(decisions) {
  let undone = 0;
  for (const { id } of [...decisions].reverse()) {
    try {
      await api("DELETE", `decisions/${id}`);
      undone++;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error; // the offer stays, for another try
    }
  }
  for (const { id } of decisions) {
    offers.get(id)?.remove();
    offers.delete(id);
  }
  toast(undone ? "Undone." : "That correction had already been undone or erased.");
  await refresh();
}
