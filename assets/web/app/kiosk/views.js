/** One view for each of the desk's states. */
import { el, fill } from "../dom.js";
import { tap } from "./desk.js";
import { cancelButton, consentView, detailsView, pinView } from "./forms.js";
import { greetingView } from "./greeting.js";
import { icon } from "./icons.js";
import { say, setup } from "./words.js";

/** @typedef {import("./desk.js").View} View */

const good = ["applied", "withdrawn"];
const usual = ["idle", "closer", "face", "still", "turn", "busy"];

/**
 * Changes an element's text only if it differs, or a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * The buttons stay in place while the words change, so that no press is lost.
 * @returns {View}
 */
function messageView() {
  const [badge, heading, note] = [el("div"), el("h1"), el("p", "note")];
  const actions = el(
    "div",
    "row",
    el("button", { className: "primary", onclick: () => tap("pin") }, say("use_pin")),
    setup.self_enrol && el("button", { onclick: () => tap("enrol") }, say("enrol")),
  );
  return {
    element: el("section", "message", badge, heading, note, actions),
    update(screen) {
      const sign = good.includes(screen.say) ? "tick" : usual.includes(screen.say) ? "face" : "warning";
      if (!badge.classList.contains(sign)) fill(badge, icon(sign));
      badge.className = `badge ${sign}`;
      write(heading, say(screen.say));
      write(note, screen.nobody_enrolled && screen.state === "waiting" ? say("nobody_enrolled") : "");
      actions.hidden = screen.state === "away";
    },
  };
}

/** @returns {View} */
function enrollingView() {
  const [who, steps, heading, hint] = [
    el("p", { className: "note", dir: "auto" }),
    el("div", "steps"),
    el("h1"),
    el("p", "hint"),
  ];
  return {
    element: el("section", "message", who, steps, heading, hint, el("div", "row", cancelButton())),
    update({ progress }) {
      if (!progress) return;
      const { name, taken, wanted } = progress;
      const ariaLabel = say("step", { step: taken + 1, steps: wanted });
      if (steps.ariaLabel !== ariaLabel) {
        Object.assign(steps, { role: "progressbar", ariaLabel, ariaValueNow: taken, ariaValueMax: wanted });
        const step = (/** @type {number} */ i) =>
          i < taken ? el("span", "done", icon("tick")) : el("span", i === taken ? "now" : "", `${i + 1}`);
        fill(steps, ...Array.from({ length: wanted }, (_, i) => step(i)));
      }
      write(who, name);
      write(heading, say(`look_${taken + 1}`));
      write(hint, say(progress.hint));
    },
  };
}

/** @type {Record<string, () => View>} */
export const views = {
  waiting: messageView,
  telling: messageView,
  away: messageView, // the page's own, for when the server cannot say
  offering: greetingView,
  greeting: greetingView,
  pin: () => pinView(false),
  erase: () => pinView(true),
  consent: consentView,
  details: detailsView,
  enrolling: enrollingView,
};
