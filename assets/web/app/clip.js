/** Plays a sighting's clip, with names over it. */
import { api } from "./api.js";
import { attempt, el } from "./dom.js";
import { boxAt, MarkLayer } from "./marks.js";

/**
 * @typedef {{sighting: string, status: string, person: string | null, name: string | null, boxes: number[][]}} Path
 * @typedef {{start: string, duration: number, best: number, parts: number, codec: string, faces: Path[]}} Clip
 */

/**
 * Resolves once the clip is described. It plays until the signal aborts.
 * @param {import("./sighting.js").Sighting} s
 * @param {(sighting: string) => unknown} choose is called when a face is clicked
 * @param {(reason: string) => void} fail
 * @param {AbortSignal} signal
 */
export async function clipPlayer(s, choose, fail, signal) {
  const route = `sightings/${s.id}/clip`;
  /** @type {Clip} */
  let clip = await api("GET", route);
  // The browser's own full screen would leave the names behind.
  const video = el("video", { controls: true, playsInline: true, disablePictureInPicture: true });
  video.setAttribute("controlslist", "nofullscreen");
  const layer = new MarkLayer(({ track }) => choose(clip.faces[track].sighting));
  const element = el("div", "picture", video, layer.element);
  // A face that passes behind the video's controls must not take their clicks.
  element.onpointermove = ({ clientY }) =>
    void element.classList.toggle("at-controls", element.getBoundingClientRect().bottom - clientY < 72);
  let original = clip.codec === "hevc" && video.canPlayType('video/mp4; codecs="hvc1.1.6.L120.90"') === "probably";
  let [parts, shownAt] = [0, -1];

  /** @param {number} time */
  const mark = (time) => {
    shownAt = time;
    const faces = clip.faces.flatMap(({ boxes, status, name }, track) => {
      const box = boxAt(boxes, time);
      return box ? [{ track, box, status, name: name ?? undefined }] : [];
    });
    layer.show(faces);
  };
  const follow = () =>
    video.requestVideoFrameCallback((_, frame) => {
      mark(frame.mediaTime);
      follow();
    });
  if (typeof video.requestVideoFrameCallback === "function") follow();
  else video.ontimeupdate = () => mark(video.currentTime);

  /** @param {number} time */
  const play = (time) => {
    if (signal.aborted) return;
    parts = clip.parts;
    video.src = `api/${route}.mp4?parts=${parts}${original ? "&original=true" : ""}`;
    video.currentTime = time;
    video.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      video.muted = true; // a page that was opened by a link may play only without sound
      video.play().catch(() => {}); // its controls can still start it
    });
  };
  const lead = Math.min(Math.max((Date.parse(s.start) - Date.parse(clip.start)) / 1000 - 1, 0), clip.best);
  const giveUp = () => {
    if (signal.aborted) return;
    if (!original) return fail("the clip cannot be played; it may just have been removed");
    original = false;
    play(video.currentTime || lead);
  };
  video.onerror = giveUp;
  video.onloadedmetadata = () => {
    if (video.videoWidth) element.style.setProperty("--shape", String(video.videoWidth / video.videoHeight));
    else giveUp(); // only its sound can be decoded
  };
  /** Reads the names again, and goes on into any video that has been recorded since. */
  const update = async () => {
    clip = await api("GET", route);
    mark(shownAt);
    if (video.ended && clip.parts > parts) play(video.currentTime);
  };
  video.onended = () => clip.parts > parts && play(video.currentTime);
  // Or else the connection stays open, and with it the server's converter.
  signal.addEventListener("abort", () => {
    video.removeAttribute("src");
    video.load();
  });
  play(lead);
  return { element, update, toggle: () => attempt(() => (video.paused ? video.play() : video.pause())) };
}
