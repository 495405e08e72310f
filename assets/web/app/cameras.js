/** The Cameras page, and the way to each camera's form. */
import { api, path, Refusal, status } from "./api.js";
import { CameraForm } from "./camera-form.js";
import { confirmLoss } from "./dialogs.js";
import { button, el, empty, fill, sentence, toast } from "./dom.js";
import { dropDraft, hasDraft, showDraft } from "./drafts.js";
import { cameras, feed } from "./feed.js";

/** @typedef {import("./api.js").Camera} Camera */

const newAddress = "#/cameras/new";
/** @param {string} name */
const editAddress = (name) => path`#/cameras/edit?name=${name}`;

/** @type {Record<string, string>} */
const origins = {
  app: "Added here",
  file: "From the settings file: change it there",
  command_line: "From the command line: change it there",
  guest: "Here for now, and not saved",
};
/** @type {Record<string, string>} */
const kinds = { webcam: "Webcam", network: "Network camera", file: "Video file", sender: "Sender" };
/** @type {Record<string, string>} */
const moods = { online: "good", offline: "bad" };

/**
 * @param {HTMLElement} page
 * @param {string | undefined} id
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function cameraPages(page, id, query, signal) {
  if ((await status()).role !== "administrator") throw new Refusal(403, { error: "only an administrator may do that" });
  const name = query.get("name") ?? "";
  if (id === "new") return showDraft(page, newAddress, "The new camera is not added yet.", async () => new CameraForm(), signal);
  if (id === "edit")
    return showDraft(page, editAddress(name), `Your changes to ${name} are not saved.`, () => edit(name), signal);
  return list(page, signal);
}

/**
 * @param {string} name
 * @returns {Promise<import("./drafts.js").Draft>}
 */
async function edit(name) {
  /** @type {(Camera & {rotate: number})[]} */
  const all = await api("GET", "cameras");
  const camera = all.find((c) => c.name === name);
  if (camera?.origin === "app") return new CameraForm(camera, await api("GET", path`cameras/${name}/settings`));
  const back = el("a", { href: "#/cameras" }, "All cameras");
  const element = camera
    ? empty(`${name} cannot be changed here`, sentence(origins[camera.origin]), back)
    : empty("There is no such camera", "It may have been renamed or removed.", back);
  return { element, isDirty: () => false };
}

/**
 * @param {string} label
 * @param {string} href
 */
const link = (label, href, className = "") => button(label, () => location.assign(href), className);

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
function list(page, signal) {
  const add = () => link(hasDraft(newAddress) ? "Go on adding a camera" : "Add a camera", newAddress, "primary");
  const heading = el("div", "row", el("h1", "grow", "Cameras"), add());
  const none = empty("No camera yet", "Find one on your network, plug in a webcam, or paste a stream’s address.", add());
  const rows = el("ul", "stack");
  fill(page, el("div", "stack narrow", heading, none, rows));

  /** @type {Map<string, ReturnType<typeof row>>} */
  const shown = new Map();
  const show = () => {
    none.hidden = cameras?.length !== 0;
    heading.children[1].toggleAttribute("hidden", !none.hidden);
    const elements = (cameras ?? []).map((camera) => {
      const key = `${camera.origin} ${camera.name}`;
      const line = shown.get(key) ?? row(camera);
      shown.set(key, line);
      line.update(camera);
      return line.element;
    });
    // Drawing the same again would take the keyboard's focus away.
    if (elements.length !== rows.children.length || elements.some((e, i) => e !== rows.children[i])) fill(rows, ...elements);
  };
  feed.addEventListener("cameras", show, { signal });
  show();
}

/** @param {Camera} camera */
function row(camera) {
  const { name, origin } = camera;
  const [state, facts, reason] = [el("span"), el("p", "quiet"), el("p", "warn")];
  const pause = button("", () => api("PATCH", path`cameras/${name}`, { paused: !camera.paused }), "small");
  const unsaved = hasDraft(editAddress(name)) && el("span", "badge bad", "unsaved changes");
  const element = el(
    "li",
    "card row padded",
    el("div", "grow wide", el("div", "row", el("strong", {}, name), state, unsaved), facts, reason),
    pause,
    origin === "app" && link("Edit", editAddress(name), "small"),
    camera.removable && button("Remove", () => remove(camera), "small danger"),
  );
  /** @param {Camera} now */
  const update = (now) => {
    camera = now;
    const size = now.state === "online" && `${now.width} × ${now.height}`;
    state.className = `badge ${moods[now.state] ?? ""}`;
    write(state, now.state);
    write(facts, [kinds[now.kind], size, now.role === "kiosk" && "Kiosk", origins[origin]].filter(Boolean).join(" · "));
    write(reason, now.reason ? sentence(now.reason) : "");
    write(pause, now.paused ? "Resume" : "Pause");
  };
  return { element, update };
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Camera} camera */
async function remove({ name, origin }) {
  const lost = origin === "app" ? "It stops, and its address, password and areas are forgotten." : "It stops.";
  if (!(await confirmLoss(`Remove ${name}?`, `${lost} Its sightings stay until they expire.`, "Remove"))) return;
  await api("DELETE", path`cameras/${name}`);
  dropDraft(editAddress(name));
  toast(`${name} is removed.`);
}
