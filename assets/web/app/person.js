/** One person's page. */
import { api, path, status } from "./api.js";
import { appearancesOf } from "./appearances.js";
import { announce, decideBy } from "./decisions.js";
import { askName, askWho, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el, empty, fill } from "./dom.js";
import { erasePerson } from "./erasure.js";
import { count } from "./format.js";
import { memberCard } from "./member.js";
import { refresh } from "./refresh.js";
import { addPhotos, chooseFiles, takePhoto } from "./upload.js";
import { whereabouts } from "./whereabouts.js";

/** @type {import("./dialogs.js").Doubt} */
const mergeAnyway = {
  title: "Merge two who were seen together?",
  warning: "Do so only if one person was in view twice, as in a mirror or on a screen.",
  action: "Merge anyway",
};

/**
 * @param {HTMLElement} page
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function person(page, id, signal) {
  const route = path`people/${id}`;
  /** @type {import("./api.js").Person & {photo_ids: string[]}} */
  const p = await api("GET", route);
  const server = await status();
  const administrator = server.role === "administrator";
  const [member, seen] = await Promise.all([administrator && server.kiosk && memberCard(id), server.watch && whereabouts(id)]);

  const rename = () => askName("Rename", "Save", p.name, (name) => api("PATCH", route, { name }).then(refresh));
  const merge = () => {
    const note = el("p", {}, `The photos and sightings of ${p.name} go to the person you name, and ${p.name} is removed.`);
    return askWho("Merge into someone else", [note], "Merge", undefined, mergeInto);
  };
  /** @param {import("./api.js").Subject} into */
  const mergeInto = async (into) => {
    if (!("person" in into)) throw new Error(`nobody is called ${into.name}`);
    const decision = await insist(
      (answers) => decideBy("POST", `${route}/merge`, { into: into.person, ...answers }),
      mergeAnyway,
    );
    if (!decision) return;
    announce(decision);
    if (location.hash === `#/people/${id}`) location.replace(`#/people/${into.person}`);
    else await refresh();
  };
  const erase = () => erasePerson(id, p.name, "everything");
  /** @param {() => Promise<File[]>} getFiles */
  const add = (getFiles) => async () => (await addPhotos({ person: id }, await getFiles())) && refresh();

  const links = el(
    "div",
    "row quiet",
    server.watch && el("a", { href: path`#/activity?person=${id}` }, "Their sightings"),
    el("a", { className: "admin", href: path`#/corrections?person=${id}` }, "Their corrections"),
  );
  const title = el("div", "grow", el("h1", {}, p.name), links);
  fill(
    page,
    el(
      "div",
      "row",
      title,
      el("div", "row admin", button("Rename", rename), button("Merge", merge), button("Erase", erase, "danger")),
    ),
    member,
    seen,
    el(
      "div",
      "row of-all-cameras",
      el("h2", "grow", count(p.photos, "photo")),
      el("div", "row admin", button("Take a photo", add(takePhoto)), button("Add from files", add(chooseFiles), "primary")),
    ),
    p.photos > 0 && p.photos < 3 && el("p", "quiet admin", "Three photos from different days name someone more often than one."),
    p.photos > 0
      ? el("ul", "photos", ...p.photo_ids.map((photo, i) => photoCard(photo, `Photo ${i + 1} of ${p.name}`)))
      : empty("No photos", `${p.name} cannot be named until they have one.`),
  );
  // Last, since the archive may still be catching up with a change.
  if (administrator) page.append(await appearancesOf(p, signal));
}

/**
 * @param {string} id
 * @param {string} alt
 */
function photoCard(id, alt) {
  const move = async () => {
    const note = el("p", "quiet grow", "If it was taken from an appearance, on a camera or in a file, that moves too.");
    await askWho(
      "Who does this photo show?",
      [el("div", "row", avatar(`api/photos/${id}`, null, "large"), note)],
      "Move",
      undefined,
      async (subject) => {
        announce(await decideBy("PATCH", `photos/${id}`, subject));
        await refresh();
      },
    );
  };
  const remove = async () => {
    if (await confirmLoss("Remove this photo?", "It is removed for good.", "Remove"))
      await api("DELETE", `photos/${id}`).then(refresh);
  };
  const actions = el("div", "row admin", button("Move", move, "small"), button("Remove", remove, "small danger"));
  return el("li", "card", el("img", { loading: "lazy", src: `api/photos/${id}`, alt }), actions);
}
