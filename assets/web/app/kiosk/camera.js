/** Keeps a live picture on the screen, or none, whatever happens to the camera or the server. */
import { el, fill, pause } from "../dom.js";
import { openWebcam } from "../webcam.js";
import { call } from "./desk.js";

const picture = /** @type {HTMLElement} */ (document.getElementById("picture"));

/** A webcam of which the server has seen nothing new for this long is opened again. */
const reopenTime = 10_000;

let [source, running, good] = ["", new AbortController(), 0];

/**
 * @param {"own" | "server" | ""} wanted which camera, if any
 * @param {boolean} blind whether the picture is stale
 */
export function showCamera(wanted, blind) {
  // A stream from the server that has broken off gives no sign of it, and would go on showing the last visitor.
  const next = document.hidden || (wanted === "server" && blind) ? "" : wanted;
  picture.hidden = blind || !next;
  if (!blind) good = Date.now();
  if (next === source && Date.now() - good < reopenTime) return;
  running.abort();
  [source, running, good] = [next, new AbortController(), Date.now()];
  if (next) keep(next === "own" ? sendOwn : watchServers, running.signal);
}

/**
 * @param {(signal: AbortSignal) => Promise<void>} show
 * @param {AbortSignal} signal
 */
async function keep(show, signal) {
  while (!signal.aborted) {
    await show(signal).catch(() => {}); // the screen says what is wrong
    await pause(1500, signal);
  }
}

/** @param {AbortSignal} signal */
async function sendOwn(signal) {
  const webcam = await openWebcam(640, 480);
  signal.addEventListener("abort", webcam.close);
  try {
    if (signal.aborted) return;
    fill(picture, webcam.video);
    await webcam.video.play();
    while (!signal.aborted && webcam.stream.active) {
      const began = Date.now();
      const still = !document.hidden && (await webcam.still(0.85));
      // A server that is away is no reason to let go of the camera.
      if (still) await call("POST", "frames", still).catch(() => pause(500, signal));
      await pause(100 - (Date.now() - began), signal);
    }
  } finally {
    signal.removeEventListener("abort", webcam.close);
    webcam.close();
    webcam.video.remove();
  }
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
function watchServers(signal) {
  const stream = el("img", { alt: "", src: `picture.mjpeg?${Date.now()}` });
  fill(picture, stream);
  return new Promise((resolve) => {
    const end = () => {
      signal.removeEventListener("abort", end);
      stream.remove();
      stream.removeAttribute("src");
      resolve();
    };
    stream.onerror = end;
    signal.addEventListener("abort", end);
  });
}
