/** Adds photos to a person, from files or from this browser's camera. */
import { api, Refusal, sendFile } from "./api.js";
import { addAnyway, ask, askWhichFace, askWho, overrule } from "./dialogs.js";
import { avatar, el, lastingToast, messageOf, toast } from "./dom.js";
import { count } from "./format.js";
import { labelOf } from "./names.js";
import { pickFiles } from "./pick-files.js";
import { openWebcam } from "./webcam.js";

/**
 * @typedef {import("./api.js").Person} Person
 * @typedef {{id: string, faces: string[], name: string}} Upload the faces that the server found in a file
 * @typedef {{upload: Upload, face: number}} Face
 */

const mostFiles = 200;

export const chooseFiles = () => pickFiles("image/*,video/*,.heic,.heif,.avif");

/** @returns {Promise<File[]>} */
export async function takePhoto() {
  const webcam = await openWebcam();
  try {
    // A video stops when it leaves the page, so the dialog shows a second one.
    const mirror = el("video", { srcObject: webcam.stream, muted: true, playsInline: true, autoplay: true });
    const taken = await ask("Take a photo", [mirror, el("p", "quiet", "Face the camera, in even light.")], "Take photo");
    const still = taken && (await webcam.still());
    return still ? [new File([still], "The photo")] : [];
  } finally {
    webcam.close();
  }
}

/**
 * Resolves to the person, if any face was accepted.
 * @param {File[]} files
 * @param {string} [person] an id; without it, the user is asked who it is
 */
export async function addPhotos(files, person) {
  if (files.length > mostFiles) throw new Error(`choose at most ${mostFiles} files at a time`);
  /** @type {Upload[]} */
  const uploads = [];
  /** @type {string[]} */
  const failures = [];
  /** @type {Person | undefined} */
  let added;
  try {
    const faces = files.length && (await sendAll(files, uploads, failures)) ? await chooseFaces(uploads) : [];
    if (!faces.length) return undefined;
    if (person) added = await enrol({ person }, faces, false, failures);
    else {
      const pictures = faces.slice(0, 8).map((f) => avatar(f.upload.faces[f.face - 1], null, "large"));
      await askWho("Who is this?", [el("div", "row", ...pictures)], "Add", undefined, async (subject) => {
        added = await enrol(subject, faces, true, failures);
      });
    }
    if (added) toast(`${labelOf(added)} has ${count(added.photos, "photo")}.`);
    return added;
  } finally {
    const more = failures.length > 3 && `And ${count(failures.length - 3, "more file")}.`;
    if (failures.length)
      lastingToast([...failures.slice(0, 3).map((text) => `${text}.`), more || ""].join(" ")).classList.add("failure");
    for (const { id } of uploads) api("DELETE", `uploads/${id}`).catch(() => {}); // or else it expires
  }
}

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 2 ** 20).toLocaleString([], { maximumFractionDigits: bytes < 2 ** 23 ? 1 : 0 });

/**
 * Sends files one by one, behind a dialog that shows how far they are. Resolves to false if that is cancelled.
 * @param {File[]} files
 * @param {Upload[]} uploads is added to, as is failures
 * @param {string[]} failures
 */
async function sendAll(files, uploads, failures) {
  const [name, bar, step] = [el("p"), el("progress", { ariaLabel: "Sent" }), el("p", "quiet")];
  const sending = new AbortController();
  const closed = ask(`Reading ${count(files.length, "file")}`, [name, bar, step]).then(() => sending.abort());
  for (const [i, file] of files.entries()) {
    /** @param {number} bytes */
    const progress = (bytes) => {
      const sent = bytes >= file.size;
      step.textContent = sent ? "Looking for faces…" : `Sent ${megabytes(bytes)} of ${megabytes(file.size)} MB`;
      if (sent) bar.removeAttribute("value");
      else bar.value = bytes / file.size;
    };
    name.textContent = files.length > 1 ? `${file.name} (${i + 1} of ${files.length})` : file.name;
    progress(0);
    try {
      const response = await sendFile("POST", "uploads", file, sending.signal, progress);
      uploads.push({ ...(await response.json()), name: file.name });
    } catch (error) {
      if (sending.signal.aborted) break;
      failures.push(`${file.name}: ${messageOf(error)}`);
    }
  }
  const cancelled = sending.signal.aborted;
  bar.closest("dialog")?.close();
  await closed;
  return !cancelled;
}

/**
 * Asks about each file that has several faces. Resolves to none if that is cancelled.
 * @param {Upload[]} uploads
 */
async function chooseFaces(uploads) {
  /** @type {Face[]} */
  const faces = [];
  for (const upload of uploads) {
    const note = `${upload.name} shows ${count(upload.faces.length, "face")}.`;
    const face = upload.faces.length > 1 ? await askWhichFace(upload.faces, note, uploads.length > 1 ? "Skip this file" : "") : 1;
    if (face === undefined) return [];
    if (face) faces.push({ upload, face });
  }
  return faces;
}

/**
 * Has all the faces judged together, so that a stray one is found wherever it stands, and then asks about each doubt.
 * @param {import("./api.js").Subject} subject
 * @param {Face[]} faces
 * @param {boolean} justNamed means that the user may have meant somebody else
 * @param {string[]} failures is added to
 */
async function enrol(subject, faces, justNamed, failures) {
  const page = location.hash;
  /** @type {Person | undefined} */
  let person;
  /** @param {Face[]} some */
  const offer = async (some, force = false) => {
    const chosen = some.map(({ upload, face }) => ({ upload: upload.id, face }));
    /** @type {{person: Person, results: {refusal?: object}[]}} */
    const outcome = await api("POST", "enrolments", { ...subject, force, faces: chosen });
    if (outcome.results.some(({ refusal }) => !refusal)) [person, subject] = [outcome.person, { person: outcome.person.id }];
    return outcome.results.flatMap(({ refusal }, i) => (refusal ? [{ ...some[i], refusal: new Refusal(422, refusal) }] : []));
  };
  let refused = await offer(faces);
  while (refused.length && location.hash === page) {
    const [first, ...rest] = refused;
    const doubt = { ...addAnyway, warning: `From ${first.upload.name}. ${addAnyway.warning}`, orElse: justNamed && !person };
    if (!first.refusal.canForce) failures.push(`${first.upload.name}: ${first.refusal.message}`);
    const answer = first.refusal.canForce && (await overrule(doubt, first.refusal));
    if (!answer) refused = rest;
    else if (answer.force) refused = [...(await offer([first], true)), ...(rest.length ? await offer(rest) : [])];
    else {
      subject = answer;
      refused = await offer(refused);
    }
  }
  return person;
}
