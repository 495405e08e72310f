/** One frame of a redaction as it will be rendered, and the boxes that the user adds to it. */
import { request } from "./api.js";
import { button, el, fill, lastingToast, messageOf, sentence } from "./dom.js";
import { clock } from "./format.js";

/** @typedef {import("./redaction.js").Box} Box */

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.round(1e4 * Math.min(Math.max(value, low), high)) / 1e4;

/**
 * @param {HTMLElement} element
 * @param {number[]} area in shares of the picture
 */
function place(element, area) {
  const [left, top, width, height] = area.map((share) => `${100 * share}%`);
  Object.assign(element.style, { left, top, width, height });
  return element;
}

export class Preview {
  #picture = el("img", { alt: "The frame as it will be rendered", draggable: false });
  #marks = el("div");
  #ring = el("div", { className: "ring", hidden: true });
  #frame = el("div", "frame", this.#picture, this.#ring, this.#marks);
  #failure = el("p", { className: "warn", role: "alert" });
  #slider = el("input", { type: "range", min: "0", step: "any", className: "grow", ariaLabel: "Time" });
  #clock = el("span", "quiet");
  #rows = el("ul", "stack");
  #at = 0;
  #photo = false;
  #last = 0;
  #interval = 0;
  /** What the picture should show, and what it does: a time, and all else that it depends on. */
  #version = "";
  #shown = "";
  #loading = false;

