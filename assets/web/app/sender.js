/** Sends this browser's camera to the server, for as long as the tab is open. */
import { api, path, Refusal } from "./api.js";
import { attempt, pause, sentence } from "./dom.js";
import { cameras, feed } from "./feed.js";
import { openWebcam } from "./webcam.js";
import { NoWebRTC, session } from "./webrtc.js";

/** @type {{camera: string, note: string, stop: AbortController} | undefined} */
export let sharing;

export async function share() {
  const webcam = await openWebcam();
  let camera = "browser";
  for (let n = 2; cameras?.some((c) => c.name === camera && (c.kind !== "sender" || c.state !== "offline")); n++)
    camera = `browser-${n}`;
  const own = { camera, note: "", stop: new AbortController() };
  sharing = own;
  stopWhenRemoved(camera, own.stop);
  webcam.stream.getVideoTracks()[0].onended = () => own.stop.abort();
  attempt(() => send(webcam, own)).finally(() => {
    own.stop.abort();
    webcam.close();
    sharing = undefined;
    feed.dispatchEvent(new Event("cameras"));
  });
}

/**
 * A camera that vanishes while the server stays has been removed, perhaps from another page.
 * @param {string} camera
 * @param {AbortController} stop
 */
function stopWhenRemoved(camera, stop) {
  let listed = false;
  const check = () => {
    const state = cameras?.find((c) => c.name === camera)?.state;
    if (listed && !state) stop.abort();
    listed = state !== undefined && state !== "offline";
  };
  feed.addEventListener("cameras", check, { signal: stop.signal });
}

/**
 * @param {Awaited<ReturnType<typeof openWebcam>>} webcam
 * @param {NonNullable<typeof sharing>} own
 */
async function send(webcam, own) {
  const { signal } = own.stop;
  /** @param {RTCPeerConnection} connection */
  const addVideo = (connection) => {
    const [track] = webcam.stream.getVideoTracks();
    track.contentHint = "detail"; // on a slow link, lose frames and not the face's pixels
    connection.addTransceiver(track, { direction: "sendonly" });
  };
  while (!signal.aborted) {
    const began = Date.now();
    try {
      const still = own.note && (await webcam.still(0.8));
      if (still) await api("POST", path`cameras/${own.camera}/frames`, still);
      else if (!own.note) await session(path`whip/${own.camera}`, addVideo, signal);
      await pause(own.note ? 90 - (Date.now() - began) : 1000, signal);
    } catch (error) {
      if (error instanceof Refusal && error.status < 500) throw error;
      if (error instanceof NoWebRTC) own.note = `${sentence(error.message)} Sending pictures over HTTP instead.`;
      else await pause(1500, signal);
    }
  }
}
