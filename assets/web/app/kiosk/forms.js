/** What people type at the screen: their PIN, and a self-enrolment. The server opens and closes each form. */
import { el, fill } from "../dom.js";
import { call, reasonOf, tap } from "./desk.js";
import { keypad } from "./keypad.js";
import { say, setup } from "./words.js";

/** @typedef {import("./desk.js").View} View */

export const cancelButton = () => el("button", { type: "button", onclick: () => tap("cancel") }, say("cancel"));

/**
 * @param {string} title
 * @param {import("../dom.js").Child[]} content
 * @param {HTMLButtonElement} action
 * @param {() => Promise<unknown>} submit
 * @param {import("../dom.js").Child} [aside] goes by the title, far from the action
 * @returns {View}
 */
function form(title, content, action, submit, aside) {
  const fault = el("p", { className: "fault", role: "alert" });
  const head = el("div", "head", el("h1", {}, title), aside);
  const element = el(
    "form",
    { autocomplete: "off", noValidate: true },
    head,
    ...content,
    fault,
    el("div", "row", cancelButton(), action),
  );
  element.onsubmit = async (event) => {
    event.preventDefault();
    const empty = [...element.querySelectorAll("input")].find((input) => !input.value.trim());
    if (empty) return empty.focus();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(fault);
    await submit().catch((error) => fill(fault, say(reasonOf(error))));
    element.ariaBusy = null;
  };
  element.onkeydown = (event) => void (event.key === "Escape" && tap("cancel"));
  // The server closes a form that nobody touches.
  let told = Date.now();
  const touch = () => {
    if (Date.now() - told < 3000) return;
    told = Date.now();
    tap("touch");
  };
  for (const kind of ["pointerdown", "keydown", "input", "scroll"])
    element.addEventListener(kind, touch, { capture: true, passive: true });
  return { element, focus: element.querySelector("input") ?? undefined };
}

/** @param {string} key */
function field(key, secret = false) {
  // Not a password field, or the tablet would offer to remember it for the next person.
  const digits = secret && { className: "secret", inputMode: "numeric", maxLength: 12 };
  const input = el("input", { name: key, required: true, spellcheck: false, autocapitalize: "off", maxLength: 200, ...digits });
  return { input, label: el("label", {}, say(key), input) };
}

/** @param {boolean} withdraw whether it erases the face, and checks nobody in */
export function pinView(withdraw) {
  const [id, pin] = [field("id"), field("pin", true)];
  const send = () =>
    call("POST", "pin", { id: id.input.value, pin: pin.input.value, withdraw }).catch((error) => {
      pin.input.value = "";
      pin.input.focus();
      throw error;
    });
  const content = [el("div", "fields", id.label, pin.label), keypad(id.input, pin.input)];
  if (withdraw) return form(say("withdraw_sure"), content, el("button", "danger", say("withdraw")), send);
  const erase = el("button", { type: "button", className: "link", onclick: () => tap("erase") }, say("withdraw"));
  return form(say("use_pin"), content, el("button", "primary", say("ok")), send, erase);
}

/** The text that was on the screen when "I agree" was pressed. The server refuses it if it has been edited since. */
let agreed = "";

export function consentView() {
  const { consent } = setup;
  const text = el("p", { className: "consent", dir: "auto", tabIndex: 0, role: "region", ariaLabel: say("consent") }, consent);
  const agree = () => {
    agreed = consent;
    return call("POST", "taps", { tap: "agree" });
  };
  return { ...form(say("consent"), [text], el("button", "primary", say("agree")), agree), focus: text };
}

export function detailsView() {
  const consent = agreed;
  if (consent !== setup.consent) tap("cancel"); // the page was reloaded, or the text has changed
  const [name, id, pin] = [field("name"), field("id"), field("choose_pin", true)];
  name.input.autocapitalize = "words";
  const begin = () => call("POST", "enrolment", { name: name.input.value, id: id.input.value, pin: pin.input.value, consent });
  return form(say("details"), [name.label, id.label, pin.label], el("button", "primary", say("ok")), begin);
}
