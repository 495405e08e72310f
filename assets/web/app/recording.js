/** Plays an indexed file. One that this browser cannot decode is played in clips that the server converts. */
import { request } from "./api.js";
import { el, messageOf, sentence } from "./dom.js";

const clipSeconds = 20;

/**
 * @param {import("./api.js").Video} v
 * @param {(seconds: number) => void} moved
 * @param {AbortSignal} signal
 */
export function recording(v, moved, signal) {
  const video = el("video", { controls: true, playsInline: true, preload: "metadata", src: `api/videos/${v.id}/file` });
  const note = el("p", "quiet");
  let [inClips, asked, offset, wanted] = [false, false, 0, 0];
  let loading = new AbortController();

  /** @param {number} time */
  async function cue(time) {
    wanted = time;
    moved(time);
    if (inClips) {
      loading.abort();
      loading = new AbortController();
      const mine = loading.signal;
      const start = Math.floor(time);
      try {
        const clip = await (await request(`api/videos/${v.id}/clip.mp4?start=${start}`, { signal: mine })).blob();
        URL.revokeObjectURL(video.src);
        [offset, video.src] = [start, URL.createObjectURL(clip)];
        note.textContent = `This browser cannot play the file, so it is converted ${clipSeconds} seconds at a time.`;
      } catch (error) {
        if (!mine.aborted) note.textContent = sentence(messageOf(error));
        return;
      }
    }
    video.currentTime = time - offset;
  }
  /** @param {number} time */
  const play = (time) => {
    asked = true;
    return cue(time).then(() => video.play().catch(() => {})); // the controls still start it
  };
  const fallBack = () => {
    if (inClips || signal.aborted) return;
    inClips = true;
    (asked ? play : cue)(wanted); // a click may come before the browser has refused the file
  };

  video.onerror = fallBack;
  video.onloadedmetadata = () => video.videoWidth === 0 && fallBack(); // it can play only the sound
  video.ontimeupdate = () => video.readyState > 0 && moved(offset + video.currentTime);
  video.onended = () => inClips && offset + clipSeconds < v.length && play(offset + clipSeconds);
  signal.addEventListener("abort", () => {
    loading.abort();
    URL.revokeObjectURL(video.src);
  });
  return { elements: [video, note], cue, play };
}
