/** The Attendance page: who is in, and the record by day and person. */
import { api, path } from "./api.js";
import { ask } from "./dialogs.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { count } from "./format.js";

/**
 * @typedef {{record: string, kind: string, time: string, via: string, corrected: boolean}} Entry
 * @typedef {{day: string, person: string, name: string, id: string, group: string,
 *   in: Entry | null, out: Entry | null, hours: number | null, flag: string}} Shift
 * @typedef {{name: string, made: string, reason: string, old_time: string, old_kind: string,
 *   new_time: string, new_kind: string}} Correction
 * @typedef {{now: string, shifts: Shift[], present: Shift[], corrections: Correction[]}} Book
 */

/** Times come in the kiosk's zone, and are shown in it. @param {string} time */
const stamp = (time) => time.slice(0, 16).replace("T", " ");

/**
 * @param {string[]} headings
 * @param {import("./dom.js").Child[][]} rows
 */
function table(headings, rows) {
  const head = el("thead", {}, el("tr", {}, ...headings.map((text) => el("th", {}, text))));
  const body = el("tbody", {}, ...rows.map((cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell)))));
  return el("div", "card sheet", el("table", {}, head, body));
}

/** @param {{name: string, id: string}} member */
const label = ({ name, id }) => (id ? `${name} (${id})` : name);

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function attendance(page, signal) {
  /** @type {[Book, {person: string, name: string, id: string}[]]} */
  const [{ now }, members] = await Promise.all([api("GET", "attendance?from=today"), api("GET", "members")]);
  const today = now.slice(0, 10);
  const people = () => members.map((m) => el("option", { value: m.person }, label(m)));
  const from = el("input", { type: "date", value: new Date(Date.parse(today) - 6 * 864e5).toISOString().slice(0, 10) });
  const to = el("input", { type: "date", value: today });
  const who = el("select", {}, el("option", { value: "" }, "Everyone"), ...people());
  const [rollCall, record, exports] = [el("section", "stack roll-call"), el("div", "stack"), el("div", "row")];

  /**
   * @param {{person?: string, record?: string, kind: string, time: string}} entry
   * @param {string} title
   */
  const edit = async (entry, title) => {
    const kinds = { in: "In", out: "Out", ...(entry.record && { void: "Strike it out" }) };
    const kind = el("select", {}, ...Object.entries(kinds).map(([value, text]) => el("option", { value }, text)));
    kind.value = entry.kind;
    const person = !entry.record && el("select", { required: true }, ...people());
    if (person) person.value = entry.person ?? "";
    const time = el("input", { type: "datetime-local", required: true, value: entry.time.slice(0, 16) });
    const reason = el("input", { name: "reason", required: true, maxLength: 250, pattern: ".*\\S.*" });
    const fields = { Person: person, Record: kind, Time: time, Why: reason };
    const content = Object.entries(fields).map(([text, input]) => input && el("label", {}, text, input));
    if (!(await ask(title, content, "Save"))) return;
    const change = { kind: kind.value, time: time.value, reason: reason.value };
    if (person) await api("POST", "records", { ...change, person: person.value });
    else await api("PATCH", `records/${entry.record}`, time.value === entry.time.slice(0, 16) ? { ...change, time: "" } : change);
    await refresh();
  };

  /**
   * @param {Shift} shift
   * @param {"in" | "out"} kind
   */
  const cell = (shift, kind) => {
    const entry = shift[kind];
    if (!entry) return button("Add", () => edit({ person: shift.person, kind, time: "" }, "Add a record"), "small");
    const text = stamp(entry.time).replace(`${shift.day} `, "") + (entry.corrected ? " *" : "");
    return button(text, () => edit(entry, `Correct the record of ${shift.name}`), "small plain");
  };

  const printed = el("p", "printed");
  const print = button("Print", () => window.print());
  // The browser's own Print command needs the date too.
  addEventListener("beforeprint", () => fill(printed, `Roll call of ${new Date().toLocaleString()}`), { signal });

  let shown = "";
  async function refresh() {
    const period = path`from=${from.value}&to=${to.value}`;
    /** @type {Book} */
    const book = await api("GET", `attendance?${period}`);
    const key = JSON.stringify([period, who.value, book.shifts, book.present, book.corrections]);
    if (key === shown) return;
    shown = key;
    const present = book.present.map((s) => [el("span", "printed", "☐"), s.name, s.id, s.group, s.in && stamp(s.in.time)]);
    fill(
      rollCall,
      el("div", "row", el("h2", "grow", `In now: ${count(present.length, "person", "people")}`), print),
      printed,
      present.length > 0 && table(["", "Name", "Id", "Group", "Since"], present),
    );
    fill(
      exports,
      el("a", { href: `api/attendance.csv?${period}`, download: "" }, "Export CSV"),
      el("a", { className: "quiet", href: `api/attendance.csv?${period}&semicolons=true`, download: "" }, "with semicolons"),
    );
    const shifts = book.shifts.filter((s) => !who.value || s.person === who.value);
    const rows = shifts.map((s) => {
      const flag = s.flag && el("span", `badge ${s.flag === "still in" ? "good" : "bad"}`, s.flag);
      return [s.day, label(s), cell(s, "in"), cell(s, "out"), s.hours?.toFixed(2), flag];
    });
    fill(
      record,
      rows.length
        ? table(["Day", "Name", "In", "Out", "Hours", ""], rows)
        : empty("No records", "Nobody checked in on these days."),
      ...totals(shifts),
      ...corrections(book.corrections),
    );
  }

  const filters = Object.entries({ From: from, To: to, Person: who }).map(([text, input]) => {
    input.onchange = () => attempt(refresh);
    return el("label", {}, text, input);
  });
  const add = button("Add a record", () => edit({ kind: "in", time: "" }, "Add a record"));
  const heading = el("div", "row", el("h2", "grow", "Record"), exports, add);
  fill(page, el("h1", {}, "Attendance"), rollCall, heading, el("div", "row", ...filters), record);
  await refresh();
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh().catch(() => {})), 3000); // the banner says when the server is gone
}

/** @param {Shift[]} shifts */
function totals(shifts) {
  /** @type {Map<string, {name: string, hours: number, open: number}>} */
  const people = new Map();
  for (const s of shifts) {
    const sum = people.get(s.person) ?? { name: label(s), hours: 0, open: 0 };
    people.set(s.person, { ...sum, hours: sum.hours + (s.hours ?? 0), open: sum.open + Number(s.hours === null) });
  }
  const rows = [...people.values()]
    .sort((a, b) => a.name.localeCompare(b.name))
    .map((p) => [p.name, p.hours.toFixed(2), p.open > 0 && count(p.open, "shift")]);
  return rows.length ? [el("h2", {}, "Hours worked"), table(["Name", "Hours", "Not counted"], rows)] : [];
}

/** @param {Correction[]} all */
function corrections(all) {
  const state = (/** @type {string} */ kind, /** @type {string} */ time) => (kind === "void" ? "–" : `${kind}, ${stamp(time)}`);
  const rows = all.map((c) => [stamp(c.made), c.name, state(c.old_kind, c.old_time), state(c.new_kind, c.new_time), c.reason]);
  return rows.length ? [el("h2", {}, "* Corrections"), table(["Made", "Name", "Was", "Became", "Why"], rows)] : [];
}
