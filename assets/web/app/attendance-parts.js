/** What the Attendance pages share. Times come in the kiosk's zone and stay text, so the browser's zone never touches them. */
import { el } from "./dom.js";
import { labelOf } from "./names.js";

/**
 * @typedef {{record: string, time: string}} Entry
 * @typedef {{day: string, person: string, name: string, id: string, group: string, in: Entry | null, out: Entry | null, flag: string}} Shift
 * @typedef {{name: string, made: string, author: string, reason: string, old_time: string, old_kind: string,
 *   new_time: string, new_kind: string}} Correction
 * @typedef {{seconds: number, break_seconds?: number, in?: string, out?: string, flag?: string, corrected?: boolean}} Cell
 * @typedef {{person: string, name: string, id: string, group: string, has_face: boolean, seconds: number, cells: (Cell | null)[]}} Row
 * @typedef {{day: string, seconds: number, approval: {made: string, author: string} | null}} Column
 * @typedef {{days: Column[], people: Row[], seconds: number, attention: (Cell & {day: string, person: string})[], corrections: Correction[]}} Grid
 */

/** @param {string} time */
export const stamp = (time) => time.slice(0, 16).replace("T", " ");

/** @param {{name: string, id: string, tag?: string}} member */
export const label = (member) => (member.id ? `${member.name} (${member.id})` : labelOf(member));

/** @param {number} seconds */
export function hours(seconds) {
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

/**
 * @param {string} day
 * @param {number} later
 */
export const plusDays = (day, later) => new Date(Date.parse(day) + later * 864e5).toISOString().slice(0, 10);

/** @param {Intl.DateTimeFormatOptions} options */
export const dayFormat = (options) => new Intl.DateTimeFormat([], { ...options, timeZone: "UTC" });

const shortDay = dayFormat({ weekday: "short", day: "numeric", month: "short" });

/** @param {string} day */
export const dayName = (day) => shortDay.format(Date.parse(day));

/** @param {"hours" | "in"} current */
export function heading(current) {
  const tab = (/** @type {string} */ href, /** @type {string} */ text, /** @type {boolean} */ here) =>
    el("a", { href, className: "button", ariaCurrent: here ? "page" : null }, text);
  const tabs = [tab("#/attendance", "Hours", current === "hours"), tab("#/attendance/in", "Who is in", current === "in")];
  return el("div", "row office-tabs", el("h1", "grow", "Attendance"), ...tabs);
}

/** @param {Correction} c */
export function correctionLine(c) {
  const [was, is] = [`${c.old_kind} at ${stamp(c.old_time)}`, `${c.new_kind} at ${stamp(c.new_time)}`];
  const deed = c.old_kind === "void" ? `added ${is}` : c.new_kind === "void" ? `struck out ${was}` : `${was} became ${is}`;
  const why = el("p", "quiet", `By ${c.author}, ${stamp(c.made)}: ${c.reason}`);
  return el("li", {}, el("p", {}, el("strong", {}, c.name), `: ${deed}`), why);
}
