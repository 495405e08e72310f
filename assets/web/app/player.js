/** Shows a camera's annotated picture, over WebRTC or else over HTTP. */
import { path, request } from "./api.js";
import { el, messageOf, pause, sentence } from "./dom.js";
import { NoWebRTC, session } from "./webrtc.js";

// A browser opens only six connections to a server, and each MJPEG stream holds one.
const mostStreams = 3;
let streams = 0;

/**
 * Plays until the signal aborts.
 * @param {string} camera
 * @param {HTMLElement} frame where the picture goes
 * @param {(note: string) => void} say
 * @param {AbortSignal} signal
 */
export async function play(camera, frame, say, signal) {
  const video = el("video", { autoplay: true, muted: true, playsInline: true, onplaying: () => say("") });
  const image = el("img", { alt: "" });
  frame.prepend(video);
  while (!signal.aborted) {
    try {
      await session(path`whep/${camera}`, (connection) => receive(connection, video), signal);
    } catch (error) {
      if (error instanceof NoWebRTC) {
        say(`${sentence(error.message)} Showing pictures over HTTP instead.`);
        video.replaceWith(image);
        await playOverHTTP(camera, image, signal);
      } else if (!signal.aborted) {
        say(sentence(messageOf(error)));
      }
    }
    await pause(1000, signal);
  }
  video.remove();
  image.remove();
}

/**
 * @param {RTCPeerConnection} connection
 * @param {HTMLVideoElement} video
 */
function receive(connection, video) {
  const { receiver } = connection.addTransceiver("video", { direction: "recvonly" });
  video.srcObject = new MediaStream([receiver.track]);
}

/**
 * @param {string} camera
 * @param {HTMLImageElement} image
 * @param {AbortSignal} signal
 */
async function playOverHTTP(camera, image, signal) {
  if (streams < mostStreams) {
    streams++;
    let broken = true;
    image.onerror = () => {
      broken = true;
    };
    for (; !signal.aborted; await pause(2000, signal)) {
      if (broken) image.src = path`api/cameras/${camera}/stream.mjpeg?${Date.now()}`;
      broken = false;
    }
    image.src = "data:,"; // removing the element would leave the stream open
    streams--;
  }
  for (; !signal.aborted; await pause(300, signal)) {
    const picture = await request(path`api/cameras/${camera}/snapshot.jpg`, { signal })
      .then((response) => response.blob())
      .catch(() => null);
    if (!picture) continue;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(picture);
  }
}
