/** Hours by person and day. The grid is one stop for the Tab key, and the arrows move within it. */
import { dayFormat, dayName, hours, label } from "./attendance-parts.js";
import { attempt, avatar, el } from "./dom.js";
import { byName } from "./names.js";

/** @typedef {import("./attendance-parts.js").Row} Row */

const [weekday, monthDay] = [dayFormat({ weekday: "short" }), dayFormat({ day: "numeric" })];

/**
 * @param {string} role
 * @param {string} className
 * @param {import("./dom.js").Child[]} children
 */
const box = (role, className, ...children) => el("div", { role, className }, ...children);

/**
 * @param {import("./attendance-parts.js").Cell | null} cell
 * @param {string} name
 * @param {boolean} roomy
 */
function dayCell(cell, name, roomy) {
  const element = document.createElement("div");
  element.role = "gridcell";
  element.tabIndex = -1;
  if (!cell) {
    element.ariaLabel = `${name}: no records`;
    return element;
  }
  const odd = cell.flag && cell.flag !== "still in";
  const worked = cell.seconds || !cell.flag ? hours(cell.seconds) : odd ? "" : "in";
  const pause = cell.break_seconds && `break ${hours(cell.break_seconds)}`;
  const details = [`${cell.in ?? "?"}–${cell.out ?? ""}`, cell.flag ?? pause].filter(Boolean);
  element.className = odd ? "odd" : cell.flag ? "under-way" : "worked";
  element.textContent = worked + (odd ? "!" : "") + (cell.corrected ? "*" : "");
  element.ariaLabel = `${name}: ${[worked, ...details, cell.corrected && "corrected"].filter(Boolean).join(", ")}`;
  if (roomy) element.append(...details.map((text) => el("small", {}, String(text))));
  return element;
}

/**
 * @param {import("./attendance-parts.js").Grid} grid
 * @param {string} today
 * @param {(who: Row, column: import("./attendance-parts.js").Column) => unknown} open
 * @param {{person: string, column: number}} cursor outlasts a redraw
 */
export function gridOf({ days, people, seconds }, today, open, cursor) {
  const [roomy, names] = [days.length <= 7, days.map((d) => dayName(d.day))];
  const titles = days.map(({ day, approval }, i) => {
    const date = Date.parse(day);
    const title = box("columnheader", day === today ? "today" : "", el("small", {}, weekday.format(date)), monthDay.format(date));
    if (approval) title.append(" ✓");
    title.ariaLabel = names[i] + (approval ? ", approved" : "");
    return title;
  });
  const element = box("grid", `card timesheet ${roomy ? "by-week" : "by-month"}`);
  element.ariaLabel = "Hours by person and day";
  element.style.setProperty("--days", String(days.length));
  element.append(box("row", "top", box("columnheader", "", "Person"), box("columnheader", "", "Total"), ...titles));
  const sums = (/** @type {string} */ name, /** @type {number[]} */ all) =>
    box("row", "sum", box("rowheader", "", name), ...all.map((s) => box("gridcell", "", s > 0 && hours(s))));

  /** @type {{who: Row, cells: HTMLElement[]}[]} */
  const rows = [];
  const groups = [...new Set(people.map((p) => p.group))].sort((a, b) => Number(!a) - Number(!b) || byName(a, b));
  for (const group of groups) {
    const members = people.filter((p) => p.group === group);
    const add = (/** @type {(p: Row) => number} */ part) => members.reduce((sum, p) => sum + part(p), 0);
    const totals = [add((p) => p.seconds), ...days.map((_, i) => add((p) => p.cells[i]?.seconds ?? 0))];
    if (group || groups.length > 1) element.append(sums(group || "No group", totals));
    for (const who of members) {
      const face = avatar(who.has_face && `api/people/${who.person}/portrait.jpg`, who.name);
      const name = box("rowheader", "", face, el("span", { title: label(who) }, who.name, el("small", {}, who.id)));
      const cells = who.cells.map((cell, i) => dayCell(cell, `${label(who)}, ${names[i]}`, roomy));
      element.append(box("row", "member-row", name, box("gridcell", "total", hours(who.seconds)), ...cells));
      rows.push({ who, cells });
    }
  }
  if (groups.length > 1 || !groups[0]) element.append(sums("All", [seconds, ...days.map((d) => d.seconds)]));

  const within = (/** @type {number} */ n, /** @type {number} */ length) => Math.max(0, Math.min(n, length - 1));
  let row = 0;
  const place = (/** @type {number} */ r, /** @type {number} */ c) => {
    rows[row].cells[cursor.column]?.setAttribute("tabindex", "-1");
    row = within(r, rows.length);
    Object.assign(cursor, { person: rows[row].who.person, column: within(c, days.length) });
    const cell = rows[row].cells[cursor.column];
    cell.tabIndex = 0;
    return cell;
  };
  place(rows.map((r) => r.who.person).indexOf(cursor.person), cursor.column);
  const choose = () => attempt(() => open(rows[row].who, days[cursor.column]));
  element.onclick = ({ target, detail }) => {
    const cell = /** @type {HTMLElement} */ (/** @type {HTMLElement} */ (target).closest("[role=gridcell]"));
    const r = rows.findIndex(({ cells }) => cells.includes(cell));
    if (r < 0 || detail > 1) return;
    place(r, rows[r].cells.indexOf(cell)).focus();
    choose();
  };
  element.onkeydown = (event) => {
    /** @type {Record<string, number[]>} */
    const steps = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-10, 0],
      PageDown: [10, 0],
      Home: [0, -99],
      End: [0, 99],
    };
    const step = !event.altKey && !event.metaKey && steps[event.key];
    if (step) place(row + step[0], cursor.column + step[1]).focus();
    else if (event.key === "Enter" || event.key === " ") choose();
    else return;
    event.preventDefault();
  };
  return element;
}
