/**
 * Plays an indexed file on one time axis, which counts from its first frame. The browser's own may start elsewhere, and a
 * file that it cannot play or seek in comes in pieces that the server converts.
 */
import { Refusal, request } from "./api.js";
import { el, messageOf, pause } from "./dom.js";

/**
 * @typedef {import("./videos.js").Video} Video
 * @typedef {{start: number, lead: number, width: number, height: number, rate: number}} Playback
 * @typedef {{blob: Blob, start: number}} Piece
 */

const pieceSeconds = 10;

/** Times are rounded to milliseconds, so seeking to a frame's own could show the one before. */
const nudge = 0.002;

/** Fires "change" when any of its fields does, and "frame" when `shown` does. */
export class Recording extends EventTarget {
  video = el("video", { playsInline: true, preload: "auto", disablePictureInPicture: true });
  /** Holds the picture between two pieces. */
  #still = el("canvas");
  elements = [this.#still, this.video];
  /** Seconds: where it is or is going, and the time of the frame that shows. */
  time = 0;
  shown = -1;
  playing = false;
  loading = true;
  converted = false;
  failure = "";

  #v;
  #playback;
  /** What to add to the element's times. */
  #offset = 0;
  /** Nothing has played since the last seek, so `shown` may still be from before it. */
  #sought = true;
  /** The number of the piece that is in the element or on its way. */
  #piece = -1;
  /** @type {Map<number, {loaded: Promise<Piece>, stop: AbortController}>} */
  #pieces = new Map();
  #signal;

  /**
   * @param {Video} v
   * @param {Playback} playback
   * @param {AbortSignal} signal
   */
  constructor(v, playback, signal) {
    super();
    this.#v = v;
    this.#playback = playback;
    this.#signal = signal;
    const { video } = this;
    video.dataset.rotate = String(v.rotate);
    video.onerror = () => (this.converted ? this.#fail("this browser cannot play the video") : this.#convert());
    video.onloadedmetadata = () => this.converted || this.#adopt();
    video.onended = () => this.#ended();
    video.ontimeupdate = () => this.#advance(video.currentTime, !video.requestVideoFrameCallback);
    video.onseeked = () => {
      // A browser may not tell of the frame that a seek ends on.
      const own = video.currentTime - nudge;
      if (Math.abs(own + this.#offset - this.shown) >= 0.5 / playback.rate) this.#advance(own, true);
    };
    // A media key, or the system, may do these too.
    video.onpause = () => video.paused && !video.ended && !this.loading && this.#set({ playing: false });
    video.onplay = () => video.paused || this.#set({ playing: true });
    signal.addEventListener("abort", () => this.#release());
    video.src = `api/videos/${v.id}/file`;
    this.#followFrames();
  }

  /** @param {number} time */
  seek(time) {
    const last = Math.max(this.#v.length - 1 / this.#playback.rate, 0);
    this.#sought = true;
    this.#set({ time: Math.min(Math.max(time, 0), last) });
    if (this.converted && this.#pieceAt(this.time) !== this.#piece) this.#load(this.#pieceAt(this.time));
    else if (!this.loading) this.#resume();
  }

  play() {
    this.#set({ playing: true });
    if (this.time >= this.#v.length) this.seek(0);
    else if (this.failure) this.seek(this.time);
    else if (!this.loading) this.#start();
  }

  pause() {
    this.#set({ playing: false });
    this.video.pause();
  }

  /** @param {number} frames */
  step(frames) {
    this.pause();
    this.seek((this.#sought ? this.time : this.shown) + frames / this.#playback.rate);
  }

  /** @param {Partial<Recording>} fields */
  #set(fields) {
    Object.assign(this, fields);
    this.dispatchEvent(new Event("change"));
  }

  #followFrames() {
    this.video.requestVideoFrameCallback?.((_, { mediaTime }) => {
      this.#advance(mediaTime, true);
      this.#followFrames();
    });
  }

  /**
   * @param {number} own the element's time
   * @param {boolean} ofFrame
   */
  #advance(own, ofFrame) {
    if (this.loading) return;
    const time = Math.max(own + this.#offset, 0);
    const playedOn = this.playing && !this.video.seeking && time > this.time;
    if (playedOn) this.#set({ time: Math.min(time, this.#v.length) });
    if (!ofFrame) return;
    if (playedOn) this.#sought = false;
    this.shown = time;
    this.dispatchEvent(new Event("frame"));
  }

  /** Plays the file as it is, if the browser sees in it what the server does. */
  #adopt() {
    const { videoWidth, videoHeight, duration } = this.video;
    const { start, lead, width, height } = this.#playback;
    // It has no picture if it can decode only the sound, and another shape if it overlooks a turn.
    const sameShape = Math.abs((videoWidth * height) / (videoHeight * width) - 1) < 0.05;
    // Browsers agree on a file's times only if it starts at zero. One with no length cannot be sought in.
    const sameTimes = Math.abs(start - lead) < 0.05 && Number.isFinite(duration) && duration > start + this.#v.length - 0.5;
    if (!sameShape || !sameTimes) return this.#convert();
    this.#offset = -start;
    this.#set({ loading: false });
    this.#resume();
  }

  #resume() {
    this.video.currentTime = Math.max(this.time - this.#offset, 0) + nudge;
    if (this.playing) this.#start();
  }

  #start() {
    this.video.play().catch((error) => error.name === "NotAllowedError" && this.#set({ playing: false }));
  }

  #ended() {
    if (this.loading) return;
    const next = pieceSeconds * (this.#piece + 1);
    if (this.converted && this.#pieceAt(next) > this.#piece) this.seek(next);
    else this.#set({ playing: false, time: this.#v.length });
  }

  #convert() {
    if (this.#signal.aborted) return;
    this.video.removeAttribute("src");
    this.video.load();
    this.video.dataset.rotate = "0"; // pieces come upright
    this.#set({ converted: true });
    this.seek(this.time);
  }

  /** @param {number} time */
  #pieceAt(time) {
    const lastFrame = this.#v.length - 1 / this.#playback.rate - nudge;
    return Math.max(Math.floor(Math.min(time + nudge, lastFrame) / pieceSeconds), 0);
  }

  /** @param {number} number */
  async #load(number) {
    this.#piece = number;
    this.#set({ loading: true, failure: "" });
    this.video.pause();
    for (const [other, { stop }] of this.#pieces) {
      if (other === number || other === number + 1) continue;
      stop.abort();
      this.#pieces.delete(other);
    }
    const wanted = this.#fetch(number);
    const piece = await wanted.loaded.catch((error) => (wanted.stop.signal.aborted ? undefined : new Error(messageOf(error))));
    if (!piece || this.#piece !== number || !this.loading || this.#signal.aborted) return;
    if (piece instanceof Error) return this.#fail(piece.message);
    const { video } = this;
    if (video.readyState >= video.HAVE_CURRENT_DATA) {
      Object.assign(this.#still, { width: video.videoWidth, height: video.videoHeight });
      this.#still.getContext("2d")?.drawImage(video, 0, 0);
    }
    URL.revokeObjectURL(video.src);
    [this.#offset, video.src] = [piece.start, URL.createObjectURL(piece.blob)];
    this.#set({ loading: false });
    this.#resume();
    if (this.#pieceAt(pieceSeconds * (number + 1)) > number) this.#fetch(number + 1).loaded.catch(() => {}); // shown when it is due
  }

  /** @param {number} number */
  #fetch(number) {
    const stop = new AbortController();
    const piece = this.#pieces.get(number) ?? { stop, loaded: fetchPiece(this.#v.id, number, stop.signal) };
    this.#pieces.set(number, piece);
    return piece;
  }

  /** @param {string} failure */
  #fail(failure) {
    this.#pieces.delete(this.#piece);
    this.#piece = -1; // so that playing or seeking tries again
    this.#set({ failure, playing: false, loading: true });
  }

  /** Or else the connection stays open. */
  #release() {
    for (const { stop } of this.#pieces.values()) stop.abort();
    URL.revokeObjectURL(this.video.src);
    this.video.removeAttribute("src");
    this.video.load();
  }
}

/**
 * @param {string} id
 * @param {number} number
 * @param {AbortSignal} signal
 * @returns {Promise<Piece>}
 */
async function fetchPiece(id, number, signal) {
  for (let tries = 1; ; tries++) {
    try {
      const address = `api/videos/${id}/clip.mp4?start=${pieceSeconds * number}&seconds=${pieceSeconds}`;
      const response = await request(address, { signal });
      return { blob: await response.blob(), start: Number(response.headers.get("Facelive-Start")) };
    } catch (error) {
      // The server may still be busy with pieces that nobody wants any more.
      if (!(error instanceof Refusal && error.status === 503) || tries === 40) throw error;
      await pause(500, signal);
    }
  }
}
