/** The folders that the server indexes and watches. */
import { api, path } from "./api.js";
import { ask } from "./dialogs.js";
import { button, el, empty, fill, pause, sentence, toast } from "./dom.js";
import { pickFolder } from "./folder-picker.js";
import { count } from "./format.js";
import { expectJob, onJobEnd, startJob } from "./jobs.js";

/**
 * @typedef {{path: string, given: boolean, files: number, tracks: number, waiting: number, copying: number, missing: number,
 *   forgotten: number, failed: number, failures: {path: string, reason: string}[], problem?: string}} Folder
 * @typedef {{roots: string[], folders: Folder[]}} Watched
 */

/**
 * Tells how the folders stand, now and every few seconds, until the signal aborts.
 * @param {AbortSignal} signal
 * @param {(watched: Watched) => void} show
 */
export async function followFolders(signal, show) {
  for (; !signal.aborted; await pause(2000, signal)) {
    const watched = !document.hidden && (await api("GET", "folders").catch(() => {})); // the banner says when the server is gone
    if (watched && !signal.aborted) show(watched);
  }
}

/**
 * What needs saying on the Videos page, if anything.
 * @param {Folder[]} folders
 */
export function summaryOf(folders) {
  /** @param {(folder: Folder) => number} part */
  const sum = (part) => folders.reduce((total, folder) => total + part(folder), 0);
  const [waiting, failed, lost] = [
    sum((f) => f.waiting + f.copying),
    sum((f) => f.failed),
    sum((f) => Number(Boolean(f.problem))),
  ];
  return [
    waiting && `${count(waiting, "file")} to index`,
    failed && `${count(failed, "file")} could not be read`,
    lost && `${count(lost, "folder")} out of reach`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function folders(page, signal) {
  /** @type {Watched} */
  let watched = await api("GET", "folders");
  const list = el("ul", "stack folders");
  const update = async () => show(await api("GET", "folders"));
  const add = async () => {
    if (!(await pickFolder(watched.roots, (path) => api("POST", "folders", { path }), signal))) return;
    expectJob("indexing");
    await update();
  };
  let asked = false;
  const look = button("Look now", async () => {
    await startJob("indexing");
    asked = true;
  });
  look.title = "Looks for new files, and tries again those that could not be read";
  const none =
    watched.roots.length > 0 && empty("No folder is watched", "Add one, and its videos and photos are indexed as they arrive.");
  /** @type {Map<string, FolderCard>} */
  let cards = new Map();
  /** @param {Watched} now */
  const show = (now) => {
    watched = now;
    const same = now.folders.length === cards.size && now.folders.every((f) => cards.has(f.path));
    cards = new Map(now.folders.map((f) => [f.path, (cards.get(f.path) ?? new FolderCard(f, update)).show(f)]));
    if (!same) fill(list, ...[...cards.values()].map((card) => card.element));
    look.hidden = !now.folders.some((f) => f.given || now.roots.length > 0);
    if (none) none.hidden = cards.size > 0;
  };
  show(watched);
  followFolders(signal, show);
  /** @param {boolean} finished */
  const looked = (finished) => {
    if (finished && asked) toast("The folders have been looked through.");
    asked = false;
  };
  onJobEnd("indexing", looked, signal);
  const about = el("p", "quiet", "New, moved and changed files are indexed by themselves.");
  const title = el("div", "grow", el("h1", {}, "Folders"), about);
  const back = el("a", { className: "button", href: "#/videos" }, "Videos");
  const canAdd = watched.roots.length > 0;
  fill(
    page,
    el("div", "row", title, back, look, canAdd && button("Add a folder", add, "primary")),
    !canAdd && noRoots(),
    none,
    list,
  );
}

function noRoots() {
  const code = (/** @type {string} */ text) => el("code", {}, text);
  const how = [
    "Start facelive with ",
    code("--index-root FOLDER"),
    ", or put ",
    code("index_roots: [FOLDER]"),
    " in its settings file.",
  ];
  const why = " Any folder within that one can then be added here.";
  return el("div", "card empty", el("h2", {}, "To add folders here, name a root"), el("p", {}, ...how, why));
}

/** Its parts are kept from poll to poll, so that its list stays open and its button keeps the focus. */
class FolderCard {
  #facts = el("p", "quiet");
  #state = el("span");
  #problem = el("p", "warn");
  #bar = el("progress", { ariaLabel: "Files indexed" });
  #summary = el("summary", "warn");
  #failures = el("ul", "failures");
  #details = el("details", { open: true }, this.#summary, this.#failures);
  #folder;
  #listed = "";

  /**
   * @param {Folder} folder
   * @param {() => Promise<void>} changed
   */
  constructor(folder, changed) {
    this.#folder = folder;
    const action = folder.given
      ? el(
          "span",
          { className: "badge", title: "To remove it, change --index, or index in the settings file" },
          "From the server’s settings",
        )
      : button("Remove…", () => remove(this.#folder).finally(changed), "small");
    const head = el("div", "row", el("strong", "grow", folder.path), this.#state, action);
    this.element = el("li", "card stack", head, this.#facts, this.#bar, this.#problem, this.#details);
  }

  /** @param {Folder} f */
  show(f) {
    this.#folder = f;
    const busy = f.waiting + f.copying > 0;
    this.#state.textContent = f.problem ? "Out of reach" : f.waiting ? "Indexing" : "Watched";
    this.#state.className = `badge ${f.problem ? "bad" : "good"}`;
    this.#facts.textContent = [
      `${count(f.files, "file")} indexed, with ${count(f.tracks, "track")}`,
      f.waiting && `${f.waiting.toLocaleString()} to go`,
      f.copying && `${f.copying.toLocaleString()} still being copied`,
      f.missing && !f.problem && `${f.missing.toLocaleString()} no longer there, whose tracks are kept`,
      f.forgotten && `${f.forgotten.toLocaleString()} forgotten, and so passed over`,
    ]
      .filter(Boolean)
      .join(" · ");
    this.#bar.hidden = !busy;
    if (busy) this.#bar.value = f.files / (f.files + f.waiting + f.copying);
    this.#problem.textContent = f.problem ? `${sentence(f.problem)} Its tracks are kept.` : "";
    this.#details.hidden = f.failed === 0;
    const first = f.failed > f.failures.length ? `; these are the first ${f.failures.length}` : "";
    this.#summary.textContent = `${count(f.failed, "file")} could not be read${first}`;
    if (this.#listed === JSON.stringify(f.failures)) return this;
    this.#listed = JSON.stringify(f.failures);
    /** @param {Folder["failures"][0]} failure */
    const line = ({ path, reason }) =>
      el("li", {}, el("strong", {}, path.slice(f.path.length).replace(/^\//, "") || path), el("p", "quiet", sentence(reason)));
    fill(this.#failures, ...f.failures.map(line));
    return this;
  }
}

/** @param {Folder} folder */
async function remove(folder) {
  /** @param {string} title @param {string} consequence */
  const choice = (title, consequence, checked = false) => {
    const input = el("input", { type: "radio", name: "tracks", checked });
    return { input, label: el("label", "fate", input, el("strong", {}, title), el("span", "quiet", consequence)) };
  };
  const keep = choice("Keep its tracks", "Its files stay in Videos and in searches, and still play.", true);
  const erase = choice(
    "Erase its tracks",
    "Its files leave Videos and searches, with their thumbnails and faces, for good. A file that is also indexed elsewhere stays, and so do people’s photos and your corrections.",
  );
  const held = `${count(folder.files, "file is", "files are")} indexed in it, with ${count(folder.tracks, "track")}.`;
  const about = el("p", {}, `${folder.path} will no longer be watched. ${held} No file on the disk is touched.`);
  if (!(await ask("Remove this folder?", [about, keep.label, erase.label], "Remove", "danger"))) return;
  const { tracks_erased } = await api("DELETE", path`folders?path=${folder.path}&forget=${String(erase.input.checked)}`);
  toast(
    `The folder is removed, and ${erase.input.checked ? `${count(tracks_erased, "track is", "tracks are")} erased` : "its tracks are kept"}.`,
  );
}
