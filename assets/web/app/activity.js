/** The Activity page. Its filters live in the address, so that a view can be linked to. */
import { api, status } from "./api.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { cameras, keepFresh } from "./feed.js";
import { count } from "./format.js";
import { refreshBy } from "./refresh.js";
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
  /** When the newest sighting began, as of the last time that the list was loaded from its top. */
  let newest = 0;
  /** @param {import("./api.js").Sighting} s */
  const isNew = (s) => Date.parse(s.start) > newest;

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
      newest = Date.parse(sightings[0]?.start) || 0;
      fresh.hidden = true;
    }
    append(sightings, sightings.length === pageSize);
  };
  // A correction may rename other sightings too, so all that show are read again.
  const reload = async () => {
    const sightings = [];
    let more = true;
    for (let offset = 0; more && sightings.length < list.children.length; offset += pageSize) {
      const batch = await fetchPage(offset);
      sightings.push(...batch.filter((s) => !isNew(s)));
      if (batch.some(isNew)) fresh.hidden = false;
      more = batch.length === pageSize;
    }
    const focused = document.activeElement?.closest(".sighting")?.id ?? "";
    list.replaceChildren();
    append(sightings, more);
    document.getElementById(focused)?.focus({ preventScroll: true });
  };
  /**
   * @param {import("./api.js").Sighting[]} sightings
   * @param {boolean} more
   */
  const append = (sightings, more) => {
    list.append(...sightings.map(sightingCard));
    const nothing = filters.size
      ? empty("No sightings match", "Try a longer time, or another person or camera.")
      : empty("Nothing has been seen yet", "Each face that a camera sees is listed here, with the reasons for its verdict.");
    fill(foot, list.children.length === 0 && nothing, more && button("Show older", () => load(list.children.length)));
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
  const kept = `Kept for ${count(keep.keep_days, "day")}, and strangers for ${count(keep.keep_stranger_days, "day")}.`;
  const advice = el("span", "admin", " Your corrections change later verdicts.");
  await load(0);
  fill(
    page,
    el("div", "row", el("div", "grow", el("h1", {}, "Activity"), el("p", "quiet", kept, advice)), fresh),
    folded,
    list,
    foot,
  );

  // New sightings wait for a click, so that nothing moves under the pointer.
  keepFresh(async () => {
    if (list.children.length === 0) return load(0);
    fresh.hidden = !(await fetchPage(0, 1)).some(isNew);
  }, signal);
  refreshBy(() => (list.children.length ? reload() : load(0)), signal);
}
