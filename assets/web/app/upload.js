/** Adds photos to a person, from files or from this browser's camera. */
import { api, status } from "./api.js";
import { ask, insist } from "./dialogs.js";
import { el, messageOf, toast } from "./dom.js";
import { count } from "./format.js";
import { pickFiles } from "./pick-files.js";
import { openWebcam } from "./webcam.js";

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
 * Resolves to the person, if any file was accepted.
 * @param {import("./api.js").Subject} subject
 * @param {File[]} files
 */
export async function addPhotos(subject, files) {
  const limit = (await status()).max_upload_bytes;
  /** @type {import("./api.js").Person | undefined} */
  let person;
  for (const file of files) {
    try {
      if (file.size > limit) throw new Error(`too large: the limit is ${limit / 2 ** 20} MB`);
      const query = (/** @type {object} */ answers) => new URLSearchParams({ ...subject, ...answers });
      person = (await insist((answers) => api("POST", `photos?${query(answers)}`, file))) ?? person;
    } catch (error) {
      toast(`${file.name}: ${messageOf(error)}.`, "failure");
    }
  }
  if (person) toast(`${person.name} has ${count(person.photos, "photo")}.`);
  return person;
}
