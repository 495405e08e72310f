/** Shows one picture of a list large, with keys to move along the list. */
import { avatar, button, el, fill } from "./dom.js";

/**
 * @typedef {object} CloseUp
 * @property {string} picture its address
 * @property {string} title
 * @property {import("./dom.js").Child} [note]
 * @property {{href: string, label: string}} [origin] where it came from
 * @property {{label: string, act: () => unknown, className?: string, key?: string, moveOn?: boolean}[]} [actions] each closes it, unless it moves on
 */

/** @type {WeakMap<Element, () => CloseUp>} */
const closeUps = new WeakMap();

/**
 * A picture that opens large, among the others of its list.
 * @param {() => CloseUp} describe
 */
export function openable(describe) {
  const { picture, title } = describe();
  const opener = el(
    "button",
    { type: "button", className: "openable", ariaLabel: `Open ${title}` },
    avatar(picture, null, "large"),
  );
  opener.onclick = (event) => event.detail < 2 && open(opener);
  closeUps.set(opener, describe);
  return opener;
}

/** @param {HTMLElement} current */
function open(current) {
  const list = current.closest("ul");
  const all = () => /** @type {HTMLElement[]} */ ([...(list?.querySelectorAll(".openable") ?? [current])]);
  const [title, place, stage, note, actions] = [
    el("h2", { dir: "auto" }),
    el("span", "quiet"),
    el("div", "stage"),
    el("p", "quiet"),
    el("div", "row"),
  ];
  /** @param {number} by */
  const move = (by) => {
    current = all()[all().indexOf(current) + by] ?? current;
    show();
  };
  const previous = el("button", { ariaLabel: "Previous", onclick: () => move(-1) }, "‹");
  const next = el("button", { ariaLabel: "Next", onclick: () => move(1) }, "›");
  const close = Object.assign(
    button("Close", () => dialog.close(), "small"),
    { autofocus: true },
  );
  const head = el("div", "row", el("div", { className: "grow", ariaLive: "polite" }, title, note), place, close);
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", "close-up", head, el("div", "reel", previous, stage, next), actions);
  /** @type {Map<string, () => unknown>} */
  let keys;

  function show() {
    const shown = closeUps.get(current)?.();
    if (!shown) return;
    const [at, length] = [all().indexOf(current), all().length];
    const more = [...(list?.nextElementSibling?.querySelectorAll("button") ?? [])].find((b) => b.textContent === "Show more");
    if (at >= length - 3) more?.click();
    dialog.ariaLabel = title.textContent = shown.title;
    place.textContent = `${at + 1} of ${length}${more ? "+" : ""}`;
    [previous.ariaDisabled, next.ariaDisabled] = [String(at === 0), String(at === length - 1 && !more)];
    fill(note, shown.note);
    fill(stage, avatar(shown.picture, null, "large"));
    keys = new Map([
      ["arrowleft", () => move(-1)],
      ["arrowright", () => move(1)],
    ]);
    const buttons = (shown.actions ?? []).map(({ label, act, className, key, moveOn }) => {
      const run = () => {
        if (!moveOn) dialog.close();
        const done = act();
        if (moveOn) at < length - 1 ? move(1) : dialog.close();
        return done;
      };
      if (key) keys.set(key, run);
      return button(label, run, className);
    });
    const focused = [...actions.children].indexOf(/** @type {Element} */ (document.activeElement));
    fill(actions, ...buttons, shown.origin && el("a", { className: "button", href: shown.origin.href }, shown.origin.label));
    if (focused >= 0) (buttons[focused] ?? close).focus();
  }

  dialog.onkeydown = (event) => {
    const act = !event.altKey && !event.ctrlKey && !event.metaKey && keys.get(event.key.toLowerCase());
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) act();
  };
  dialog.onclose = () => {
    dialog.remove();
    if (!document.querySelector("dialog[open]")) current.focus();
  };
  document.body.append(dialog);
  show();
  dialog.showModal();
}
