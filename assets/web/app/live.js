/** The Live page: cameras, who is here, and recent arrivals. */
import { api, path } from "./api.js";
import { correctButton } from "./correct.js";
import { avatar, button, el, empty, fill } from "./dom.js";
import { cameras, feed, keepFresh } from "./feed.js";
import { when, who } from "./format.js";
import { recall, remember } from "./memory.js";
import { refreshBy } from "./refresh.js";
import { share, sharing } from "./sender.js";
import { liveFace, Tile } from "./tile.js";

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function live(page, signal) {
  const addLink = (className = "") => el("a", { className: `button admin ${className}`, href: "#/cameras/new" }, "Add a camera");
  const shareButton = button("Use this browser’s camera", share, "admin");
  const actions = el("div", "row", shareButton, addLink());
  const grid = el("div", "cameras");
  const welcome = empty(
    "No camera yet",
    "",
    addLink("primary"),
    button("Use this browser’s camera", share, "admin"),
    button("Play the demo clip", () => api("POST", "demo"), "admin"),
  );
  welcome.children[1].append(
    el("span", "admin", "Add a network camera or a webcam. To try facelive first, use this device’s camera or a short clip."),
    el("span", "viewer", "Ask an administrator to give you one."),
  );
  const hint = newcomersHint();
  const here = el("ul", "stack");
  const recent = el("ul", "stack");
  const side = el("aside", "stack", panel("Here now", here), panel("Recent arrivals", recent));
  fill(
    page,
    el("div", "row", el("h1", "grow", "Live"), actions),
    el("div", "live", el("div", "stack", welcome, hint, grid), side),
  );

  /** @type {Map<string, Tile>} */
  const tiles = new Map();
  const showCameras = () => {
    welcome.hidden = cameras?.length !== 0;
    actions.hidden = !cameras?.length;
    shareButton.hidden = sharing !== undefined;
    hint.hidden = !cameras?.length || recall(hintKey) !== "";
    for (const [name, tile] of tiles) {
      if (!signal.aborted && cameras?.some((camera) => camera.name === name)) continue;
      tile.close();
      tiles.delete(name);
    }
    for (const [place, camera] of ((!signal.aborted && cameras) || []).entries()) {
      const tile = tiles.get(camera.name) ?? new Tile(camera);
      if (grid.children[place] !== tile.element) grid.insertBefore(tile.element, grid.children[place] ?? null);
      tiles.set(camera.name, tile);
      tile.update(camera);
    }
  };
  feed.addEventListener("cameras", showCameras, { signal });
  document.addEventListener("visibilitychange", showCameras, { signal });
  signal.addEventListener("abort", showCameras);
  showCameras();

  let shown = "";
  const showPeople = async () => {
    /** @type {[import("./api.js").Presence[], import("./api.js").Sighting[]]} */
    const [present, sightings] = await Promise.all([api("GET", "here"), api("GET", "sightings?limit=6")]);
    // Drawing the same again would take the keyboard's focus away.
    const state = JSON.stringify([
      present.map((p) => [p.camera, p.track, p.person, p.name]),
      sightings.map((s) => [s.id, s.name, s.status]),
    ]);
    if (sightings.some((s) => s.name) || present.some((p) => p.name)) remember(hintKey, "known"); // somebody has found out how
    if (state === shown) return;
    shown = state;
    fill(here, ...present.map(presentLine), !present.length && el("li", "quiet", "Nobody is in view."));
    fill(
      recent,
      ...sightings.map(arrivalLine),
      !sightings.length && el("li", "quiet", "People who come into view are listed here."),
    );
  };
  const showNobody = () => {
    shown = "";
    fill(here, el("li", "quiet", "Not known while facelive does not answer."));
  };
  feed.addEventListener("lost", showNobody, { signal });
  keepFresh(showPeople, signal);
  refreshBy(showPeople, signal);
}

const hintKey = "facelive.hint";

function newcomersHint() {
  const dismiss = () => {
    remember(hintKey, "known");
    hint.hidden = true;
  };
  const text = el("span", "grow", el("strong", {}, "Click a face to name it."), " facelive knows that person from then on.");
  /** @type {HTMLElement} */
  const hint = el("div", "tip row admin", text, button("Got it", dismiss, "small"));
  return hint;
}

/**
 * @param {string} title
 * @param {HTMLElement} list
 */
const panel = (title, list) => el("section", "card panel stack", el("h2", {}, title), list);

/** @param {import("./api.js").Presence} p */
function presentLine(p) {
  const picture = p.person ? `api/people/${p.person}/portrait.jpg` : path`api/cameras/${p.camera}/tracks/${p.track}/crop.jpg`;
  const text = el(
    "div",
    "grow",
    el("strong", {}, who(p)),
    el("p", "quiet", `${p.camera} · since ${when(p.from).replaceAll(" ", "\u00a0")}`),
  );
  return el("li", {}, avatar(picture, p.name), text, correctButton(liveFace(p.camera, p)));
}

/** @param {import("./api.js").Sighting} s */
function arrivalLine(s) {
  const href = `#/activity?${new URLSearchParams({ sighting: s.id })}`;
  const text = el("a", { className: "grow", href }, el("strong", {}, who(s)), el("p", "quiet", `${s.camera} · ${when(s.start)}`));
  return el("li", {}, avatar(s.has_crop && `api/sightings/${s.id}/crop.jpg`, s.name), text);
}
