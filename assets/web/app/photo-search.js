/** The search by photo, on cameras and in files. */
import { api, Refusal, status } from "./api.js";
import { results, sureness, trackCard } from "./appearances.js";
import { ask } from "./dialogs.js";
import { attempt, avatar, button, el, fill } from "./dom.js";
import { startOver } from "./paging.js";
import { kept } from "./place.js";
import { chooseFiles } from "./upload.js";

/**
 * @typedef {object} Search
 * @property {File} file
 * @property {string[]} faces the pictures of its faces, if it has several
 * @property {number} face which of those, from 1
 * @property {Map<string, import("./api.js").Found & {face: string}>} answers by page, so that Back shows them at once
 */

/**
 * A photo may be dropped anywhere on the page. `repeat` runs the last search again.
 * @param {AbortSignal} signal
 */
export function photoSearch(signal) {
  const found = el("section", { className: "stack sought", hidden: true });
  const memory = kept();
  const last = () => /** @type {Search | undefined} */ (memory.get("photo search"));
  let turn = 0;
  const close = () => {
    turn++;
    memory.delete("photo search");
    found.hidden = true;
    fill(found);
  };

  /** @param {Search} search */
  const show = async (search) => {
    const own = ++turn;
    let sought = "";
    /** @param {string} query */
    const fetchPage = async (query) => {
      const answer =
        search.answers.get(query) ?? (await api("POST", `appearances?ask=true&face=${search.face}&${query}`, search.file));
      search.answers.set(query, answer);
      sought = answer.face;
      return answer;
    };
    const { total, summary, list } = await results(fetchPage, card);
    if (own !== turn || signal.aborted) return;
    memory.set("photo search", search);
    const title = el("h2", {}, total ? summary : "That face was not found");
    const heading = el("div", "grow", title, el("p", "quiet", "On every camera and day, and in files. The photo is not kept."));
    const another = search.faces.length > 1 && button("Another face", () => pick(search));
    const face = Object.assign(avatar(sought, null, "large"), { alt: "The face sought" });
    fill(found, el("div", "row", face, heading, another, button("End the search", close)), list);
    found.hidden = false;
  };

  /** @param {Search} search */
  const begin = async (search) => {
    const waiting = el("p", { className: "quiet", role: "status" }, "Searching…");
    found.before(waiting);
    startOver("faces");
    await show(search).finally(() => waiting.remove());
    if (!signal.aborted) scrollTo(0, 0);
  };

  /** @param {Search} search */
  const pick = async (search) => {
    const choices = search.faces.map((source, i) =>
      el("button", { className: "pick", value: String(i + 1), ariaLabel: `Face ${i + 1}` }, avatar(source, null, "large")),
    );
    const face = !signal.aborted && (await ask("Search for which face?", [el("div", "row", ...choices)]));
    if (face) await begin({ ...search, face: Number(face), answers: new Map() });
  };

  /** @param {File | undefined} file */
  const find = async (file) => {
    if (!file) return;
    const limit = (await status()).max_upload_bytes;
    if (file.size > limit) throw new Error(`that file is too large: the limit is ${limit / 2 ** 30} GB`);
    const search = { file, faces: [], face: 0, answers: new Map() };
    await begin(search).catch((error) => {
      if (!(error instanceof Refusal) || error.faces.length === 0) throw error;
      return pick({ ...search, faces: error.faces });
    });
  };

  const repeat = async () => {
    const search = last();
    if (search) await show({ ...search, answers: new Map() });
  };
  const earlier = last();
  if (earlier) attempt(() => show(earlier).then(repeat)); // names may have changed meanwhile
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      if (document.body.dataset.role !== "viewer") attempt(() => find(event.dataTransfer?.files[0]));
    },
    { signal },
  );
  return { found, choose: async () => find((await chooseFiles())[0]), repeat };
}

/** @param {import("./api.js").Appearance} a */
const card = (a) => trackCard(a, a.name && el("span", {}, a.name), sureness(a));
