/** Keeps a picture on the screen, whatever happens to the camera or the server. */
import { el, fill, pause } from "../dom.js";
import { openWebcam } from "../webcam.js";
import { call, setup } from "./desk.js";

const picture = /** @type {HTMLElement} */ (document.getElementById("picture"));

/** @param {AbortSignal} signal */
export async function showCamera(signal) {
  while (!signal.aborted) {
    await (setup.own_camera ? sendOwn(signal) : watchServers(signal)).catch(() => {}); // the screen says what is wrong
    await pause(1500, signal);
  }
}

/** @param {AbortSignal} signal */
async function sendOwn(signal) {
  const webcam = await openWebcam(640, 480);
  fill(picture, webcam.video);
  webcam.video.play();
  try {
    while (!signal.aborted && webcam.stream.active) {
      const began = Date.now();
      const still = await webcam.still(0.85);
      // A server that is away is no reason to let go of the camera.
      if (still) await call("POST", "frames", still).catch(() => pause(1000, signal));
      await pause(100 - (Date.now() - began), signal);
    }
  } finally {
    webcam.close();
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
