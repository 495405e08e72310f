/** The search by photo, on cameras and in files. */
import { api, Refusal, status } from "./api.js";
import { results, sureness, trackCard } from "./appearances.js";
import { insist } from "./dialogs.js";
import { attempt, avatar, button, el, fill } from "./dom.js";
import { chooseFiles } from "./upload.js";

/**
 * A photo may be dropped anywhere on the page. `repeat` runs the last search again.
 * @param {AbortSignal} signal
 */
export function photoSearch(signal) {
  const found = el("section", { className: "stack sought", hidden: true });
  let repeat = async () => {};
  let photo = "";
  const close = () => {
    URL.revokeObjectURL(photo);
    [found.hidden, repeat] = [true, async () => {}];
    fill(found);
  };
  /** @param {File | undefined} file */
  const find = async (file) => {
    if (!file) return;
    const limit = (await status()).max_upload_bytes;
    if (file.size > limit) throw new Error(`that file is too large: the limit is ${limit / 2 ** 20} MB`);
    /** @type {string[]} the faces of a photo that has several */
    let faces = [];
    await insist(async ({ face = 0 }) => {
      const search = async () => {
        const answer = await results((query) => api("POST", `appearances?face=${face}&${query}`, file), card);
        close();
        [photo, found.hidden, repeat] = [faces[face - 1] ?? URL.createObjectURL(file), false, search];
        const title = el("h2", {}, answer.total ? answer.summary : "That face was not found");
        const heading = el(
          "div",
          "grow",
          title,
          el("p", "quiet", "On every camera and day, and in files. The photo is not kept."),
        );
        fill(found, el("div", "row", avatar(photo, null, "large"), heading, button("End the search", close)), answer.list);
      };
      await search().catch((error) => {
        if (error instanceof Refusal) faces = error.faces;
        throw error;
      });
    });
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      if (document.body.dataset.role !== "viewer") attempt(() => find(event.dataTransfer?.files[0]));
    },
    { signal },
  );
  signal.addEventListener("abort", () => URL.revokeObjectURL(photo));
  return { found, choose: async () => find((await chooseFiles())[0]), repeat: () => repeat() };
}

/** @param {import("./api.js").Appearance} a */
const card = (a) => trackCard(a, a.name && el("span", {}, a.name), sureness(a));
