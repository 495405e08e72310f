/** A keypad, which keeps a tablet's own keyboard from covering the form. */
import { el } from "../dom.js";
import { icon } from "./icons.js";
import { say } from "./words.js";

/**
 * It types into whichever of the two fields had the focus last.
 * @param {HTMLInputElement} id
 * @param {HTMLInputElement} pin
 */
export function keypad(id, pin) {
  let target = id;
  /** @param {HTMLInputElement} input */
  const aim = (input) => {
    target = input;
    for (const each of [id, pin]) each.classList.toggle("target", each === input);
  };
  for (const input of [id, pin]) {
    input.inputMode = "none";
    input.addEventListener("focus", () => aim(input));
  }
  aim(id);

  /**
   * @param {import("../dom.js").Child} face
   * @param {() => void} onclick
   * @param {string | null} ariaLabel
   */
  const key = (face, onclick, ariaLabel = null) => el("button", { type: "button", ariaLabel, onclick }, face);
  /** @param {string} digit */
  const digitKey = (digit) =>
    key(digit, () => {
      target.value = (target.value + digit).slice(0, target.maxLength);
    });
  const letters = () => {
    id.inputMode = "text";
    id.blur(); // a keyboard comes up only with a new focus
    id.focus();
  };
  const backspace = () => {
    target.value = [...target.value].slice(0, -1).join("");
  };
  return el(
    "div",
    { className: "keypad", role: "group", ariaLabel: say("keypad"), dir: "ltr", onmousedown: (event) => event.preventDefault() },
    ...[..."123456789"].map(digitKey),
    key(el("small", {}, say("letters")), letters),
    digitKey("0"),
    key(icon("backspace"), backspace, say("backspace")),
  );
}
