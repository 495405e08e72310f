/** The corrections of a face. Every page makes them here, so that each has the same words and does the same everywhere. */
import { api, Refusal } from "./api.js";
import { announce } from "./decisions.js";
import { addAnyway, askWho, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el } from "./dom.js";
import { count } from "./format.js";
import { refresh } from "./refresh.js";

/**
 * A face as the page shows it.
 * @typedef {object} Shown
 * @property {{sighting: string} | {stranger: number} | {camera: string, track: number}} which
 * @property {string[]} pictures their addresses
 * @property {string | null} [person] the id of whom it is named as
 * @property {string | null} [name]
 * @property {boolean} [decided] a user gave it that name
 * @property {boolean} [dismissed] a user said that it is a poster or an object
 * @property {number} [faces] how many sightings it stands for, if several
 */

/** What each correction is called, on every page. */
export const labels = { confirm: "Confirm and learn", not: "Remove the name", not_a_person: "Ignore as a poster or object" };

/** @type {import("./dialogs.js").Doubt} */
export const ignoreAnyway = {
  title: "Ignore an enrolled person’s face?",
  warning: "They may no longer be named, and any photos that were taken from this face leave them.",
  action: "Ignore anyway",
  className: "danger",
};

/** @param {Shown} face */
const pictures = (face) => el("div", "row", ...face.pictures.map((source) => avatar(source, face.name ?? null, "large")));

/**
 * @param {Shown} face
 * @param {{kind: string, person?: string | null, name?: string}} correction
 * @param {import("./dialogs.js").Doubt} [doubt]
 */
async function decide(face, correction, doubt) {
  try {
    const decision = await insist((answers) => api("POST", "decisions", { ...face.which, ...correction, ...answers }), doubt);
    if (!decision) return;
    announce(decision);
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) refresh(); // the page shows something that has gone
    throw error;
  }
  await refresh();
}

/**
 * The person is sent with this and with a refusal, since the face may have another name by now.
 * @param {Shown} face
 */
export const confirmName = (face) => decide(face, { kind: "confirm", person: face.person });

/** @param {Shown} face */
export async function refuseName(face) {
  const loss = `This face, and others much like it, lose the name. Any photos that were taken from it leave ${face.name}.`;
  if (await confirmLoss(`Not ${face.name}?`, loss, labels.not)) await decide(face, { kind: "not", person: face.person });
}

/** @param {Shown} face */
export const dismiss = (face) => decide(face, { kind: "not_a_person" }, ignoreAnyway);

/**
 * The corrections that fit a face and need no name typed.
 * @param {Shown} face
 */
function choices(face) {
  return [
    { label: labels.confirm, correct: confirmName, fits: face.person && !face.decided },
    { label: labels.not, correct: refuseName, fits: face.person },
    { label: labels.not_a_person, correct: dismiss, fits: !face.dismissed },
  ].filter((choice) => choice.fits);
}

/**
 * Asks who a face is, in a dialog that offers the other corrections too.
 * @param {Shown} face
 */
export async function correctFace(face) {
  /** @type {((face: Shown) => Promise<void>) | undefined} */
  let chosen;
  const others = choices(face).map(({ label, correct }) => {
    const choose = button(label, () => {
      chosen = correct;
      choose.closest("dialog")?.close();
    });
    choose.className = "small";
    return choose;
  });
  const gain =
    (face.faces ?? 1) > 1
      ? `All ${count(face.faces ?? 1, "face")} get the name, and the clearest become photos of that person.`
      : "This face gets the name, and its pictures become photos of that person.";
  const loss = face.name && ` If that is not ${face.name}, any photos that were taken from it leave ${face.name}.`;
  await askWho("Who is this?", [pictures(face), el("p", "quiet", gain, loss)], "Save", el("div", "row", ...others), (subject) =>
    decide(face, { kind: "is", ...subject }, { ...addAnyway, orElse: true }),
  );
  await chosen?.(face);
}

/**
 * A button that opens the dialog of {@link correctFace}.
 * @param {Shown} face
 */
export const correctButton = (face) => button(face.person ? "Change" : "Name", () => correctFace(face), "small admin");
