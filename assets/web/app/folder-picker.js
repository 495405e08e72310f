/** Browses the server's folders, within its roots. */
import { api, path } from "./api.js";
import { askAndSave } from "./dialogs.js";
import { el, fill, messageOf, sentence } from "./dom.js";
import { count, fileName } from "./format.js";

/**
 * Resolves to what save does, or to undefined if the user cancels.
 * @template T
 * @param {string[]} roots
 * @param {(path: string) => Promise<T>} save
 * @param {AbortSignal} signal
 */
export async function pickFolder(roots, save, signal) {
  const where = el("strong");
  const about = el("p", { className: "quiet", role: "status" });
  const list = el("ul", "subfolders");
  let [chosen, turn] = ["", 0];

  /** @param {string} label @param {string} folder */
  const entry = (label, folder) =>
    // The second click of a double one would land on whatever has taken the first one's place.
    el("li", {}, el("button", { type: "button", onclick: (event) => event.detail < 2 && open(folder) }, label));

  /** @param {string} folder is empty for the list of roots */
  const open = async (folder) => {
    const own = ++turn;
    try {
      /** @type {{path: string, parent: string, folders: string[], footage: number}} */
      const found = await api("GET", path`folders/browse?path=${folder}`);
      if (own !== turn) return;
      chosen = found.path;
      where.textContent = chosen || "Open one of these";
      const held = `${count(found.footage, "video or photo", "videos and photos")}, and ${count(found.folders.length, "folder")}`;
      about.textContent = chosen && `It holds ${held}. All that is below it is indexed too.`;
      const up = chosen && (found.parent || roots.length > 1) && entry("↑ Up", found.parent);
      fill(list, up, ...found.folders.map((inner) => entry(chosen ? fileName(inner) : inner, inner)));
      list.scrollTop = 0;
      (list.querySelector("button") ?? list.closest("form")?.querySelector(/** @type {"button"} */ (".primary")))?.focus();
    } catch (error) {
      about.textContent = sentence(messageOf(error));
    }
  };
  await open(roots.length === 1 ? roots[0] : "");
  if (signal.aborted) return undefined; // the page was left meanwhile
  return askAndSave("Add a folder", [where, about, list], "Add this folder", () => {
    if (!chosen) throw new Error("open a folder first");
    return save(chosen);
  });
}
