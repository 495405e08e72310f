/** The boxes and names over an indexed video or photo. They are fetched a minute at a time. */
import { api } from "./api.js";
import { boxAt, MarkLayer } from "./marks.js";

/** @typedef {import("./api.js").Appearance} Appearance */

const [windowSeconds, overlap] = [60, 5];

/** @param {Appearance} a */
export const nameOf = (a) => a.name ?? (a.stranger ? `Stranger ${a.stranger}` : "Unknown");

export class VideoBoxes {
  #id;
  #layer;
  /** @type {Map<string, {a: Appearance, track: number}>} */
  #tracks = new Map();
  /**
   * By the number of their minute, each track's boxes.
   * @type {Map<number, Record<string, number[][]>>}
   */
  #windows = new Map();
  #time = -1;

  /**
   * @param {string} id the video's
   * @param {(a: Appearance) => unknown} choose is called when a face is clicked
   */
  constructor(id, choose) {
    this.#id = id;
    this.#layer = new MarkLayer(({ track }) => choose([...this.#tracks.values()][track].a));
    this.element = this.#layer.element;
  }

  /** @param {Appearance[]} appearances */
  name(appearances) {
    this.#tracks = new Map(appearances.map((a, track) => [a.id, { a, track }]));
    this.show(this.#time);
  }

  /** @param {number} time of the frame that shows */
  show(time) {
    this.#time = time;
    if (time < 0) return;
    const number = Math.floor(time / windowSeconds);
    this.#fetch(number);
    this.#fetch(Math.floor((time + 2 * overlap) / windowSeconds));
    const faces = Object.entries(this.#windows.get(number) ?? {}).flatMap(([id, boxes]) => {
      const { a, track = 0 } = this.#tracks.get(id) ?? {};
      // At a cut, a box that lingered would name the next face.
      const box = a && time <= a.end + 0.035 && boxAt(boxes, time);
      return box
        ? [{ track, box: withMargin(box), status: a.name ? "known" : "unknown", name: a.name ?? undefined, label: nameOf(a) }]
        : [];
    });
    this.#layer.show(faces);
  }

  /** @param {number} number */
  async #fetch(number) {
    if (this.#windows.has(number)) return;
    for (const other of this.#windows.keys()) if (Math.abs(other - number) > 2) this.#windows.delete(other);
    this.#windows.set(number, {});
    const [from, to] = [Math.max(number * windowSeconds - overlap, 0), (number + 1) * windowSeconds + overlap];
    try {
      this.#windows.set(number, await api("GET", `videos/${this.#id}/boxes?from=${from}&to=${to}`));
      this.show(this.#time);
    } catch {
      setTimeout(() => this.#windows.delete(number), 3000); // the banner says when the server is gone
    }
  }
}

/**
 * Keeps a box's line off the face.
 * @param {import("./marks.js").Mark["box"]} box
 * @returns {import("./marks.js").Mark["box"]}
 */
const withMargin = ([x, y, w, h]) => [x - w / 20, y - h / 20, 1.1 * w, 1.1 * h];
