/** This browser's own camera. */
import { el } from "./dom.js";

/** @type {Record<string, string>} */
const reasons = {
  NotAllowedError: "the browser was not allowed to use the camera; allow it in the address bar and try again",
  NotFoundError: "this device has no camera",
  NotReadableError: "the camera is in use by another program",
};

export async function openWebcam(width = 1280, height = 720) {
  if (!navigator.mediaDevices) throw new Error("a browser shares its camera only over HTTPS; start facelive with --tls");
  const stream = await navigator.mediaDevices.getUserMedia({ video: { width, height, facingMode: "user" } }).catch((error) => {
    throw new Error(reasons[error.name] ?? error.message);
  });
  const video = el("video", { srcObject: stream, muted: true, playsInline: true, autoplay: true });
  await video.play();
  return {
    stream,
    video,
    /** @returns {Promise<Blob | null>} */
    still(quality = 0.92) {
      const canvas = el("canvas", { width: video.videoWidth, height: video.videoHeight });
      canvas.getContext("2d")?.drawImage(video, 0, 0);
      return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    },
    close() {
      for (const track of stream.getTracks()) track.stop();
    },
  };
}
