/** One camera on the Live page. */
import { api, path } from "./api.js";
import { correctFace } from "./correct.js";
import { button, el, fill, sentence } from "./dom.js";
import { MarkLayer } from "./marks.js";
import { play } from "./player.js";
import { sharing } from "./sender.js";

/** Below this width in pixels, fewer faces are named. */
const smallFace = 30;

/** @type {Record<string, string>} */
const curtains = {
  connecting: "Connecting…",
  offline: "Offline",
  paused: "Paused",
  finished: "The video has ended",
  lost: "facelive does not answer",
};

/**
 * A badge and its explanation, for a camera that was not added in the app.
 * @type {Record<string, [string, string]>}
 */
const origins = {
  file: ["settings file", "It is set in the settings file, and changed there"],
  command_line: ["command line", "It was named when facelive was started"],
};

/**
 * A face in view, as it is corrected.
 * @param {string} camera
 * @param {{track: number, person?: string | null, name?: string | null}} face
 * @returns {import("./correct.js").Shown}
 */
export function liveFace(camera, { track, person, name }) {
  return { which: { camera, track }, pictures: [path`api/cameras/${camera}/tracks/${track}/crop.jpg`], person, name };
}

/**
 * @param {HTMLButtonElement} control shows only an icon
 * @param {string} label
 */
function describe(control, label) {
  control.title = control.ariaLabel = label;
}

export class Tile {
  #marks = new MarkLayer((face) => correctFace(liveFace(this.camera.name, face)));
  #picture = el("div", "picture", this.#marks.element);
  #curtain = el("div", "curtain");
  #badge = el("span", "badge");
  #role = el("span", { className: "badge", title: "It checks people in and out" }, "kiosk");
  #origin = el("span", "badge");
  #facts = el("p", "quiet");
  #note = el("p", "warn");
  #playerNote = "";
  #switch = button(
    "Pause",
    () => api("PATCH", path`cameras/${this.camera.name}`, { paused: !this.camera.paused }),
    "small admin",
  );
  #settings = el("a", "button small admin", "Settings");
  #remover = button("Remove", () => this.#remove(), "small admin");
  #enlarger = button("", () => this.#enlarge(), "tool enlarge");
  #filler = button("", () => this.#fillScreen(!this.element.classList.contains("full")), "tool fill");
  #inSight = false;
  #closed = new AbortController();
  /** @type {AbortController | undefined} */
  #playing;
  #observer = new IntersectionObserver(
    (changes) => {
      this.#inSight = changes[changes.length - 1].isIntersecting;
      this.#playIfSeen();
    },
    { rootMargin: "150px" },
  );

  /** @param {import("./api.js").Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.#settings.href = `#/cameras/edit?${new URLSearchParams({ name: camera.name })}`;
    const title = el("div", "row title", el("h2", {}, camera.name), this.#badge, this.#role, this.#origin);
    const controls = el("div", "row controls", this.#switch, this.#settings, this.#remover);
    const caption = el("figcaption", {}, el("div", "row", title, controls), this.#facts, this.#note);
    const screen = el("div", "screen", this.#picture, this.#curtain, el("div", "tools", this.#enlarger, this.#filler));
    /** @type {HTMLElement} */
    this.element = el("figure", "card camera", screen, caption);
    describe(this.#enlarger, "Enlarge");
    describe(this.#filler, "Full screen");
    this.#observer.observe(screen);
    const { signal } = this.#closed;
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.#fillScreen(false), { signal });
    addEventListener("keydown", ({ key }) => key !== "Escape" || document.querySelector("dialog") || this.#fillScreen(false), {
      signal,
    });
  }

  /** @param {import("./api.js").Camera} camera */
  update(camera) {
    this.camera = camera;
    const online = camera.state === "online";
    this.#badge.textContent = camera.state;
    this.#badge.className = `badge ${{ online: "good", offline: "bad" }[camera.state] ?? ""}`;
    this.#badge.hidden = camera.state === "lost";
    this.#role.hidden = camera.role !== "kiosk";
    this.#origin.hidden = !(camera.origin in origins);
    [this.#origin.textContent, this.#origin.title] = origins[camera.origin] ?? ["", ""];
    const action = camera.paused ? "Resume" : "Pause";
    if (this.#switch.textContent !== action) this.#switch.textContent = action; // Safari drops a click whose text was replaced
    this.#settings.hidden = camera.origin !== "app";
    this.#remover.hidden = camera.origin !== "guest";
    this.#curtain.hidden = online;
    fill(this.#curtain, el("strong", {}, curtains[camera.state]), el("p", {}, this.#reason()));
    this.#facts.textContent = facts(camera);
    this.#showNote();
    if (camera.width) this.#picture.style.setProperty("--shape", String(camera.width / camera.height));
    this.#playIfSeen();
  }

  /** Takes the tile off the page for good. */
  close() {
    this.#fillScreen(false);
    this.#closed.abort();
    this.#observer.disconnect();
    this.#playing?.abort();
    this.element.remove();
  }

  #reason() {
    const { name, state, reason } = this.camera;
    if (state === "paused" && sharing?.camera === name) return "This browser’s camera is turned off.";
    return reason ? `${sentence(reason)} Trying again.` : "";
  }

  /** The server sends video only while somebody watches. */
  #playIfSeen() {
    if (this.camera.state !== "online" || document.hidden || !this.#inSight) {
      this.#playing?.abort();
      this.#playing = undefined;
      this.#marks.show([]);
    } else if (!this.#playing) {
      this.#playing = new AbortController();
      const say = (/** @type {string} */ note) => {
        this.#playerNote = note;
        this.#showNote();
      };
      play(this.camera.name, { frame: this.#picture, mark: (faces) => this.#marks.show(faces), say }, this.#playing.signal);
    }
  }

  #showNote() {
    const sending = sharing?.camera === this.camera.name ? sharing.note : "";
    const strain = this.camera.overloaded ? "This computer cannot keep up, so brief visits may be missed." : "";
    this.#note.textContent = this.camera.state === "online" ? sending || this.#playerNote || strain : "";
  }

  #remove() {
    return sharing?.camera === this.camera.name ? sharing.stop() : api("DELETE", path`cameras/${this.camera.name}`);
  }

  #enlarge() {
    describe(this.#enlarger, this.element.classList.toggle("large") ? "Shrink" : "Enlarge");
    this.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * The tile covers the page and the page the screen, so that messages still show. An iPhone does only the first.
   * @param {boolean} full
   */
  #fillScreen(full) {
    if (full === this.element.classList.contains("full")) return;
    this.element.classList.toggle("full", full);
    describe(this.#filler, full ? "Leave full screen" : "Full screen");
    if (full) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
    if (!full) this.element.scrollIntoView({ block: "nearest" });
  }
}

/** @param {import("./api.js").Camera} camera */
function facts({ state, width, height, fps, face_size: size }) {
  if (state !== "online") return "";
  const advice = size < smallFace ? ", which is small: move the camera closer" : "";
  return `${width}×${height} · ${fps} fps · ${size ? `faces are usually ${size} px wide${advice}` : "no face seen yet"}`;
}
