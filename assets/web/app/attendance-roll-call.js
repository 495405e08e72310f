/** Who is in, to be ticked off in a fire drill. Ticks are kept in the browser, so they work when the server has gone. */
import { api } from "./api.js";
import { heading, stamp } from "./attendance-parts.js";
import { confirmLoss } from "./dialogs.js";
import { button, el, fill, pause } from "./dom.js";
import { count } from "./format.js";
import { recall, remember } from "./memory.js";
import { byName } from "./names.js";

/** @typedef {import("./attendance-parts.js").Shift} Shift */

const key = "roll call";
/** The last drill's ticks must not pass for today's. */
const ticksLast = 2 * 3600_000;

function ticks() {
  const [time, ...people] = recall(key).split(" ");
  return new Set(Date.now() - Number(time) < ticksLast ? people : []);
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function rollCall(page, signal) {
  const [title, tally, asOf] = [el("h2"), el("strong", { role: "status" }), el("p", "quiet")];
  const list = el("div", "stack");
  let [ticked, shown] = [ticks(), ""];
  const boxes = () => [...list.querySelectorAll("input")];
  const showTicks = () => {
    for (const box of boxes()) box.checked = ticked.has(box.value);
    const left = boxes().filter((box) => !box.checked).length;
    tally.textContent = boxes().length ? (left ? `${left} not ticked off` : "All are ticked off") : "";
  };
  const keep = () => {
    remember(key, [Date.now(), ...ticked].join(" "));
    showTicks();
  };
  /** @param {Shift} s */
  const line = (s) => {
    const box = el("input", { type: "checkbox", value: s.person });
    box.onchange = () => {
      if (box.checked) ticked.add(s.person);
      else ticked.delete(s.person);
      keep();
    };
    const about = [s.id, s.in && `since ${stamp(s.in.time)}`].filter(Boolean).join(" · ");
    return el("label", {}, box, el("span", {}, el("strong", {}, s.name), el("small", {}, about)));
  };
  const section = (/** @type {string} */ name, /** @type {Shift[]} */ shifts) =>
    shifts.length > 0 && el("section", {}, name && el("h3", {}, name), el("div", "roll-names", ...shifts.map(line)));

  async function load() {
    /** @type {{now: string, shifts: Shift[]}} */
    const { now, shifts } = await api("GET", "attendance/roll-call");
    asOf.className = "quiet";
    asOf.textContent = `Roll call of ${stamp(now)}, on the kiosk’s clock`;
    if (JSON.stringify(shifts) === shown) return;
    shown = JSON.stringify(shifts);
    const focused = boxes().find((box) => box === document.activeElement)?.value;
    const present = shifts.filter((s) => s.flag === "still in").sort((a, b) => byName(a.name, b.name));
    const unsure = shifts.filter((s) => s.flag !== "still in");
    const groups = [...new Set(present.map((s) => s.group))].sort(byName);
    title.textContent = `In now: ${count(present.length, "person", "people")}`;
    const sections = groups.map((group) =>
      section(
        group,
        present.filter((s) => s.group === group),
      ),
    );
    fill(list, ...sections, section("Never checked out, and may still be in", unsure));
    boxes()
      .find((box) => box.value === focused)
      ?.focus({ preventScroll: true });
    showTicks();
  }
  const clear = button("Clear the ticks", async () => {
    if (!(await confirmLoss("Clear the ticks?", "The roll call starts again on this device.", "Clear"))) return;
    ticked.clear();
    keep();
  });
  const reread = () => {
    ticked = ticks();
    showTicks();
  };
  addEventListener("storage", reread, { signal });
  await load();
  const bar = el(
    "div",
    "row",
    el("div", "grow", title, tally),
    clear,
    button("Print", () => window.print()),
  );
  fill(page, heading("in"), el("section", "stack roll-call", bar, asOf, list));
  (async () => {
    for (await pause(3000, signal); !signal.aborted; await pause(3000, signal)) {
      if (recall(key)) reread();
      await load().catch(() => asOf.classList.add("warn")); // the list stays, with its time
    }
  })();
}
