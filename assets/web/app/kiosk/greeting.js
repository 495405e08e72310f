/** The greeting. The server makes its record only once this has said that it is on the screen. */
import { el, fill } from "../dom.js";
import { chime } from "./chime.js";
import { call, reasonOf } from "./desk.js";
import { icon } from "./icons.js";
import { clockText, say, wallTime } from "./words.js";

/** A browser runs no frame for a page that it does not paint. */
const nextFrame = () => new Promise(requestAnimationFrame);

/** The greeting that was last seen to have its record, and what it said. */
export let confirmed = { id: "", kind: "" };

/** @returns {import("./desk.js").View} */
export function greetingView() {
  /** @type {import("./desk.js").Greeting} */
  let shown;
  let [answering, ends] = [false, 0];

  /** @param {string} kind */
  const choose = (kind) =>
    call("POST", "choice", { record: shown.record, kind }).then(
      () => fill(fault),
      (error) => fill(fault, say(reasonOf(error))),
    );
  const [heading, when, hours] = [el("h1"), el("p", "when"), el("p", "hours")];
  const fault = el("p", { className: "fault", role: "alert" });
  const ways = ["in", "out"].map((way) => el("button", { value: way, onclick: () => choose(way) }, say(way)));
  const notMe = el("button", { onclick: () => choose("void") }, say("not_me"));
  const bar = el("div");
  const element = el(
    "section",
    "greeting",
    el("div", "badge", icon("tick")),
    heading,
    el("div", "facts", when, hours),
    fault,
    el("div", "row", el("div", "ways", ...ways), notMe),
    el("div", { className: "countdown", ariaHidden: "true" }, bar),
  );

  async function answer() {
    answering = true;
    await nextFrame();
    await nextFrame(); // the first comes before the paint
    // The next screen shows what came of it. If that is still the offer, this is tried again.
    if (element.isConnected && !document.hidden) await call("POST", "shown", { id: shown.id }).catch(() => {});
    answering = false;
  }

  /** @param {number} left milliseconds */
  function countDown(left) {
    if (Math.abs(Date.now() + left - ends) < 400) return;
    ends = Date.now() + left;
    bar.animate({ scale: [`${Math.min(left / 4000, 1)} 1`, "0 1"] }, { duration: left, fill: "forwards" });
  }

  return {
    element,
    update({ offer, greeting, left_ms }) {
      shown = /** @type {import("./desk.js").Greeting} */ (greeting ?? offer);
      const { id, record, name, kind, time, minutes_today: minutes } = shown;
      Object.assign(element.dataset, { id, record });
      Object.assign(document.body.dataset, { kind: record && kind });
      // The name is set apart, as it may run the other way.
      const [before, ...after] = say(kind === "in" ? "hello" : "goodbye").split("{name}");
      if (heading.textContent !== [before, ...after].join(name))
        fill(heading, before, ...after.flatMap((text) => [el("bdi", {}, name), text]));
      when.textContent = record && say(`checked_${kind}`, { time: clockText(wallTime(time)) });
      hours.textContent =
        record && (minutes > 0 || kind === "out") ? say("today", { hours: Math.floor(minutes / 60), minutes: minutes % 60 }) : "";
      for (const way of ways) way.ariaPressed = String(way.value === kind);
      for (const button of [...ways, notMe]) button.disabled = !record;
      if (!record) return void (answering || answer());
      countDown(left_ms ?? 0);
      if (confirmed.id !== id || confirmed.kind !== kind) chime(kind);
      confirmed = { id, kind };
    },
  };
}
