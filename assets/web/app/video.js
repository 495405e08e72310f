/** One video or photo: its picture with names over it, and who is in it. */
import { api, path } from "./api.js";
import { correctFace } from "./correct.js";
import { attempt, button, el, fill, messageOf, sentence } from "./dom.js";
import { exportMenu } from "./exports.js";
import { fileName, when } from "./format.js";
import { expectJob, onJobEnd } from "./jobs.js";
import { pendingReader } from "./pending.js";
import { Recording } from "./recording.js";
import { refreshBy } from "./refresh.js";
import { lanes } from "./timeline.js";
import { VideoBoxes } from "./video-boxes.js";
import { controls, keysHelp } from "./video-controls.js";

/**
 * @typedef {import("./videos.js").Video & {appearances: import("./api.js").Appearance[]}} Video
 * @typedef {{element: HTMLElement, boxes?: VideoBoxes, recording?: Recording}} Player
 */

/**
 * @param {HTMLElement} page
 * @param {string} id
 * @param {number} start seconds
 * @param {AbortSignal} signal
 */
export async function video(page, id, start, signal) {
  const { get, note } = pendingReader(signal);
  /** @type {() => Promise<Video>} */
  const read = () => get(path`videos/${id}`);
  let v = await read();
  const timeline = el("ul", "card timeline");
  const nobody = el("p", "quiet", "No face is stored for it.");
  const stage = el("div", "stage");
  /** @type {Player} */
  let player;
  let playing = new AbortController();

  /** @param {number} time */
  const seek = (time) => {
    player.recording?.seek(time);
    player.recording?.play();
  };
  const showNames = () => {
    fill(timeline, ...lanes(v, player.recording && seek));
    nobody.hidden = v.appearances.length > 0;
    player.boxes?.name(v.appearances);
  };
  /** @param {number} time */
  const open = async (time) => {
    playing.abort();
    playing = new AbortController();
    const own = AbortSignal.any([signal, playing.signal]);
    player = await (v.photo ? photoPlayer(v) : videoPlayer(v, own)).catch((error) => ({
      element: el("p", "card unplayable", sentence(messageOf(error))),
    }));
    const { recording } = player;
    recording?.addEventListener("change", () => timeline.style.setProperty("--now", `${(100 * recording.time) / v.length}%`));
    recording?.seek(time);
    if (recording) keepInAddress(recording, v.id, own);
    fill(stage, player.element);
    showNames();
  };
  await open(start);

  const redact = el("a", { className: "button", href: `#/videos/${v.id}?redact` }, "Redact…");
  const title = el("div", "grow", el("h1", {}, fileName(v.source)), el("p", "quiet", `${when(v.recorded)} · ${v.source}`));
  const untraced = tracing(v, signal, async () => {
    v = await read();
    const wasPlaying = player.recording?.playing;
    await open(player.recording?.time ?? 0); // it may have turned out to lie on its side
    if (wasPlaying) player.recording?.play();
  });
  fill(
    page,
    el("div", "row video-title", title, exportMenu({ file: v.source }), redact),
    el("div", "video-page", stage, el("div", "stack", note, stage.querySelector(".player") && untraced, nobody, timeline)),
  );
  // Only the names, so that the video plays on.
  refreshBy(async () => {
    v = await read();
    showNames();
  }, signal);
}

/**
 * @param {Video} v
 * @param {() => void} [before] is called when a face is clicked
 */
function boxesOf(v, before) {
  return new VideoBoxes(v.id, async (a) => {
    before?.();
    if (document.fullscreenElement) await document.exitFullscreen(); // which would hide the Undo
    const pictures = [`api/tracks/${a.id}/crop.jpg`];
    await correctFace({ which: { sighting: a.id }, pictures, person: a.person, name: a.name, decided: a.decided });
  });
}

/**
 * @param {number} shape the picture's width over its height
 * @param {HTMLElement[]} layers
 */
function frame(shape, ...layers) {
  const screen = el("div", "frame", el("div", "picture", ...layers));
  screen.style.setProperty("--shape", String(shape));
  return screen;
}

/**
 * @param {Video} v
 * @returns {Promise<Player>}
 */
async function photoPlayer(v) {
  const route = `videos/${v.id}/picture.jpg`;
  const image = el("img", { src: `api/${route}`, alt: "The photo" });
  await image.decode().catch(() => api("GET", route)); // for the reason
  const boxes = boxesOf(v);
  boxes.show(0);
  return { element: el("div", "player", frame(image.naturalWidth / image.naturalHeight, image, boxes.element)), boxes };
}

/**
 * @param {Video} v
 * @param {AbortSignal} signal
 * @returns {Promise<Player>}
 */
async function videoPlayer(v, signal) {
  /** @type {import("./recording.js").Playback} */
  const playback = await api("GET", `videos/${v.id}/playback`);
  signal.throwIfAborted();
  const recording = new Recording(v, playback, signal);
  const boxes = boxesOf(v, () => recording.pause());
  recording.addEventListener("frame", () => boxes.show(recording.shown));
  const { width, height } = playback;
  const screen = frame(v.rotate % 180 ? height / width : width / height, ...recording.elements, boxes.element);
  const player = el("div", "player", screen);
  const { note, bar } = controls(recording, v.length, player, signal);
  screen.append(note);
  player.append(bar);
  const converted = el("p", "quiet", "This browser cannot play the file as it is, so it is converted as you watch.");
  recording.addEventListener("change", () => (converted.hidden = !recording.converted));
  return {
    element: el("div", "stack", player, el("div", "hints", converted, el("p", "quiet keys", keysHelp))),
    boxes,
    recording,
  };
}

/**
 * Lets a reload, Back or a copied link come back to where it was sought or paused.
 * @param {Recording} recording
 * @param {string} id
 * @param {AbortSignal} signal
 */
function keepInAddress(recording, id, signal) {
  const write = () => {
    const [address, time] = [`#/videos/${id}`, Math.round(1000 * recording.time) / 1000];
    const here = location.hash.startsWith(address) && !location.hash.includes("redact");
    if (here && !signal.aborted) history.replaceState(null, "", time ? `${address}?t=${time}` : address);
  };
  let timer = 0;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(write, 200); // some browsers limit how often
  };
  recording.addEventListener("change", () => recording.playing || soon());
  recording.video.addEventListener("seeking", soon);
  addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && write(), {
    signal,
    capture: true,
  });
}

/**
 * Has a file read again that was indexed with no boxes, and returns a note that says so.
 * @param {Video} v
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} traced
 */
function tracing(v, signal, traced) {
  const note = el("div", { className: "row quiet", role: "status" });
  if (v.traced) return note;
  const waiting = new AbortController();
  const start = async () => {
    await api("POST", `videos/${v.id}/boxes`);
    fill(note, "It was indexed without boxes, so it is being read once more.");
    expectJob("tracing");
  };
  const offer = () => fill(note, "It was indexed without boxes.", button("Find them", start, "small"));
  const ended = async () => {
    if (!(await api("GET", `videos/${v.id}?wait=0`)).traced) return offer();
    waiting.abort();
    fill(note);
    await traced();
  };
  onJobEnd("tracing", () => attempt(ended), AbortSignal.any([signal, waiting.signal]));
  start().catch(offer);
  return note;
}
