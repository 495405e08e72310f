/** The Activity page. Its filters live in the address, so that a view can be linked to. */
import { api, status } from "./api.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { cameras, keepFresh } from "./feed.js";
import { count } from "./format.js";
import { sightingCard } from "./sighting.js";

const pageSize = 30;

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} filters
 * @param {AbortSignal} signal
 */
export async function activity(page, filters, signal) {
  /** @type {[import("./api.js").Person[], import("./api.js").Status]} */
  const [people, keep] = await Promise.all([api("GET", "people"), status()]);
  const list = el("ul", "sightings");
  const foot = el("div");
  const fresh = button("Show new sightings", () => load(0), "primary");
  let newest = "";

  /**
   * @param {number} offset
   * @returns {Promise<import("./api.js").Sighting[]>}
   */
  const fetchPage = (offset, limit = pageSize) => {
    const query = new URLSearchParams({ ...Object.fromEntries(filters), offset: String(offset), limit: String(limit) });
    for (const key of ["from", "to"]) {
      const local = filters.get(key);
      if (local) query.set(key, new Date(local).toISOString());
    }
    return api("GET", `sightings?${query}`);
  };
  /** @param {number} offset */
  const load = async (offset) => {
    const sightings = await fetchPage(offset);
    if (offset === 0) {
      list.replaceChildren();
      newest = sightings[0]?.id ?? "";
      fresh.hidden = true;
    }
    list.append(...sightings.map(sightingCard));
    const nothing = filters.size
      ? empty("No sightings match", "Try a longer time, or another person or camera.")
      : empty("Nothing has been seen yet", "Each face that a camera sees is listed here, with the reasons for its verdict.");
    fill(
      foot,
      list.children.length === 0 && nothing,
      sightings.length === pageSize && button("Show older", () => load(list.children.length)),
    );
  };

  /**
   * @param {string} label
   * @param {string} key
   * @param {HTMLInputElement | HTMLSelectElement} control
   */
  const filter = (label, key, control) => {
    control.value = filters.get(key) ?? "";
    control.onchange = () => {
      if (control.value) filters.set(key, control.value);
      else filters.delete(key);
      history.replaceState(null, "", `#/activity?${filters}`);
      attempt(() => load(0));
    };
    return el("label", {}, label, control);
  };
  /** @param {string[][]} options values and labels */
  const select = (options) => el("select", {}, ...options.map(([value, label]) => el("option", { value }, label)));
  const seen = await api("GET", "sightings?limit=200");
  const names = new Set([
    ...(cameras ?? []).map((c) => c.name),
    ...seen.map((/** @type {{camera: string}} */ s) => s.camera),
    filters.get("camera") ?? "",
  ]);
  const controls = el(
    "div",
    "filters",
    filter("Person", "person", select([["", "Anyone"], ...people.map((p) => [p.id, p.name])])),
    filter(
      "Verdict",
      "status",
      select([
        ["", "Any"],
        ["known", "Named"],
        ["unknown", "Unknown"],
        ["undecided", "Undecided"],
      ]),
    ),
    filter("Camera", "camera", select([["", "All cameras"], ...[...names].filter(Boolean).map((name) => [name, name])])),
    filter("From", "from", el("input", { type: "datetime-local" })),
    filter("To", "to", el("input", { type: "datetime-local" })),
  );
  // On a phone, the filters would fill the first screen.
  const open = filters.size > 0 || matchMedia("(width >= 40rem)").matches;
  const folded = el("details", { open }, el("summary", {}, "Filters"), controls);
  const kept = `Kept for ${count(keep.keep_days, "day")}, and strangers for ${count(keep.keep_stranger_days, "day")}. Your corrections change later verdicts.`;
  await load(0);
  fill(page, el("div", "row", el("div", "grow", el("h1", {}, "Activity"), el("p", "quiet", kept)), fresh), folded, list, foot);

  // New sightings wait for a click, so that nothing moves under the pointer.
  keepFresh(async () => {
    if (list.children.length === 0) return load(0);
    fresh.hidden = ((await fetchPage(0, 1))[0]?.id ?? "") === newest;
  }, signal);
}
