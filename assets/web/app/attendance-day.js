/** The dialog in which a person's day is corrected. */
import { api, path, Refusal } from "./api.js";
import { correctionLine, dayName, label, stamp } from "./attendance-parts.js";
import { ask, askAndSave } from "./dialogs.js";
import { button, el } from "./dom.js";

/**
 * One end of a shift. A missing one has the date filled in, and never a time.
 * @param {string} name
 * @param {import("./attendance-parts.js").Entry | null} entry
 * @param {string} day
 */
function end(name, entry, day) {
  const was = entry?.time.slice(0, 16) ?? "";
  const date = el("input", { type: "date", required: true, value: was.slice(0, 10) || day, ariaLabel: `${name}, date` });
  const time = el("input", { type: "time", value: was.slice(11), ariaLabel: `${name}, time` });
  const choices = { "": "This time came twice. Which?", first: "The first", second: "The second, after the clocks went back" };
  const options = Object.entries(choices).map(([value, text]) => el("option", { value }, text));
  const twice = el("select", { hidden: true, ariaLabel: `${name}, which of the two` }, ...options);
  const note = el("p", "warn");
  const update = () => {
    note.textContent = entry && !time.value ? `${stamp(was)} will be struck out.` : "";
  };
  time.oninput = update;
  const clear = button("×", () => {
    time.value = "";
    update();
  });
  clear.ariaLabel = `Clear ${name}`;
  return {
    element: el("div", "end", el("strong", {}, name), date, time, clear, twice, note),
    time,
    twice,
    day: () => date.value,
    struck: () => (entry && !time.value ? [entry.record] : []),
    wish() {
      const typed = `${date.value}T${time.value}`;
      // A time that was left alone keeps its seconds.
      return time.value ? { record: entry?.record, time: typed === was ? "" : typed, twice: twice.value } : null;
    },
  };
}

/** @typedef {{in: ReturnType<typeof end>, out: ReturnType<typeof end>}} Ends */

/**
 * Resolves once the dialog is closed.
 * @param {import("./attendance-parts.js").Row} who
 * @param {import("./attendance-parts.js").Column} column
 */
export async function openDay(who, { day, approval }) {
  /** @type {{shifts: import("./attendance-parts.js").Shift[], corrections: import("./attendance-parts.js").Correction[]}} */
  const book = await api("GET", path`attendance?from=${day}&to=${day}&person=${who.person}`);
  if (document.querySelector("dialog[open]")) return;
  const title = `${label(who)}, ${dayName(day)}`;
  const history = el("ul", "stack", ...book.corrections.map(correctionLine));
  if (approval) {
    const lines = book.shifts.map((s) => el("p", {}, [s.in, s.out].map((e) => (e ? stamp(e.time) : "missing")).join(" to ")));
    const note = el("p", "warn", `Approved by ${approval.author}, ${stamp(approval.made)}. Reopen the period to correct it.`);
    await ask(title, [...lines, note, history]);
    return;
  }
  /** @type {Ends[]} */
  const shifts = book.shifts.map((s) => ({ in: end("In", s.in, day), out: end("Out", s.out, day) }));
  const blank = () => ({ in: end("In", null, day), out: end("Out", null, day) });
  if (!shifts.length) shifts.push(blank());
  const list = el("div", "stack day-shifts");
  const draw = () =>
    list.replaceChildren(
      ...shifts.map((s, i) => {
        const pause = button("Add a break", () => addBreak(s), "small");
        return el("fieldset", {}, el("legend", "quiet", `Shift ${i + 1}`), s.in.element, s.out.element, pause);
      }),
    );
  /** @param {Ends} s */
  function addBreak(s) {
    const rest = { in: end("Back", null, s.in.day()), out: s.out };
    s.out = end("Break", null, s.in.day());
    shifts.splice(shifts.indexOf(s) + 1, 0, rest);
    draw();
    s.out.time.focus();
  }
  const addShift = () => {
    shifts.push(blank());
    draw();
    shifts.at(-1)?.in.time.focus();
  };
  draw();
  const ends = () => shifts.flatMap((s) => [s.in, s.out]);
  let first = (ends().find((e) => !e.time.value) ?? shifts[0].in).time;
  first.autofocus = true;
  const reason = el("input", { name: "reason", required: true, maxLength: 250, pattern: ".*\\S.*" });
  const more = el("div", "row", button("Add a shift", addShift, "small"));
  await askAndSave(title, [list, more, el("label", {}, "Why", reason), history], "Save", async () => {
    const wishes = shifts.map((s) => ({ in: s.in.wish(), out: s.out.wish() }));
    try {
      const struck = ends().flatMap((e) => e.struck());
      await api("POST", "shifts", { person: who.person, reason: reason.value, shifts: wishes, void: struck });
    } catch (error) {
      if (error instanceof Refusal && error.field) {
        const [, i, side, part] = error.field.split(".");
        const wrong = shifts[Number(i)][side === "in" ? "in" : "out"];
        first.autofocus = false;
        first = wrong.time;
        first.autofocus = true;
        if (part === "twice") wrong.twice.hidden = false;
      }
      throw error;
    }
  });
}
