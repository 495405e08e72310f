/** The cards of the Activity page, newest first, under a heading for each day. */
import { api } from "./api.js";
import { dayName, dayOf } from "./days.js";
import { button, el, empty, fill } from "./dom.js";
import { kept } from "./place.js";
import { sightingCard, unsettled } from "./sighting.js";
import { correctSightings } from "./sighting-menu.js";

/** @typedef {import("./sighting.js").Sighting} Sighting */

const pageSize = 60;

/**
 * @param {Record<string, string> | string[][]} query
 * @returns {Promise<Sighting[]>}
 */
export const readSightings = (query) => api("GET", `sightings?${new URLSearchParams(query)}`);

export class SightingList {
  /** @type {Sighting[]} */
  shown = [];
  /** @type {Map<string, {drawn: string, element: HTMLElement}>} */
  #parts = new Map();
  /**
   * The ids of all that have shown in this list. An Undo puts back, in its place, one that the filters have dropped.
   * @type {Set<string>}
   */
  #order = new Set();
  #more = false;
  #memory = kept();
  /** How many showed when the page was left, for its first list after Back. */
  #wanted = Number(this.#memory.get("shown sightings") ?? 0);
  /** Rises with each new list, so that a late answer about an earlier one is dropped. */
  #turn = 0;
  #filters;
  #list = el("ul", "sightings");
  #foot = el("div", "row");
  #older = button("Show older", () => this.#showOlder());
  #fresh = button("Show new sightings", () => this.load().then(() => scrollTo(0, 0)), "primary fresh");
  #chosenCount = el("strong");
  #bar = el(
    "div",
    { className: "card row floating chosen admin", hidden: true },
    this.#chosenCount,
    button("Correct or delete", async () => (await correctSightings(this.#chosen())) && this.#tickAll(false), "primary small"),
    button("All", () => this.#tickAll(true), "small"),
    button("None", () => this.#tickAll(false), "small"),
  );
  element = el("section", "stack", this.#fresh, this.#list, this.#foot, this.#bar);

  /** @param {import("./activity-filters.js").Filters} filters */
  constructor(filters) {
    this.#filters = filters;
    this.#fresh.hidden = true;
    /** @type {HTMLInputElement | undefined} */
    let last;
    this.#list.onclick = (event) => {
      const box = event.target;
      if (!(box instanceof HTMLInputElement)) return;
      const boxes = this.#boxes();
      const [from, to] = [boxes.indexOf(last ?? box), boxes.indexOf(box)].sort((a, b) => a - b);
      if (event.shiftKey && from >= 0) for (const each of boxes.slice(from, to + 1)) each.checked = box.checked;
      last = box;
      this.#showChosen();
    };
  }

  /** Starts again from the top. */
  async load() {
    const turn = ++this.#turn;
    const page = await this.#read(pageSize);
    if (turn !== this.#turn) return;
    [this.shown, this.#more, this.#fresh.hidden] = [page, page.length === pageSize, true];
    this.#order.clear();
    this.#parts.clear();
    this.#draw();
    const olderPages = Math.ceil(this.#wanted / pageSize) - 1;
    this.#wanted = 0;
    this.#memory.delete("shown sightings");
    for (let i = 0; i < olderPages && this.#more && turn === this.#turn; i++) await this.#showOlder();
  }

  /** Reads all that show again, since a correction may rename others too. */
  async reload() {
    if (!this.shown.length) return this.load();
    const [turn, ids] = [this.#turn, [...this.#order]];
    const found = await this.#readThese(ids);
    if (turn !== this.#turn) return;
    const now = new Map([...this.shown.filter((s) => !ids.includes(s.id)), ...found].map((s) => [s.id, s]));
    this.shown = [...this.#order].flatMap((id) => now.get(id) ?? []);
    if (!this.shown.length) return this.load();
    this.#draw();
  }

  /** Brings the latest cards up to date. New ones wait for a click, so that nothing moves under the pointer. */
  async freshen() {
    if (!this.shown.length) return this.load();
    const turn = this.#turn;
    const top = await this.#read(pageSize);
    const rest = await this.#readThese(
      this.shown.filter((s) => unsettled(s) && !top.some(({ id }) => id === s.id)).map((s) => s.id),
    );
    if (turn !== this.#turn) return;
    const now = new Map([...top, ...rest].map((s) => [s.id, s]));
    const oldest = this.#more ? this.shown[this.shown.length - 1].start : 0;
    const isNew = (/** @type {Sighting} */ s) =>
      new Date(s.start) > new Date(oldest) && !this.shown.some(({ id }) => id === s.id);
    this.#fresh.hidden = !top.some(isNew);
    this.shown = this.shown.map((s) => now.get(s.id) ?? s);
    this.#draw();
  }

  /**
   * The sighting next to one, also if that has no card.
   * @param {Sighting} s
   * @param {1 | -1} step 1 is to the older
   * @returns {Promise<Sighting | undefined>}
   */
  async beside(s, step) {
    const i = this.shown.findIndex(({ id }) => id === s.id);
    if (step > 0 && i === this.shown.length - 1 && this.#more) await this.#showOlder();
    return (i >= 0 && this.shown[i + step]) || (await this.#read(1, { [step > 0 ? "before" : "after"]: s.cursor }))[0];
  }

  /** @param {number} limit */
  #read = (limit, cursor = {}) => readSightings({ ...this.#filters.query(), ...cursor, limit: String(limit) });

  /**
   * Those of some sightings that are still there, and still match.
   * @param {string[]} ids
   */
  async #readThese(ids) {
    const most = 100; // in an address that any proxy takes
    const found = [];
    for (let i = 0; i < ids.length; i += most) {
      const these = ids.slice(i, i + most).map((id) => ["id", id]);
      found.push(...(await readSightings([...Object.entries(this.#filters.query()), ...these, ["limit", String(most)]])));
    }
    return found;
  }

  async #showOlder() {
    const [turn, { cursor }] = [this.#turn, this.shown[this.shown.length - 1]];
    const page = await this.#read(pageSize, { before: cursor });
    if (turn !== this.#turn || cursor !== this.shown.at(-1)?.cursor) return;
    [this.shown, this.#more] = [[...this.shown, ...page], page.length === pageSize];
    this.#memory.set("shown sightings", this.shown.length);
    this.#draw();
  }

  /** Only cards that have changed are made again, so the rest keep their pictures, ticks and focus. */
  #draw() {
    const ticked = new Set(this.#chosen().map((s) => s.id));
    const focused = document.activeElement?.closest(".sighting")?.id;
    const headings = new Map([...this.#list.querySelectorAll(".day")].map((heading) => [heading.textContent, heading]));
    /** @type {Element[]} */
    const wanted = [];
    let day = "";
    for (const s of this.shown) {
      if (day !== dayOf(s.start)) {
        day = dayOf(s.start);
        wanted.push(headings.get(dayName(day)) ?? el("li", "day", el("h2", {}, dayName(day))));
      }
      wanted.push(this.#card(s));
      this.#order.add(s.id);
    }
    const kept = new Set(wanted);
    for (const child of [...this.#list.children]) if (!kept.has(child)) child.remove();
    wanted.forEach((child, i) => {
      if (this.#list.children[i] !== child) this.#list.insertBefore(child, this.#list.children[i] ?? null);
    });
    for (const box of this.#boxes()) box.checked = ticked.has(box.value);
    if (focused && document.activeElement === document.body)
      document.getElementById(focused)?.querySelector("a")?.focus({ preventScroll: true });
    this.#showChosen();
    this.#filters.offerCameras(this.shown);
    const foot = this.shown.length ? this.#more && this.#older : this.#nothing();
    if (foot !== this.#foot.firstChild) fill(this.#foot, foot);
  }

  /** @param {Sighting} s */
  #card(s) {
    const href = this.#filters.address(s.id);
    const drawn = JSON.stringify([href, { ...s, end: s.ongoing || s.end }]);
    const part = this.#parts.get(s.id);
    const element = part?.drawn === drawn ? part.element : sightingCard(s, href);
    this.#parts.set(s.id, { drawn, element });
    return element;
  }

  #nothing() {
    return Object.keys(this.#filters.query()).length
      ? empty("No sightings match", "Try another day, person or camera.")
      : empty("Nothing has been seen yet", "Each face that a camera sees is listed here.");
  }

  #boxes = () => [...this.#list.querySelectorAll("input")];

  #chosen() {
    const ids = new Set(this.#boxes().flatMap((box) => (box.checked ? box.value : [])));
    return this.shown.filter((s) => ids.has(s.id));
  }

  /** @param {boolean} checked */
  #tickAll(checked) {
    for (const box of this.#boxes()) box.checked = checked;
    this.#showChosen();
  }

  #showChosen() {
    const { length } = this.#chosen();
    [this.#bar.hidden, this.#chosenCount.textContent] = [length === 0, `${length} chosen`];
  }
}
