/** The top of the Activity page: a week to pick a day from, and that day's strip for each camera. */
import { addDays, dayName, dayOf, edgeOf, today, weekTo } from "./days.js";
import { el, fill } from "./dom.js";
import { cameras } from "./feed.js";
import { chart, strip, tallies, total } from "./strips.js";

/** @param {import("./activity-filters.js").Filters} filters */
export function overview(filters) {
  const week = el("div", "week");
  const strips = el("div");
  const picker = el("input", { type: "date", ariaLabel: "Day" });
  picker.onchange = () => picker.validity.valid && pick(picker.value);
  picker.min = "2000-01-01"; // a year that is half typed is no day yet
  const legend = ["Named", "Unknown", "Undecided"].map((word) => el("span", word.toLowerCase(), word));
  /** @param {string} day */
  const pick = (day) => filters.set({ to: day === today() ? "" : day, from: "" });
  let turn = 0;
  let [lastDay, day] = [today(), today()];
  /** @type {Map<string, string>} */
  let counts = new Map();

  const drawWeek = () => {
    const focused = [...week.children].indexOf(/** @type {Element} */ (document.activeElement));
    const days = weekTo(lastDay).map((each) => {
      const name = el("span", {}, each === today() ? "Today" : weekday(each));
      const properties = { ariaPressed: String(each === day), title: dayName(each), onclick: () => pick(each) };
      return el(
        "button",
        properties,
        name,
        el("strong", {}, String(Number(each.slice(8)))),
        el("small", {}, counts.get(each) ?? "\u00a0"),
      );
    });
    const earlier = el("button", { ariaLabel: "The day before", onclick: () => pick(addDays(day, -1)) }, "‹");
    const later = el(
      "button",
      { ariaLabel: "The day after", disabled: day >= today(), onclick: () => pick(addDays(day, 1)) },
      "›",
    );
    fill(week, earlier, ...days, later);
    /** @type {HTMLElement | undefined} */ (week.children[focused])?.focus({ preventScroll: true });
  };

  /** Resolves once the strips show. The week's counts follow, since they cost more. */
  const draw = async (withWeek = true) => {
    const mine = ++turn;
    const { camera, ...who } = filters.picks();
    const to = filters.get("to");
    day = to ? dayOf(edgeOf(to, true)) : today();
    if (!weekTo(lastDay).includes(day)) lastDay = [addDays(day, 3), today()].sort()[0];
    if (document.activeElement !== picker) picker.value = day;
    drawWeek();
    const seen = (await tallies(who, [day]))(day);
    if (withWeek) countWeek().catch(() => {}); // the days can be picked without their counts
    if (mine !== turn) return;
    const watching = (cameras ?? []).filter((c) => c.role !== "kiosk").map((c) => c.name);
    const rows = [...new Set([...watching, ...seen.map((t) => t.camera)])].sort().map((name) => {
      const chosen = name === camera;
      const toggle = () => filters.set({ camera: chosen ? "" : name });
      const label = el("button", { title: name, ariaPressed: String(chosen), onclick: toggle }, name);
      const marked = to.includes("T") && (chosen || !camera) ? edgeOf(to, true) : undefined;
      const own = seen.filter((t) => t.camera === name);
      return strip(label, day, own, (to) => filters.set({ camera: name, to, from: "" }), marked);
    });
    fill(strips, rows.length > 0 && chart(day, rows));
    counts.set(day, total(seen.filter((t) => !camera || t.camera === camera)).toLocaleString());
    drawWeek();
  };
  let weekTurn = 0;
  const countWeek = async () => {
    const mine = ++weekTurn;
    const days = weekTo(lastDay);
    const on = await tallies(filters.picks(), days);
    if (mine !== weekTurn) return;
    counts = new Map(days.map((each) => [each, total(on(each)).toLocaleString()]));
    drawWeek();
  };
  const top = el("div", "row", week, picker, el("div", "legend quiet", ...legend));
  return { element: el("section", "card overview", top, strips), draw };
}

/** @param {string} day */
const weekday = (day) => new Date(`${day}T12:00`).toLocaleDateString([], { weekday: "short" });
