/** One person's page. */
import { api, path, status } from "./api.js";
import { appearancesOf } from "./appearances.js";
import { askName, askWho, confirmLoss } from "./dialogs.js";
import { button, el, empty, fill, toast } from "./dom.js";
import { count } from "./format.js";
import { memberCard } from "./member.js";
import { addPhotos, chooseFiles, takePhoto } from "./upload.js";

/**
 * @param {HTMLElement} page
 * @param {string} id
 */
export async function person(page, id) {
  const route = path`people/${id}`;
  /** @type {import("./api.js").Person & {photo_ids: string[]}} */
  const p = await api("GET", route);
  const refresh = () => person(page, id);

  const member = (await status()).kiosk && (await memberCard(id, refresh));

  const rename = async () => {
    const name = await askName("Rename", "Save", p.name);
    if (name) await api("PATCH", route, { name }).then(refresh);
  };
  const merge = async () => {
    const note = el("p", {}, `The photos and sightings of ${p.name} go to the person you name, and ${p.name} is removed.`);
    const into = await askWho("Merge into someone else", [note], "Merge");
    if (!into) return;
    if (!("person" in into)) throw new Error(`nobody is called ${into.name}`);
    await api("POST", `${route}/merge`, { into: into.person });
    location.hash = `#/people/${into.person}`;
  };
  const erase = async () => {
    if (
      !(await confirmLoss(
        `Erase ${p.name}?`,
        "Their photos, models, sightings, indexed tracks and attendance are removed for good.",
        "Erase",
      ))
    )
      return;
    await api("DELETE", route);
    toast(`${p.name} is erased.`);
    location.hash = "#/people";
  };
  /** @param {() => Promise<File[]>} getFiles */
  const add = (getFiles) => async () => (await addPhotos({ person: id }, await getFiles())) && refresh();

  const title = el(
    "div",
    "grow",
    el("h1", {}, p.name),
    !member && el("a", { className: "quiet", href: path`#/activity?person=${id}` }, "See their sightings"),
  );
  fill(
    page,
    el("div", "row", title, el("div", "row", button("Rename", rename), button("Merge", merge), button("Erase", erase, "danger"))),
    member,
    el(
      "div",
      "row",
      el("h2", "grow", count(p.photos, "photo")),
      el("div", "row", button("Take a photo", add(takePhoto)), button("Add from files", add(chooseFiles), "primary")),
    ),
    p.photos > 0 && p.photos < 3 && el("p", "quiet", "Three photos from different days name someone more often than one."),
    p.photos > 0
      ? el("ul", "photos", ...p.photo_ids.map((photo, i) => photoCard(photo, `Photo ${i + 1} of ${p.name}`, refresh)))
      : empty("No photos", `${p.name} cannot be named until they have one.`),
  );
  // Last, since the archive may still be catching up with a change.
  const shown = page.firstChild;
  const appearances = await appearancesOf(p, refresh);
  if (appearances && page.firstChild === shown) page.append(appearances);
}

/**
 * @param {string} id
 * @param {string} alt
 * @param {() => Promise<void>} refresh
 */
function photoCard(id, alt, refresh) {
  const move = async () => {
    const subject = await askWho("Who does this photo show?", [], "Move");
    if (subject) await api("PATCH", `photos/${id}`, subject).then(refresh);
  };
  const remove = async () => {
    if (await confirmLoss("Remove this photo?", "It is removed for good.", "Remove"))
      await api("DELETE", `photos/${id}`).then(refresh);
  };
  const actions = el("div", "row", button("Move", move, "small"), button("Remove", remove, "small danger"));
  return el("li", "card", el("img", { loading: "lazy", src: `api/photos/${id}`, alt }), actions);
}
