/** Shows a camera's plain picture, over WebRTC or else over HTTP, and says which faces are in the frame that shows. */
import { path, Refusal, request } from "./api.js";
import { el, messageOf, pause, sentence } from "./dom.js";
import { MarkHistory } from "./marks.js";
import { NoWebRTC, session } from "./webrtc.js";

/**
 * @typedef {object} Screen
 * @property {HTMLElement} frame where the picture goes
 * @property {(faces: import("./marks.js").Mark[]) => void} mark
 * @property {(note: string) => void} say
 */

/**
 * Plays until the signal aborts.
 * @param {string} camera
 * @param {Screen} screen
 * @param {AbortSignal} signal
 */
export async function play(camera, screen, signal) {
  for (; !signal.aborted; await pause(1000, signal)) {
    try {
      await playOverWebRTC(camera, screen, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof NoWebRTC)) screen.say(sentence(messageOf(error)));
      else await playOverHTTP(camera, screen, `${sentence(error.message)} Showing pictures over HTTP instead.`, signal);
    }
  }
}

/**
 * @param {string} camera
 * @param {Screen} screen
 * @param {AbortSignal} signal
 */
async function playOverWebRTC(camera, { frame, mark, say }, signal) {
  const video = el("video", { autoplay: true, muted: true, playsInline: true, onplaying: () => say("") });
  const history = new MarkHistory();
  /** @type {number | undefined} */
  let time;
  const show = () => {
    if (!signal.aborted && video.isConnected && video.videoWidth) mark(history.at(time));
  };
  /** @type {VideoFrameRequestCallback} */
  const onFrame = (_, { rtpTimestamp }) => {
    time = rtpTimestamp;
    show();
    video.requestVideoFrameCallback(onFrame);
  };
  video.requestVideoFrameCallback?.(onFrame);
  /** @param {RTCPeerConnection} connection */
  const receive = (connection) => {
    video.srcObject = new MediaStream([connection.addTransceiver("video", { direction: "recvonly" }).receiver.track]);
    // Each message is whole, so a lost one is not worth waiting for.
    connection.createDataChannel("marks", { ordered: false, maxRetransmits: 0 }).onmessage = ({ data }) => {
      if (data) history.add(JSON.parse(data));
      if (time === undefined) show();
    };
  };
  frame.prepend(video);
  try {
    await session(path`whep/${camera}?plain=true`, receive, signal);
  } finally {
    video.remove();
    video.srcObject = null;
    if (!signal.aborted) mark([]);
  }
}

/**
 * Asks for one picture after another. A browser opens only six connections to a server, for all its tabs, and an endless
 * stream would keep one.
 * @param {string} camera
 * @param {Screen} screen
 * @param {string} note
 * @param {AbortSignal} signal
 */
async function playOverHTTP(camera, { frame, mark, say }, note, signal) {
  const shortest = 80; // milliseconds between pictures
  let shown = el("img");
  say(note);
  while (!signal.aborted) {
    const began = performance.now();
    try {
      const { image, faces } = await inTurn(() => fetchPicture(camera, signal));
      if (signal.aborted) break;
      shown.remove();
      shown = image;
      frame.prepend(image);
      mark(faces);
      say(note);
      await pause(shortest - (performance.now() - began), signal);
    } catch (error) {
      if (error instanceof Refusal) say(sentence(error.message));
      await pause(1000, signal);
    }
  }
  shown.remove();
}

/** Each lane holds one connection at a time, so that the rest of the app always has some. */
const lanes = { free: 3, waiting: /** @type {(() => void)[]} */ ([]) };

/**
 * @template T
 * @param {() => Promise<T>} action
 */
async function inTurn(action) {
  if (lanes.free) lanes.free--;
  else await new Promise((resolve) => lanes.waiting.push(() => resolve(null)));
  try {
    return await action();
  } finally {
    const next = lanes.waiting.shift();
    if (next) next();
    else lanes.free++;
  }
}

/**
 * @param {string} camera
 * @param {AbortSignal} signal
 */
async function fetchPicture(camera, signal) {
  signal.throwIfAborted();
  const address = path`api/cameras/${camera}/snapshot.jpg?plain=true&marks=true`;
  const jpeg = await (await request(address, { signal: AbortSignal.timeout(5000), priority: "low" })).blob();
  const image = el("img", { alt: "", src: URL.createObjectURL(jpeg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return { image, faces: marksIn(await jpeg.arrayBuffer()) };
}

/**
 * Reads the comment among a JPEG's first segments.
 * @param {ArrayBuffer} jpeg
 * @returns {import("./marks.js").Mark[]}
 */
function marksIn(jpeg) {
  const [header, comment] = [0xffe0, 0xfffe];
  const bytes = new DataView(jpeg);
  const at = bytes.getUint16(2) === header ? 4 + bytes.getUint16(4) : 2;
  if (bytes.getUint16(at) !== comment) return [];
  return JSON.parse(new TextDecoder().decode(jpeg.slice(at + 4, at + 2 + bytes.getUint16(at + 2)))).faces;
}
