/** The Activity page's filters. They live in the address, so that a view can be linked to. */
import { api } from "./api.js";
import { edgeOf, localText, today } from "./days.js";
import { el, fill } from "./dom.js";
import { cameras } from "./feed.js";
import { byName, labelOf } from "./names.js";

const keys = ["person", "status", "camera", "from", "to"];

export class Filters {
  /** @type {Record<string, string>} */
  #values = {};
  /** @type {Map<string, string>} */
  #people = new Map();
  /** @type {Set<string>} */
  #cameras = new Set();
  /** @type {(() => void)[]} */
  #controls = [];
  #changed;

  /**
   * @param {URLSearchParams} query
   * @param {() => void} changed
   */
  constructor(query, changed) {
    this.#changed = changed;
    for (const key of keys) this.#values[key] = query.get(key) ?? "";
    for (const key of ["from", "to"]) {
      const text = this.get(key);
      if (text && Number.isNaN(edgeOf(text, false)))
        throw new Error(`“${key}” in this address must be a date, such as 2026-03-31`);
      if (text.includes("T")) this.#values[key] = localText(text);
    }
    const verdicts = Object.entries({ "": "Any", known: "Named", unknown: "Unknown", undecided: "Undecided" });
    const clear = el("button", { onclick: () => this.set(Object.fromEntries(keys.map((key) => [key, ""]))) }, "Clear");
    const summary = el("summary");
    this.#controls.push(() => {
      const set = keys.filter((key) => this.get(key)).length;
      [clear.hidden, summary.textContent] = [set === 0, set ? `Filters (${set})` : "Filters"];
    });
    const controls = el(
      "div",
      "filters",
      this.#select("Person", "person", () => [["", "Anyone"], ...this.#people]),
      this.#select("Verdict", "status", () => verdicts),
      this.#select("Camera", "camera", () => [
        ["", "All cameras"],
        ...[...this.#cameras].sort(byName).map((name) => [name, name]),
      ]),
      this.#moment("From", "from"),
      this.#moment("To", "to"),
      clear,
    );
    // On a phone, they would fill the first screen.
    this.element = el("details", { open: matchMedia("(width >= 40rem)").matches }, summary, controls);
    this.#show();
  }

  /** @param {string} key */
  get = (key) => this.#values[key];

  /** @param {Record<string, string>} values an empty one is cleared */
  set(values) {
    Object.assign(this.#values, values);
    history.replaceState(null, "", this.address());
    this.#show();
    this.#changed();
  }

  /** @param {string} [sighting] the id of one to open */
  address(sighting = "") {
    const query = new URLSearchParams(Object.entries({ ...this.#values, sighting }).filter(([, value]) => value));
    return query.size ? `#/activity?${query}` : "#/activity";
  }

  /**
   * Whether an address has just these filters.
   * @param {URLSearchParams} query
   */
  match = (query) => keys.every((key) => (query.get(key) ?? "") === this.get(key));

  /** All but the times, for the API. */
  picks = () =>
    Object.fromEntries(["person", "status", "camera"].map((key) => [key, this.get(key)]).filter(([, value]) => value));

  /** @returns {Record<string, string>} all of them, for the API */
  query() {
    const times = ["from", "to"]
      .filter(this.get)
      .map((key) => [key, new Date(edgeOf(this.get(key), key === "to")).toISOString()]);
    return { ...this.picks(), ...Object.fromEntries(times) };
  }

  /** Reads the people again, since a correction may have made or removed one. */
  async readPeople() {
    /** @type {import("./api.js").Person[]} */
    const people = await api("GET", "people");
    this.#people = new Map(people.map((p) => [p.id, labelOf(p)]));
    this.#show();
  }

  /** @param {{camera: string}[]} seen may be of cameras that no longer run */
  offerCameras(seen) {
    for (const name of [...seen.map((s) => s.camera), ...(cameras ?? []).map((c) => c.name)]) this.#cameras.add(name);
    this.#show();
  }

  #show() {
    for (const show of this.#controls) show();
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {() => string[][]} options values and labels
   */
  #select(label, key, options) {
    const select = el("select", { name: key, onchange: () => this.set({ [key]: select.value }) });
    let shown = "";
    this.#controls.push(() => {
      const all = [...options()];
      if (!all.some(([value]) => value === this.get(key))) all.push([this.get(key), this.get(key)]);
      if (shown !== String(all)) fill(select, ...all.map(([value, text]) => el("option", { value }, text))); // else it may be open
      shown = String(all);
      select.value = this.get(key);
    });
    return el("label", {}, label, select);
  }

  /**
   * A date and a time, as two fields: a single one has no value until both are typed.
   * @param {string} label
   * @param {string} key
   */
  #moment(label, key) {
    const date = el("input", { type: "date", name: key, min: "2000-01-01", max: "9999-12-31", ariaLabel: `${label} date` });
    const time = el("input", { type: "time", ariaLabel: `${label} time` });
    const change = () => this.set({ [key]: date.value && [date.value, time.value].filter(Boolean).join("T") });
    date.onchange = () => date.validity.valid && change();
    time.onchange = () => {
      date.value ||= today();
      change();
    };
    let shown = "";
    this.#controls.push(() => {
      if (shown === this.get(key)) return; // which leaves alone what is half typed
      shown = this.get(key);
      const [day, minute = ""] = shown.split("T");
      if (date.value !== day) date.value = day;
      if (time.value !== minute) time.value = minute;
    });
    return el("label", "moment", label, el("span", {}, date, time));
  }
}
