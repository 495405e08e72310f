/** The Attendance page: a week's or a month's hours, what needs attention, and approval. */
import { api, path } from "./api.js";
import { openDay } from "./attendance-day.js";
import { gridOf } from "./attendance-grid.js";
import { correctionLine, dayFormat, dayName, heading, hours, label, plusDays } from "./attendance-parts.js";
import { askAndSave } from "./dialogs.js";
import { attempt, button, el, empty, fill } from "./dom.js";
import { count } from "./format.js";
import { byName } from "./names.js";
import { refreshBy } from "./refresh.js";

/** @typedef {import("./attendance-parts.js").Grid} Grid */

/**
 * The first and the last day of the week or the month around a day.
 * @param {string} day
 * @param {string} view
 */
function periodOf(day, view) {
  const firstOf = (/** @type {string} */ d) => `${d.slice(0, 8)}01`;
  if (view === "month") return [firstOf(day), plusDays(firstOf(plusDays(firstOf(day), 31)), -1)];
  const monday = plusDays(day, -((new Date(day).getUTCDay() + 6) % 7));
  return [monday, plusDays(monday, 6)];
}

/**
 * @param {string[][]} options values, and their texts
 * @param {string | null} value
 */
function select(options, value) {
  return el("select", {}, ...options.map(([v, text]) => el("option", { value: v, selected: v === value }, text)));
}

