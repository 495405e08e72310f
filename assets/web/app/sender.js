/** Sends this browser's camera to the server, for as long as the tab is open. */
import { api, path, Refusal } from "./api.js";
import { attempt, pause, sentence } from "./dom.js";
import { cameras, feed } from "./feed.js";
import { recall, remember } from "./memory.js";
import { openWebcam } from "./webcam.js";
import { NoWebRTC, session } from "./webrtc.js";

/** @typedef {Awaited<ReturnType<typeof openWebcam>>} Webcam */

/** This browser's camera name, and a token of the tab that shares it now. */
const [nameKey, tabKey] = ["facelive.camera", "facelive.sharer"];

/** @type {Sharing | undefined} */
export let sharing;

export async function share() {
  const webcam = await openWebcam();
  if (sharing) return webcam.close(); // another button was pressed while the browser asked
  const own = new Sharing(ownName(), webcam);
  sharing = own;
  attempt(() => own.run()).finally(() => {
    sharing = undefined;
    feed.dispatchEvent(new Event("cameras"));
  });
}

/** The name that this browser had before, unless something else has it now. */
function ownName() {
  const find = (/** @type {string} */ name) => cameras?.find((c) => c.name === name);
  const before = recall(nameKey);
  const holder = find(before);
  const sender = holder?.origin === "guest" && holder.kind === "sender";
  if (before && (!holder || (sender && (recall(tabKey) || holder.state === "offline")))) return before;
  let name = "browser";
  for (let n = 2; find(name); n++) name = `browser-${n}`;
  remember(nameKey, name);
  return name;
}

class Sharing {
  note = "";
  #over = new AbortController();
  /** Ends one spell of sending, or of being paused. */
  #spell = new AbortController();
  /** @type {Webcam | undefined} */
  #webcam;
  #paused = false;
  #answered = 0;
  #route;

  /**
   * @param {string} camera
   * @param {Webcam} webcam
   */
  constructor(camera, webcam) {
    this.camera = camera;
    this.#webcam = webcam;
    this.#route = path`cameras/${camera}`;
    const { signal } = this.#over;
    remember(tabKey, String(Math.random()));
    // Another tab has taken the camera over, so its tile stays.
    addEventListener("storage", (event) => event.key === tabKey && event.newValue && this.#end(), { signal });
    addEventListener("pagehide", () => this.stop(), { signal });
    // A camera that vanishes while the server stays has been removed, perhaps from another page.
    let listed = false;
    const follow = () => {
      const own = cameras?.find((c) => c.name === camera);
      if (listed && !own) this.stop();
      if (own && own.paused !== this.#paused) this.#spell.abort();
      listed = own !== undefined;
    };
    feed.addEventListener("cameras", follow, { signal });
    const doubt = () => {
      listed = false; // the server may have restarted
    };
    feed.addEventListener("open", doubt, { signal });
  }

  /** Turns the webcam off, and takes its tile away. */
  stop() {
    if (this.#over.signal.aborted) return;
    this.#end();
    remember(tabKey, "");
    fetch(`api/${this.#route}`, { method: "DELETE", keepalive: true }).catch(() => {}); // it also times out
  }

  #end() {
    this.#over.abort();
    this.#spell.abort();
    this.#turnOff();
  }

  #turnOff() {
    this.#webcam?.close();
    this.#webcam = undefined;
  }

  async run() {
    const { signal } = this.#over;
    try {
      while (!signal.aborted) {
        try {
          await this.#checkIn();
          if (signal.aborted) return;
        } catch (error) {
          if (error instanceof Refusal && error.status < 500) throw error;
          await pause(1500, signal);
          continue;
        }
        this.#spell = new AbortController();
        if (this.#paused) {
          this.#turnOff();
          await pause(5000, this.#spell.signal);
        } else {
          this.#webcam ??= await openWebcam();
          await this.#send(this.#webcam, this.#spell.signal);
        }
      }
    } finally {
      this.stop();
      this.#turnOff();
    }
  }

  /** Tells the server that this tab is still here, and learns whether it is paused. */
  async #checkIn() {
    /** @type {import("./api.js").Camera} */
    const { paused } = await api("PUT", `${this.#route}/sender`);
    // The server forgets a silent sender, pause and all, and a laptop that wakes must not turn its webcam on.
    const forgotten = this.#paused && Date.now() - this.#answered > 25_000;
    const wanted = forgotten || (this.#answered > 0 && paused); // sharing anew ends an old pause
    if (wanted !== paused) await api("PATCH", this.#route, { paused: wanted });
    this.#paused = wanted;
    this.#answered = Date.now();
  }

  /**
   * Sends until the signal aborts or the connection breaks.
   * @param {Webcam} webcam
   * @param {AbortSignal} signal
   */
  async #send(webcam, signal) {
    const [track] = webcam.stream.getVideoTracks();
    track.onended = () => this.stop();
    track.contentHint = "detail"; // on a slow link, lose frames and not the face's pixels
    /** @param {RTCPeerConnection} connection */
    const addVideo = (connection) => connection.addTransceiver(track, { direction: "sendonly" });
    try {
      if (!this.note && !signal.aborted) await session(path`whip/${this.camera}?existing=true`, addVideo, signal);
      while (this.note && !signal.aborted) {
        const began = Date.now();
        const still = await webcam.still(0.8);
        if (still) await api("POST", `${this.#route}/frames?existing=true`, still);
        await pause(90 - (Date.now() - began), signal);
      }
    } catch (error) {
      if (error instanceof Refusal && error.status < 500 && error.status !== 404) throw error;
      if (error instanceof NoWebRTC) this.note = `${sentence(error.message)} Sending pictures over HTTP instead.`;
    }
    await pause(1000, signal); // time to learn that the camera was removed, before making it again
  }
}
