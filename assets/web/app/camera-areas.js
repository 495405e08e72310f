/** Draws and edits watched and ignored areas over a picture, by pointer or keyboard. */
import { el, fill } from "./dom.js";
import { same } from "./form.js";
import { box, middle, moved, point, turned } from "./polygons.js";

/**
 * @typedef {import("./polygons.js").Point} Point
 * @typedef {"watch" | "ignore"} Kind
 * @typedef {{kind: Kind, corners: Point[]}} Area
 */

const words = { watch: "Watched", ignore: "Ignored" };
const mostCorners = 64;
/** How many pixels a press may wander and still be a click. */
const slack = 6;
/** @type {Record<string, number[]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export class Areas {
  /** @type {Area[]} */
  #areas = [];
  /** @type {Area[][]} */
  #history = [];
  /** The chosen area and its chosen corner, or -1. */
  #area = -1;
  #corner = -1;
  /** Means that a click adds a corner to the chosen area. */
  #drawing = false;
  /** Lies over the picture. */
  layer = el("div", "areas");
  #hint = el("p", { className: "quiet", role: "status" });
  #tools = {
    ignore: this.#tool("Ignore an area", () => this.#begin("ignore")),
    watch: this.#tool("Watch only an area", () => this.#begin("watch")),
    box: this.#tool("Start from a box", () => this.#finish(box([0.35, 0.35], [0.65, 0.65]))),
    finish: this.#tool("Finish the area", () => this.#finish()),
    corner: this.#tool("Remove corner", () => this.#removeCorner()),
    area: this.#tool("Remove area", () => this.#removeArea()),
    undo: this.#tool("Undo", () => this.#undo()),
  };
  tools = el("div", "stack", el("div", "row", ...Object.values(this.#tools)), this.#hint);

  constructor() {
    this.layer.onpointerdown = (event) => this.#press(event);
    this.layer.onkeydown = this.tools.onkeydown = (event) => this.#key(event);
    this.#draw();
  }

  /**
   * @param {Kind} kind
   * @returns {import("./form-fields.js").Field}
   */
  field(kind) {
    return {
      element: el("div", "field"),
      get: () => this.#areas.filter((a) => a.kind === kind && a.corners.length > 2).map((a) => a.corners),
      set: (/** @type {Point[][] | null} */ polygons) => {
        this.#areas = [...this.#areas.filter((a) => a.kind !== kind), ...(polygons ?? []).map((corners) => ({ kind, corners }))];
        this.#history = [];
        this.#drawing = false;
        this.#choose(-1);
      },
    };
  }

  /** @param {number} degrees clockwise, as the picture has just been turned */
  turn(degrees) {
    for (const area of [...this.#areas, ...this.#history.flat()]) area.corners = turned(area.corners, degrees);
    this.#draw();
  }

  get #corners() {
    return this.#areas[this.#area]?.corners ?? [];
  }

  set #corners(corners) {
    this.#areas[this.#area].corners = corners;
  }

  /**
   * @param {string} label
   * @param {() => void} onclick
   */
  #tool(label, onclick) {
    return el("button", { type: "button", className: "small", onclick }, label);
  }

  /** @param {number} area */
  #choose(area, corner = -1) {
    [this.#area, this.#corner] = [area, corner];
    this.#draw();
  }

  #remember() {
    this.#history.push(structuredClone(this.#areas));
  }

  #undo() {
    this.#areas = this.#history.pop() ?? this.#areas;
    const unfinished = this.#areas.findIndex((a) => a.corners.length < 3);
    const chosen = this.#areas[this.#area] ? this.#area : -1;
    this.#drawing = unfinished >= 0 || (this.#drawing && chosen >= 0);
    this.#choose(unfinished >= 0 ? unfinished : chosen);
  }

  /** @param {Kind} kind */
  #begin(kind) {
    this.#remember();
    this.#drawing = true;
    this.#choose(this.#areas.push({ kind, corners: [] }) - 1);
    this.#tools.box.focus({ preventScroll: true });
  }

  #finish(corners = this.#corners) {
    if (corners.length < 3) return this.#removeArea();
    this.#corners = corners;
    this.#drawing = false;
    // From now on, one Undo takes the whole area back.
    this.#history = this.#history.slice(0, this.#history.findLastIndex((areas) => areas.length < this.#areas.length) + 1);
    this.#draw();
    this.#focus(`area ${this.#area}`);
  }

  #removeArea() {
    if (this.#corners.length) this.#remember();
    this.#areas.splice(this.#area, 1);
    this.#drawing = false;
    this.#choose(-1);
    this.#tools.ignore.focus({ preventScroll: true });
  }

  #removeCorner() {
    if (this.#corners.length <= 3) return;
    this.#remember();
    this.#corners = this.#corners.toSpliced(this.#corner, 1);
    this.#choose(this.#area);
    this.#focus(`area ${this.#area}`);
  }

  /** @param {number} edge is the one that starts at this corner */
  #split(edge) {
    const corners = this.#corners;
    this.#remember();
    this.#corners = corners.toSpliced(edge + 1, 0, middle([corners[edge], corners[(edge + 1) % corners.length]]));
    this.#choose(this.#area, edge + 1);
  }

  /**
   * Moves the chosen corner, or else the chosen area.
   * @param {Point[]} from the area's corners
   * @param {number[]} by
   */
  #move(from, by) {
    this.#corners = this.#corner < 0 ? moved(from, by) : from.with(this.#corner, moved([from[this.#corner]], by)[0]);
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button || !event.isPrimary) return;
    event.preventDefault(); // or the focus would go to a handle that is about to be replaced
    const [part, index] = partOf(event);
    if (this.#drawing) return this.#pressToDraw(event, part === "corner" ? index : -1);
    if (!part) return this.#choose(-1);
    if (part === "edge") this.#split(index);
    else if (part === "corner") this.#choose(this.#area, index);
    else this.#choose(index);
    this.#focus(this.#corner < 0 ? `area ${index}` : `corner ${this.#corner}`);
    const [from, start] = [this.#corners, this.#place(event)];
    let remembered = part === "edge";
    this.#follow(event, ([x, y]) => {
      if (!remembered) this.#remember();
      remembered = true;
      this.#move(from, [x - start[0], y - start[1]]);
    });
  }

  /**
   * A click adds a corner. A drag from the first one makes a box, and from another places it.
   * @param {PointerEvent} event
   * @param {number} corner the one that was pressed, or -1
   */
  #pressToDraw(event, corner) {
    const [before, start] = [this.#corners, this.#place(event)];
    if (corner >= 0 || before.length === mostCorners) return before.length > 2 ? this.#finish() : undefined;
    this.#remember();
    this.#corners = [...before, start];
    this.#draw();
    const drag = (/** @type {Point} */ to) => {
      this.#corners = before.length ? [...before, to] : box(start, to);
      this.#draw();
    };
    this.#follow(event, drag, () => !before.length && this.#corners.length > 1 && this.#finish());
  }

  /**
   * @param {PointerEvent} press
   * @param {(to: Point) => void} drag
   * @param {() => unknown} [drop]
   */
  #follow(press, drag, drop) {
    const { layer } = this;
    let dragging = false;
    layer.setPointerCapture(press.pointerId);
    layer.onpointermove = (event) => {
      dragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > slack;
      if (dragging && event.isPrimary && this.#area >= 0) drag(this.#place(event));
    };
    layer.onpointerup = layer.onpointercancel = () => {
      layer.onpointermove = layer.onpointerup = layer.onpointercancel = null;
      drop?.();
    };
  }

  /** @param {PointerEvent} event */
  #place(event) {
    const { left, top, width, height } = this.layer.getBoundingClientRect();
    return point((event.clientX - left) / width, (event.clientY - top) / height);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [part, index] = partOf(event);
    const enter = event.key === "Enter" || event.key === " ";
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.#undo();
    else if (this.#drawing && (event.key === "Escape" || (enter && part))) this.#finish();
    else if (enter && part === "edge") {
      this.#split(index);
      this.#focus(`corner ${this.#corner}`);
    } else if (!(part === "area" && this.#edit(event, index, -1)) && !(part === "corner" && this.#edit(event, this.#area, index)))
      return;
    event.preventDefault();
  }

  /**
   * Reports whether a key does anything to an area or its corner.
   * @param {KeyboardEvent} event
   * @param {number} area
   * @param {number} corner
   */
  #edit({ key, shiftKey, repeat }, area, corner) {
    if (!arrows[key] && !["Enter", " ", "Delete", "Backspace"].includes(key)) return false;
    this.#choose(area, corner);
    if (arrows[key]) {
      const by = arrows[key].map((d) => d * (shiftKey ? 0.05 : 0.01));
      if (!repeat) this.#remember();
      this.#move(this.#corners, by);
    } else if (key === "Delete" || key === "Backspace") {
      if (corner < 0) this.#removeArea();
      else this.#removeCorner();
    }
    return true;
  }

  /** @param {string | null | undefined} part */
  #focus(part) {
    const handle = this.layer.querySelector(`button[data-part="${part}"]`);
    if (handle instanceof HTMLElement) handle.focus({ preventScroll: true });
  }

  #draw() {
    const focused = document.activeElement?.getAttribute("data-part");
    const shapes = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
    for (const [i, { kind, corners }] of this.#areas.entries())
      shapes.append(svg("polygon", { class: kind, points: corners.join(" "), "data-part": `area ${i}` }));
    fill(this.layer, shapes, ...this.#areas.flatMap((area, i) => this.#handles(area, i)));
    this.#focus(focused);
    this.layer.classList.toggle("editing", this.#area >= 0);
    this.layer.classList.toggle("drawing", this.#drawing);

    const [tools, count] = [this.#tools, this.#corners.length];
    tools.ignore.hidden = tools.watch.hidden = this.#drawing;
    tools.box.hidden = !this.#drawing || count > 0;
    tools.finish.hidden = !this.#drawing || count < 3;
    tools.corner.hidden = this.#corner < 0 || count <= 3;
    tools.area.hidden = this.#area < 0;
    while (!this.#drawing && same(this.#history.at(-1), this.#areas)) this.#history.pop();
    tools.undo.hidden = !this.#history.length;
    const advice = this.#advice();
    if (this.#hint.textContent !== advice) this.#hint.textContent = advice;
  }

  #advice() {
    if (this.#drawing) return "Drag a box on the picture, or click each corner and then the first again.";
    if (this.#area >= 0) return "Drag the area or a corner, or use the arrow keys. + adds a corner, and Delete removes.";
    if (this.#areas.length) return "Choose an area to change it. A face is in an area when its centre is.";
    return "The whole picture is watched. You can ignore a television, a poster or the street.";
  }

  /**
   * @param {Area} area
   * @param {number} index
   */
  #handles({ kind, corners }, index) {
    const [chosen, drawing] = [index === this.#area, this.#drawing];
    const name = !drawing && handle(`area ${index}`, middle(corners), `${words[kind]} area ${index + 1}`, words[kind]);
    if (!chosen) return [name];
    const parts = corners.flatMap((p, i) => {
      const corner = handle(`corner ${i}`, p, `Corner ${i + 1}`);
      corner.ariaPressed = String(i === this.#corner);
      const between = middle([p, corners[(i + 1) % corners.length]]);
      const canSplit = !drawing && corners.length < mostCorners;
      return [corner, canSplit && handle(`edge ${i}`, between, `Add a corner after corner ${i + 1}`, "+")];
    });
    return [name, ...parts];
  }
}

/**
 * @param {string} part its kind and number, such as "corner 2"
 * @param {Point} at
 * @param {string} ariaLabel
 */
function handle(part, [x, y], ariaLabel, text = "") {
  const element = el("button", { type: "button", className: part.split(" ")[0], ariaLabel }, text);
  element.dataset.part = part;
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return element;
}

/**
 * @param {Event} event
 * @returns {[string, number]}
 */
function partOf({ target }) {
  const [part, index] = ((target instanceof Element && target.getAttribute("data-part")) || "").split(" ");
  return [part, Number(index)];
}