/** A list that is built only while it is open, since it may be long. */
function fold(/** @type {string} */ className) {
  const [summary, list] = [el("summary"), el("ul", "stack")];
  /** @type {() => HTMLElement[]} */
  let lines = () => [];
  const draw = () => fill(list, ...(element.open ? lines() : []));
  const element = el("details", { className: `card padded ${className}`, hidden: true, ontoggle: draw }, summary, list);
  const show = (/** @type {string} */ title, /** @type {number} */ n, /** @type {() => HTMLElement[]} */ build) => {
    [summary.textContent, element.hidden, lines] = [`${title}: ${n}`, n === 0, build];
    draw();
  };
  return { element, summary, show };
}

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function attendance(page, query, signal) {
  /** @type {[{now: string}, {person: string, name: string, id: string, group: string}[]]} */
  const [{ now }, members] = await Promise.all([api("GET", "attendance/roll-call"), api("GET", "members")]);
  const today = now.slice(0, 10);
  const day = el("input", { type: "date", value: query.get("day") ?? "" });
  day.value ||= today;
  const view = select(
    [
      ["week", "Week"],
      ["month", "Month"],
    ],
    query.get("view"),
  );
  const groups = [...new Set(members.map((m) => m.group))].filter(Boolean).sort(byName);
  const group = select([["", "All"], ...groups.map((g) => [g, g])], query.get("group"));
  const person = select([["", "Everyone"], ...members.map((m) => [m.person, label(m)])], query.get("person"));
  const [title, state, sheet] = [el("h2", { ariaLive: "polite" }), el("span", "badge good"), el("div")];
  const [attention, corrections] = [fold("attention"), fold("")];
  const links = ["Excel", "CSV", "CSV with semicolons"].map((text) => el("a", { className: "button small", download: "" }, text));
  const [approve, reopen] = [button("Approve", askToApprove, "small primary"), button("Reopen", askToReopen, "small")];
  const cursor = { person: "", column: 0 };
  let [period, shown, asked] = ["", "", 0];

  async function load() {
    const [from, to] = periodOf(day.value || today, view.value);
    const filter = path`person=${person.value}&group=${group.value}`;
    const [days, turn] = [path`from=${from}&to=${to}`, ++asked];
    /** @type {Grid} */
    const grid = await api("GET", `attendance/grid?${days}&${filter}`);
    const key = filter + JSON.stringify(grid);
    if (turn !== asked || signal.aborted) return;
    history.replaceState(null, "", `${path`#/attendance?view=${view.value}&day=${day.value}`}&${filter}`);
    if (key === shown) return;
    [shown, period] = [key, days];
    title.textContent = dayFormat({ dateStyle: "medium" }).formatRange(Date.parse(from), Date.parse(to));
    for (const [i, file] of ["xlsx?", "csv?", "csv?semicolons=true&"].entries())
      links[i].href = `api/attendance.${file}${days}&${filter}`;
    const approved = grid.days.filter((d) => d.approval).length;
    const whole = approved === grid.days.length;
    state.textContent = whole ? `Approved by ${grid.days.at(-1)?.approval?.author}` : `${count(approved, "day")} approved`;
    state.hidden = reopen.hidden = approved === 0;
    approve.hidden = whole || to >= today;
    draw(grid);
  }

  /** @type {typeof openDay} */
  const open = async (who, column) => {
    await openDay(who, column);
    await load();
  };

  /** @param {Grid} grid */
  function draw(grid) {
    const [inGrid, inList] = [sheet, attention.element].map((part) => part.contains(document.activeElement));
    const { scrollLeft, scrollTop } = sheet.firstElementChild ?? {};
    const nobody = () => empty("Nobody to show", "Choose another group or person, or import a roster on the Kiosk page.");
    fill(sheet, grid.people.length ? gridOf(grid, today, open, cursor) : nobody());
    if (scrollLeft || scrollTop) sheet.firstElementChild?.scrollTo(scrollLeft ?? 0, scrollTop ?? 0);
    const concern = (/** @type {Grid["attention"][0]} */ c) => {
      const [who, column] = [grid.people.find((p) => p.person === c.person), grid.days.find((d) => d.day === c.day)];
      if (!who || !column) return [];
      const fix = button(column.approval ? "Show" : "Correct", () => open(who, column), "small");
      fix.ariaLabel = `${fix.textContent} ${label(who)}, ${dayName(c.day)}`;
      const times = ` ${dayName(c.day)}, ${c.in ?? "?"}–${c.out ?? "?"}${c.seconds ? ` (${hours(c.seconds)})` : ""}`;
      return [el("li", "row", el("p", "grow", el("strong", {}, label(who)), times), el("span", "badge bad", c.flag), fix)];
    };
    if (attention.element.hidden) attention.element.open = grid.attention.length <= 3;
    attention.show("Needs attention", grid.attention.length, () => grid.attention.flatMap(concern));
    corrections.show("* Corrections", grid.corrections.length, () => grid.corrections.map(correctionLine));
    if (inList && !attention.element.hidden) attention.summary.focus();
    else if (inGrid || inList)
      /** @type {HTMLElement?} */ (sheet.querySelector('[tabindex="0"]'))?.focus({ preventScroll: true });
  }

  async function askToApprove() {
    const [days, name] = [period, title.textContent];
    /** @type {Grid} */
    const all = await api("GET", `attendance/grid?${days}`);
    const effect = `This locks everyone’s records, ${hours(all.seconds)} hours in all, until the period is reopened.`;
    const left = all.attention.length;
    const warning = left > 0 && `Still in need of attention: ${count(left, "shift")}. One with no In or no Out has no hours.`;
    const save = () => api("PUT", `attendance/approval?${days}`);
    await askAndSave(`Approve ${name}?`, [el("p", {}, effect), el("p", "warn", warning)], "Approve", save);
    await load();
    if (approve.hidden) reopen.focus();
  }

  async function askToReopen() {
    const days = period;
    const effect = el("p", {}, "Everyone’s records can then be changed, and may no longer match what was paid. This is logged.");
    await askAndSave(`Reopen ${title.textContent}?`, [effect], "Reopen", () => api("DELETE", `attendance/approval?${days}`));
    await load();
    if (reopen.hidden) approve.focus();
  }

  const step = (/** @type {string} */ text, /** @type {string} */ ariaLabel, /** @type {number} */ way) => {
    const onclick = () => {
      day.value = plusDays(periodOf(day.value || today, view.value)[way > 0 ? 1 : 0], way);
      attempt(load);
    };
    return el("button", { className: "small", ariaLabel, onclick }, text);
  };
  const filters = Object.entries({ View: view, Day: day, Group: group, Person: person }).map(([text, input]) => {
    input.onchange = () => day.value >= "2000" && attempt(load); // a year that is half typed is 0002
    return el("label", {}, text, input);
  });
  const steps = [step("‹", "Earlier", -1), step("›", "Later", 1)];
  const bar = el("div", "row", ...steps, title, state, approve, reopen, el("div", "row exports", ...links));
  await load();
  const hint = el(
    "p",
    "quiet",
    "Hours and minutes, on the kiosk’s clock. Choose a day to correct it, or to add a shift or a break.",
  );
  fill(page, heading("hours"), el("div", "filters", ...filters), bar, attention.element, sheet, hint, corrections.element);
  refreshBy(load, signal);
  const timer = setInterval(() => {
    if (signal.aborted) clearInterval(timer);
    else if (!document.hidden && !document.querySelector("dialog[open]")) load().catch(() => {}); // the banner says when the server is gone
  }, 15_000);
}
