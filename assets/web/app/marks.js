/** Boxes and names over a picture. They are elements, so they are sharp at any size. */
import { button, el } from "./dom.js";
import { who } from "./format.js";

/**
 * A face whose box is in shares of the picture. A label stands in for its name.
 * @typedef {import("./api.js").Face & {label?: string}} Mark
 * @typedef {{x: number, y: number, width: number, height: number}} Area in pixels
 */

/** The marks that came lately, by the RTP time of their frames. They need not come for every frame, nor in order. */
export class MarkHistory {
  /** @type {{time: number, faces: Mark[]}[]} */
  #all = [];

  /** @param {{time: number, faces: Mark[]}} marks */
  add(marks) {
    const kept = 150; // several seconds, by which the picture may lag
    this.#all = [...this.#all.slice(1 - kept), marks];
  }

  /**
   * The faces in a frame, placed between the marks before and after it, or none if no marks are near enough to it.
   * @param {number | undefined} time is unknown in some browsers, which get the latest
   * @returns {Mark[]}
   */
  at(time) {
    if (time === undefined) return this.#all.at(-1)?.faces ?? [];
    const second = 90_000;
    const near = this.#all
      .map(({ time: own, faces }) => ({ faces, ahead: (own - time) | 0 })) // RTP times wrap at 32 bits
      .filter(({ ahead }) => Math.abs(ahead) <= second)
      .sort((a, b) => a.ahead - b.ahead);
    const before = near.findLast(({ ahead }) => ahead <= 0);
    const after = near.find(({ ahead }) => ahead > 0);
    if (!before) return [];
    if (!after || after.ahead - before.ahead > second) return before.ahead >= -second / 4 ? before.faces : [];
    const share = before.ahead / (before.ahead - after.ahead);
    return before.faces.map((face) => {
      const to = after.faces.find(({ track }) => track === face.track)?.box ?? face.box;
      return { ...face, box: /** @type {Mark["box"]} */ (face.box.map((from, i) => from + (to[i] - from) * share)) };
    });
  }
}

/**
 * Where a face is at a time, if it was seen near enough to that.
 * @param {number[][]} boxes each a time and then a box, in order
 * @param {number} time
 * @returns {Mark["box"] | undefined}
 */
export function boxAt(boxes, time) {
  const reach = 0.25;
  const i = boxes.findLastIndex(([at]) => at <= time + 0.002); // times are rounded to milliseconds
  if (i < 0) return undefined;
  const [[from, ...box], next] = [boxes[i], boxes[i + 1]];
  // A busy camera is looked at seldom. A face that has hardly moved meanwhile keeps its name.
  const longestGap = next && Math.hypot(next[1] - box[0], next[2] - box[1]) < box[2] / 2 ? 4 : 1;
  if (!next || next[0] - from > longestGap) return time - from <= reach ? /** @type {Mark["box"]} */ (box) : undefined;
  return /** @type {Mark["box"]} */ (box.map((share, k) => share + ((next[k + 1] - share) * (time - from)) / (next[0] - from)));
}

export class MarkLayer {
  element = el("div", "marks");
  /** @type {Map<number, {face: Mark, box: HTMLButtonElement, label: HTMLElement, shown: number}>} */
  #parts = new Map();
  /** @type {Mark[]} */
  #faces = [];
  #choose;

  /** @param {(face: Mark) => unknown} choose is called when a face is clicked */
  constructor(choose) {
    this.#choose = choose;
    new ResizeObserver(() => this.show(this.#faces)).observe(this.element);
  }

  /** @param {Mark[]} faces */
  show(faces) {
    this.#faces = faces;
    for (const [track, part] of this.#parts) {
      if (faces.some((face) => face.track === track)) continue;
      part.box.hidden = part.label.hidden = true;
      if (performance.now() - part.shown < 2000) continue; // it may be back in the middle of a click
      part.box.remove();
      part.label.remove();
      this.#parts.delete(track);
    }
    if (!faces.length) return;
    // Names get the best places.
    const parts = faces
      .toSorted((a, b) => Number(!a.name) - Number(!b.name) || a.track - b.track)
      .map((face) => this.#fill(face));
    // All is measured before anything moves, so that the browser lays the page out once.
    const { clientWidth: width, clientHeight: height } = this.element;
    const sizes = parts.map(({ label }) => ({ width: label.offsetWidth, height: label.offsetHeight }));
    /** @type {Area[]} */
    const taken = [];
    parts.forEach(({ face, box, label }, i) => {
      const [x, y, w, h] = face.box.map((share, k) => Math.round(share * (k % 2 ? height : width)));
      Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` });
      const place = sizes[i].width > 0 && placeLabel(sizes[i], { x, y, width: w, height: h }, { width, height }, taken);
      label.hidden = !place;
      if (!place) return;
      taken.push(place);
      Object.assign(label.style, { left: `${place.x}px`, top: `${place.y}px` });
    });
  }

  /** @param {Mark} face */
  #fill(face) {
    const part = this.#parts.get(face.track) ?? this.#add(face);
    const { box, label } = Object.assign(part, { face, shown: performance.now() });
    const name = face.label ?? who(face);
    const text = face.status === "undecided" ? (face.flaw ?? "") : name;
    const action = face.name ? "Confirm or change" : "Name this face";
    box.disabled = document.body.dataset.role === "viewer";
    box.title = box.disabled ? "" : action;
    box.ariaLabel = box.disabled ? name : `${name}. ${action}`;
    box.dataset.status = label.dataset.status = face.status;
    if (label.textContent !== text) label.textContent = text;
    box.hidden = false;
    label.hidden = !text;
    return part;
  }

  /** @param {Mark} face */
  #add(face) {
    /** @type {HTMLButtonElement} */
    const box = button("", () => this.#choose(part.face), "face");
    const label = el("span", { className: "name", dir: "auto", ariaHidden: "true", onclick: () => box.click() });
    const part = { face, box, label, shown: 0 };
    this.#parts.set(face.track, part);
    this.element.append(box, label);
    return part;
  }
}

/**
 * The nearest place under or over a box that lies in the picture and covers no other label, if there is one.
 * @param {{width: number, height: number}} size
 * @param {Area} box
 * @param {{width: number, height: number}} picture
 * @param {Area[]} taken
 * @returns {Area | undefined}
 */
function placeLabel({ width, height }, box, picture, taken) {
  const gap = 2;
  const x = Math.max(0, Math.min(Math.round(box.x + (box.width - width) / 2), picture.width - width));
  return [0, 1, 2]
    .flatMap((row) => [box.y + box.height + gap + row * (height + gap), box.y - (row + 1) * (height + gap)])
    .map((y) => ({ x, y: Math.max(0, Math.min(y, picture.height - height)), width, height }))
    .find(({ y }) => taken.every((o) => x >= o.x + o.width || o.x >= x + width || y >= o.y + o.height || o.y >= y + height));
}
