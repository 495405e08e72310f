/** One person's page. */
import { api, path, status } from "./api.js";
import { appearancesOf, originOf } from "./appearances.js";
import { openable } from "./close-up.js";
import { announce, decideBy } from "./decisions.js";
import { ask, askWho, choice } from "./dialogs.js";
import { avatar, button, el, empty, fill } from "./dom.js";
import { erasePerson } from "./erasure.js";
import { count, placeOf, timeOf } from "./format.js";
import { memberCard } from "./member.js";
import { mergeIntoSomebody, rename } from "./merge.js";
import { labelOf, portraitChanged } from "./names.js";
import { nearMisses } from "./near-misses.js";
import { pendingReader } from "./pending.js";
import { refresh } from "./refresh.js";
import { addPhotos, chooseFiles, takePhoto } from "./upload.js";
import { whereabouts } from "./whereabouts.js";

/**
 * @typedef {import("./api.js").Person & {photo_ids: string[], portrait?: string,
 *   origins?: Record<string, import("./api.js").Appearance>}} Shown
 */

/**
 * @param {HTMLElement} page
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function person(page, id, signal) {
  /** @type {[Shown, import("./api.js").Status]} */
  const [p, server] = await Promise.all([api("GET", path`people/${id}`), status()]);
  const administrator = server.role === "administrator";
  const [member, seen] = await Promise.all([administrator && server.kiosk && memberCard(id), server.watch && whereabouts(id)]);
  fill(page, heading(p, server), member, seen, photos(p, administrator));
  if (!administrator) return;
  // Last, since the archive may still be catching up with a change.
  const parts = await Promise.all([nearMisses(p, pendingReader(signal).get, 12), appearancesOf(p, signal)]);
  page.append(...parts.flatMap((part) => part ?? []));
}

/**
 * @param {Shown} p
 * @param {import("./api.js").Status} server
 */
function heading(p, server) {
  let portrait = avatar(Boolean(p.portrait) && `api/photos/${p.portrait}`, p.name, "large");
  if (server.role === "administrator" && p.photo_ids.length > 1) {
    const change = button("", () => choosePortrait(p), "portrait");
    fill(change, portrait, el("span", "badge", "Change"));
    portrait = Object.assign(change, { ariaLabel: "Choose the portrait" });
  }
  const links = el(
    "div",
    "row quiet",
    server.watch && el("a", { href: path`#/activity?person=${p.id}` }, "Their sightings"),
    el("a", { className: "admin", href: path`#/corrections?person=${p.id}` }, "Their corrections"),
    p.tag && el("a", { href: path`#/people?q=${p.name}` }, "Others with this name"),
  );
  const actions = el(
    "div",
    "row admin",
    button("Rename", () => rename(p)),
    button("Merge", () => mergeIntoSomebody(p)),
    button("Erase", () => erasePerson(p.id, labelOf(p), "everything"), "danger"),
  );
  const title = el("h1", {}, el("bdi", {}, p.name), p.tag && el("span", "tag", ` #${p.tag}`));
  return el("div", "person", portrait, el("div", "grow", title, links), actions);
}

/** @param {Shown} p */
async function choosePortrait(p) {
  const choices = p.photo_ids.map((photo, i) =>
    Object.assign(choice(photo, "pick", avatar(`api/photos/${photo}`, null, "large")), {
      ariaLabel: `Photo ${i + 1}`,
      ariaCurrent: String(photo === p.portrait),
    }),
  );
  const photo = await ask("Choose the portrait", [el("div", "row", ...choices)]);
  if (photo) await setPortrait(p, photo);
}

/**
 * @param {Shown} p
 * @param {string} photo
 */
async function setPortrait(p, photo) {
  await api("PUT", path`people/${p.id}/portrait`, { photo }).finally(changed);
}

/** Follows any change of the photos, which may bring another portrait. */
function changed() {
  portraitChanged();
  return refresh();
}

/**
 * @param {Shown} p
 * @param {boolean} administrator
 */
function photos(p, administrator) {
  /** @param {() => Promise<File[]>} getFiles */
  const add = (getFiles) => async () => (await addPhotos(await getFiles(), p.id)) && refresh();
  const advice =
    p.photos < 3
      ? "Three photos from different days name someone more often than one."
      : "Open one to move it, remove it or make it the portrait.";
  const head = el(
    "div",
    "row",
    el("div", "grow", el("h2", {}, count(p.photos, "photo")), p.photos > 0 && el("p", "quiet admin", advice)),
    el("div", "row admin", button("Take a photo", add(takePhoto)), button("Add from files", add(chooseFiles), "primary")),
  );
  const tiles = p.photo_ids.map((photo) =>
    el(
      "li",
      {},
      openable(() => closeUp(p, photo, administrator)),
    ),
  );
  const list = p.photos > 0 ? el("ul", "photos", ...tiles) : empty("No photos", `${p.name} cannot be named until they have one.`);
  return el("section", "stack of-all-cameras", head, list);
}

/**
 * @param {Shown} p
 * @param {string} photo
 * @param {boolean} administrator
 * @returns {import("./close-up.js").CloseUp}
 */
function closeUp(p, photo, administrator) {
  const from = p.origins?.[photo];
  const actions = [
    ...(photo === p.portrait ? [] : [{ label: "Make it the portrait", act: () => setPortrait(p, photo) }]),
    { label: "Move", act: () => movePhoto(photo) },
    { label: "Remove", act: () => removePhoto(photo), className: "danger" },
  ];
  return {
    picture: `api/photos/${photo}`,
    title: `Photo ${p.photo_ids.indexOf(photo) + 1} of ${p.name}`,
    note: [photo === p.portrait && "The portrait", from && `From ${placeOf(from)}, ${timeOf(from)}`].filter(Boolean).join(" · "),
    origin: from && originOf(from),
    actions: administrator ? actions : [],
  };
}

/** @param {string} photo */
function movePhoto(photo) {
  const note = el("p", "quiet grow", "If it was taken from an appearance, on a camera or in a file, that moves too.");
  const head = el("div", "row", avatar(`api/photos/${photo}`, null, "large"), note);
  return askWho("Who does this photo show?", [head], "Move", undefined, async (subject) => {
    announce(await decideBy("PATCH", `photos/${photo}`, subject));
    await changed();
  });
}

/** @param {string} photo */
async function removePhoto(photo) {
  const loss = el("div", "row", avatar(`api/photos/${photo}`, null, "large"), el("p", "grow", "It is removed for good."));
  if (await ask("Remove this photo?", [loss], "Remove", "danger")) await api("DELETE", `photos/${photo}`).finally(changed);
}
