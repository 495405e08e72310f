/** Strips that show when faces were seen across a day. */
import { api } from "./api.js";
import { localText, midnight } from "./days.js";
import { el } from "./dom.js";
import { count, timeOfDay } from "./format.js";

/** @typedef {{camera: string, known: number[], unknown: number[], undecided: number[], began: number[]}} Tally */

/** In milliseconds. Every time zone's midnight falls between two. */
const slot = 15 * 60_000;
const kinds = /** @type {const} */ (["known", "unknown", "undecided"]);

/**
 * Counts sightings over some days. Resolves to a function that gives each camera's tally for one of them.
 * @param {Record<string, string>} filters
 * @param {string[]} days in order
 * @returns {Promise<(day: string) => Tally[]>}
 */
export async function tallies(filters, days) {
  const [start, end] = [midnight(days[0]), midnight(days[days.length - 1], 1) - 1];
  const [from, to] = [start, end].map((time) => new Date(time).toISOString());
  /** @type {Tally[]} */
  const all = await api("GET", `tallies?${new URLSearchParams({ ...filters, from, to, slot: String(slot / 1000) })}`);
  return (day) => {
    /** @param {number[]} counts */
    const cut = (counts) => counts.slice((midnight(day) - start) / slot, (midnight(day, 1) - start) / slot);
    return all.map((t) => ({
      ...t,
      known: cut(t.known),
      unknown: cut(t.unknown),
      undecided: cut(t.undecided),
      began: cut(t.began),
    }));
  };
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/**
 * How many sightings touch a day: those in its first slot, and those that began later.
 * @param {Tally[]} some
 */
export const total = (some) => sum(some.map((t) => sum(kinds.map((kind) => t[kind][0])) + sum(t.began.slice(1))));

/**
 * A row of a chart: a label, and a bar for each quarter of an hour in which somebody was seen.
 * @param {HTMLElement} label
 * @param {string} day
 * @param {Tally[]} some are added up
 * @param {(to: string) => void} go is given the last minute of the bar nearest to a click
 * @param {number} [marked] a time to point out
 */
export function strip(label, day, some, go, marked) {
  const [start, length] = [midnight(day), midnight(day, 1) - midnight(day)];
  /** @param {number} time */
  const share = (time) => `${(100 * time) / length}%`;
  const slots = Array.from({ length: length / slot }, (_, i) => ({
    at: start + i * slot,
    counts: kinds.map((kind) => sum(some.map((t) => t[kind][i]))),
  })).filter(({ counts }) => sum(counts) > 0);
  const most = Math.max(...slots.map(({ counts }) => sum(counts)));
  const bars = slots.map(({ at, counts }) => {
    const all = sum(counts);
    const where = some.filter((t) => kinds.some((kind) => t[kind][(at - start) / slot])).map((t) => t.camera);
    const bar = el("i", { title: `${timeOfDay(at)}, ${where.join(", ")}: ${count(all, "sighting")}, ${counts[0]} named` });
    Object.assign(bar.style, { left: share(at - start), width: share(slot), height: `${35 + (65 * all) / most}%` });
    bar.style.setProperty("--known", `${(100 * counts[0]) / all}%`);
    bar.style.setProperty("--judged", `${(100 * (counts[0] + counts[1])) / all}%`);
    return bar;
  });
  const lane = el("div", { className: "strip", role: "img", ariaLabel: count(total(some), "sighting") }, ...bars);
  lane.style.setProperty("--past", share(Math.min(Math.max(Date.now() - start, 0), length)));
  if (marked) {
    const mark = lane.appendChild(el("span"));
    mark.style.left = share(marked - start);
  }
  lane.onclick = ({ clientX }) => {
    const { left, width } = lane.getBoundingClientRect();
    const time = start + (length * (clientX - left)) / width - slot / 2;
    const [nearest] = slots.toSorted((a, b) => Math.abs(a.at - time) - Math.abs(b.at - time));
    if (nearest) go(localText(nearest.at + slot - 1));
  };
  return el("li", {}, label, lane, el("span", "quiet", total(some).toLocaleString()));
}

/**
 * Strips, over the hours of a day.
 * @param {string} day
 * @param {HTMLElement[]} strips
 */
export function chart(day, strips) {
  const hours = [0, 3, 6, 9, 12, 15, 18, 21].map((hour) => {
    const time = new Date(midnight(day)).setHours(hour);
    const label = el("span", {}, hourFormat.format(time));
    label.style.left = `${(100 * (time - midnight(day))) / (midnight(day, 1) - midnight(day))}%`;
    return label;
  });
  return el("ul", "strips", ...strips, el("li", { ariaHidden: "true" }, el("span"), el("div", "hours", ...hours)));
}

const hourFormat = new Intl.DateTimeFormat([], { hour: "numeric" });