  /**
   * @param {string} route
   * @param {import("./redaction.js").Choice} choice is changed in place
   * @param {() => unknown} changed
   */
  constructor(route, choice, changed) {
    this.route = route;
    this.choice = choice;
    this.changed = changed;
    /** @type {(label: string, text: string, frames: number) => HTMLElement} */
    const step = (ariaLabel, text, frames) =>
      el(
        "button",
        { type: "button", className: "small", ariaLabel, onclick: () => this.#seek(this.#at + frames * this.#interval) },
        text,
      );
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    this.time = el("div", "row", step("Previous frame", "‹", -1), this.#slider, step("Next frame", "›", 1), this.#clock);
    const advice = el("p", "quiet grow", "A box hides a face that was missed, or a badge, a screen or a number plate.");
    const add = el(
      "div",
      "row",
      advice,
      button("Add a box", () => this.#add()),
    );
    this.element = el("div", "stack viewer", el("div", "stage", this.#frame), this.#failure, this.time, add, this.#rows);
  }

  /**
   * @param {import("./redaction.js").Review} review
   * @param {string} saved is the choice that the server has
   */
  show(review, saved) {
    const wasHidden = this.element.hidden || this.#version === "";
    this.element.hidden = ["new", "analysing"].includes(review.state);
    if (this.element.hidden) {
      this.#picture.removeAttribute("src");
      this.#shown = "";
      return;
    }
    [this.#photo, this.#last, this.#interval, this.#version] = [review.photo, review.last, review.interval, `${saved}.`];
    this.time.hidden = review.photo;
    this.#slider.max = String(review.last);
    if (wasHidden) {
      this.#drawBoxes();
      this.#seek(this.#at);
    }
    this.#load();
  }

  /** @param {import("./redaction.js").Track} track */
  point(track) {
    this.#seek(track.middle);
    place(this.#ring, track.box).hidden = false;
    this.#frame.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} seconds */
  #seek(seconds) {
    this.#at = Math.round(1000 * clamp(seconds, 0, this.#last)) / 1000;
    this.#slider.value = String(this.#at);
    this.#slider.ariaValueText = this.#clock.textContent =
      clock(this.#at) + (Math.floor(100 * (this.#at % 1) + 1e-6) / 100).toFixed(2).slice(1);
    this.#ring.hidden = true;
    this.#showMarks();
    this.#load();
  }

  /** Fetches one picture at a time, and so passes over those that a dragged slider has left behind. */
  async #load() {
    const wanted = `${this.#at} ${this.#version}`;
    if (this.#loading || wanted === this.#shown || this.element.hidden) return;
    [this.#loading, this.#frame.ariaBusy] = [true, "true"];
    let failed = false;
    try {
      const response = await request(`api/${this.route}/preview.jpg?ms=${Math.round(1000 * this.#at)}`, {});
      const address = URL.createObjectURL(await response.blob());
      this.#picture.src = address;
      await this.#picture.decode().finally(() => URL.revokeObjectURL(address));
      this.#frame.style.setProperty("--shape", String(this.#picture.naturalWidth / this.#picture.naturalHeight));
      [this.#shown, this.#failure.textContent] = [wanted, ""];
    } catch (error) {
      [failed, this.#failure.textContent] = [true, sentence(`this frame cannot be shown: ${messageOf(error)}`)];
    }
    [this.#loading, this.#frame.ariaBusy] = [false, null];
    if (!failed) this.#load();
  }

  #add() {
    const seconds = 2;
    this.choice.boxes.push({ area: [0.4, 0.35, 0.2, 0.3], from: this.#at, to: clamp(this.#at + seconds, 0, this.#last) });
    this.#drawBoxes();
    /** @type {HTMLElement} */ (this.#marks.lastElementChild).focus();
    return this.changed();
  }

  #drawBoxes() {
    fill(this.#marks, ...this.choice.boxes.map((box, i) => this.#mark(box, `Box ${i + 1}`)));
    fill(this.#rows, ...this.choice.boxes.map((box, i) => this.#row(box, `Box ${i + 1}`)));
    this.#showMarks();
  }

  #showMarks() {
    for (const [i, { from, to }] of this.choice.boxes.entries())
      this.#marks.children[i]?.toggleAttribute("hidden", !this.#photo && (this.#at < from || this.#at > to));
  }

  /**
   * A box on the picture. Dragging or the arrow keys move it; its corner or Shift sizes it.
   * @param {Box} box
   * @param {string} name
   */
  #mark(box, name) {
    const corner = el("span", "corner");
    const ariaLabel = `${name}. The arrow keys move it, and with Shift size it.`;
    const mark = el("button", { type: "button", className: "mark", ariaLabel }, el("span", "name", name), corner);
    /** @type {(from: number[], sizing: boolean, across: number, down: number) => void} */
    const shift = ([x, y, w, h], sizing, across, down) => {
      const least = 0.01;
      box.area = sizing
        ? [x, y, clamp(w + across, least, 1 - x), clamp(h + down, least, 1 - y)]
        : [clamp(x + across, 0, 1 - w), clamp(y + down, 0, 1 - h), w, h];
      place(mark, box.area);
    };
    mark.onpointerdown = (down) => {
      const [from, { width, height }] = [box.area, this.#frame.getBoundingClientRect()];
      mark.setPointerCapture(down.pointerId);
      mark.onpointermove = (move) =>
        shift(from, down.target === corner, (move.clientX - down.clientX) / width, (move.clientY - down.clientY) / height);
    };
    mark.onlostpointercapture = () => {
      mark.onpointermove = null;
      this.changed();
    };
    mark.onkeydown = (event) => {
      const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!by) return;
      event.preventDefault();
      shift(box.area, event.shiftKey, by[0] / 100, by[1] / 100);
      this.changed();
    };
    return place(mark, box.area);
  }

  /**
   * @param {Box} box
   * @param {string} name
   */
  #row(box, name) {
    const [from, to] = ["From", "To"].map((end) =>
      el("input", { type: "number", min: "0", step: "any", ariaLabel: `${name}: ${end.toLowerCase()}, in seconds` }),
    );
    const write = () => {
      [from.value, to.value] = [String(box.from), String(box.to)];
    };
    /** @type {(end: "from" | "to", seconds: number) => unknown} */
    const set = (end, seconds) => {
      if (!Number.isNaN(seconds)) box[end] = clamp(seconds, 0, this.#last);
      if (box.to < box.from) box.from = box.to = box[end];
      write();
      this.#showMarks();
      return this.changed();
    };
    from.onchange = () => set("from", from.valueAsNumber);
    to.onchange = () => set("to", to.valueAsNumber);
    write();
    const span = el(
      "div",
      "row",
      el(
        "div",
        "row",
        button("Start here", () => set("from", this.#at), "small"),
        from,
        "s",
      ),
      el(
        "div",
        "row",
        button("End here", () => set("to", this.#at), "small"),
        to,
        "s",
      ),
      button("Show", () => this.#seek(box.from), "small"),
    );
    return el(
      "li",
      "card row",
      el("strong", "grow", name),
      !this.#photo && span,
      button("Remove", () => this.#remove(box, name), "small danger"),
    );
  }

  /**
   * @param {Box} box
   * @param {string} name
   */
  #remove(box, name) {
    /** @param {Box[]} boxes */
    const use = (boxes) => {
      this.choice.boxes = boxes;
      this.#drawBoxes();
      return this.changed();
    };
    const undo = () => {
      toast.remove();
      return use([...this.choice.boxes, box]);
    };
    const toast = lastingToast(`${name} is removed.`, button("Undo", undo, "small"));
    return use(this.choice.boxes.filter((other) => other !== box));
  }
}
