/** The one menu of corrections, for a sighting or for many. Many take one question, and have one Undo. */
import { api, Refusal } from "./api.js";
import { confirmName, correctFace, dismiss, ignoreAnyway, labels, refuseName } from "./correct.js";
import { offerUndo } from "./decisions.js";
import { ask, askWho, confirmLoss } from "./dialogs.js";
import { avatar, el, lastingToast, messageOf, sentence, toast } from "./dom.js";
import { count } from "./format.js";
import { refresh } from "./refresh.js";

/** @typedef {import("./api.js").Sighting} Sighting */

/** @param {Sighting} s */
export const cropOf = (s) => s.has_crop && `api/sightings/${s.id}/crop.jpg`;

/**
 * @param {Sighting} s
 * @returns {import("./correct.js").Shown}
 */
export const faceOf = (s) => ({
  which: { sighting: s.id },
  pictures: [cropOf(s)].flatMap((source) => source || []),
  person: s.person,
  name: s.name,
  decided: s.review === "correct" || s.review === "someone_else",
  dismissed: s.review === "not_a_person",
});

/** @param {Sighting[]} some */
function pictures(some) {
  const most = 7;
  const more = some.length > most && el("span", "quiet", `and ${some.length - most} more`);
  return el("div", "row", ...some.slice(0, most).map((s) => avatar(cropOf(s), s.name)), more);
}

/** @param {Sighting[]} some */
const namesOf = (some) => new Intl.ListFormat("en").format(new Set(some.flatMap((s) => s.name ?? [])));

/**
 * Resolves to whether anything may have been changed.
 * @param {Sighting[]} all
 */
export async function correctSightings(all) {
  const named = all.filter((s) => s.person);
  const choices = [
    {
      label: labels.confirm,
      hint: "The name is right. The face joins their photos.",
      some: named.filter((s) => !faceOf(s).decided),
      one: confirmName,
      many: confirmAll,
    },
    {
      label: named.length ? "Change the name" : "Give a name",
      hint: "Say who it is.",
      some: all,
      one: correctFace,
      many: nameAll,
    },
    { label: labels.not, hint: "It is somebody else, who stays unknown.", some: named, one: refuseName, many: refuseAll },
    {
      label: labels.not_a_person,
      hint: "Nobody was there. Faces much like it are no longer stored.",
      some: all.filter((s) => !faceOf(s).dismissed),
      one: dismiss,
      many: dismissAll,
    },
    { label: "Delete", hint: "Removes it for good, with the video around it.", some: all, many: deleteAll },
  ].filter(({ some }) => some.length);
  const items = choices.map(({ label, hint, some, one }, i) => {
    const part = some.length < all.length ? ` (${some.length} of ${all.length})` : "";
    const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2; // not the second click of a double one
    return el("button", { value: String(i), className: one ? "" : "danger", onclick }, label + part, el("span", "quiet", hint));
  });
  const title = all.length > 1 ? `Correct ${count(all.length, "sighting")}` : `Correct ${all[0].name ?? "this sighting"}`;
  const choice = choices[Number(await ask(title, [pictures(all), el("div", "choices", ...items)]))];
  if (!choice) return false;
  if (all.length > 1 || !choice.one) return choice.many(choice.some);
  await choice.one(faceOf(all[0]));
  return true;
}

/**
 * Makes a change to each sighting, says how that went, and refreshes the page. One that is refused stops no other.
 * @template T
 * @param {Sighting[]} some
 * @param {(s: Sighting) => Promise<T>} change
 * @param {(done: T[]) => void} report
 */
async function changeEach(some, change, report) {
  const progress = el("progress", { max: some.length, value: 0 });
  const busy = lastingToast("Working…", progress);
  /** @type {T[]} */
  const done = [];
  let failure;
  for (const s of some) {
    try {
      done.push(await change(s));
    } catch (error) {
      failure ??= error;
      if (!(error instanceof Refusal)) break; // the server is gone
    }
    progress.value++;
  }
  busy.remove();
  if (done.length) report(done);
  if (failure) {
    const doubted = failure instanceof Refusal && (failure.canForce || failure.seenTogether);
    const left = count(some.length - done.length, "sighting was", "sightings were");
    lastingToast(`${left} not changed. ${sentence(messageOf(failure))}${doubted ? " To insist, correct it by itself." : ""}`);
  }
  await refresh();
  return true;
}

/**
 * @param {Sighting[]} some
 * @param {(s: Sighting) => object} correction
 * @param {string} outcome
 */
function decideEach(some, correction, outcome) {
  /** @type {(s: Sighting) => Promise<import("./api.js").Decision>} */
  const decide = (s) => api("POST", "decisions", { sighting: s.id, ...correction(s) });
  return changeEach(some, decide, (made) => offerUndo(`${count(made.length, "sighting")}: ${outcome}.`, made));
}

/** @param {Sighting[]} some */
async function confirmAll(some) {
  const gain = el("p", {}, `These faces become photos of ${namesOf(some)}.`);
  if (!(await ask(`Confirm ${count(some.length, "name")}?`, [pictures(some), gain], labels.confirm))) return false;
  return decideEach(some, (s) => ({ kind: "confirm", person: s.person }), "confirmed");
}

/** @param {Sighting[]} some */
async function nameAll(some) {
  const gain = el("p", "quiet", `All ${some.length} get the name, and their pictures become photos of that person.`);
  let subject = await askWho("Who is this?", [pictures(some), gain], "Save");
  if (!subject) return false;
  /** @param {Sighting} s */
  const name = async (s) => {
    /** @type {import("./api.js").Decision} */
    const d = await api("POST", "decisions", { sighting: s.id, kind: "is", ...subject });
    subject = { person: d.person ?? "" }; // a new person is made only once
    return d;
  };
  return changeEach(some, name, (made) => offerUndo(`${count(made.length, "sighting")}: named ${made[0].name}.`, made));
}

/** @param {Sighting[]} some */
async function refuseAll(some) {
  const loss = `These faces, and others much like them, lose their names. Any photos that were taken from them leave ${namesOf(some)}.`;
  if (!(await confirmLoss(`Remove the name from ${count(some.length, "sighting")}?`, loss, labels.not))) return false;
  return decideEach(some, (s) => ({ kind: "not", person: s.person }), "name removed");
}

/** @param {Sighting[]} some */
async function dismissAll(some) {
  const enrolled = namesOf(some) && ` Some are named as ${namesOf(some)}. ${ignoreAnyway.warning}`;
  const loss = `Faces much like these get no name, and are no longer stored.${enrolled}`;
  if (!(await confirmLoss(`Ignore ${count(some.length, "sighting")} as posters or objects?`, loss, "Ignore"))) return false;
  // Only those that the question warned of are forced.
  return decideEach(some, (s) => ({ kind: "not_a_person", force: Boolean(s.person) }), "ignored");
}

/** @param {Sighting[]} some */
async function deleteAll(some) {
  const title = some.length > 1 ? `Delete ${count(some.length, "sighting")}?` : "Delete this sighting?";
  const loss = [
    "This cannot be undone. Any video from that time goes too, and so do other people’s clips that share it.",
    some.some((s) => s.review) && "Your corrections stay, each with one picture, under Corrections.",
  ];
  if (!(await confirmLoss(title, loss.filter(Boolean).join(" "), "Delete"))) return false;
  /** @param {Sighting} s */
  const remove = (s) => api("DELETE", `sightings/${s.id}`);
  return changeEach(some, remove, (done) => toast(`${count(done.length, "sighting")} deleted.`));
}
