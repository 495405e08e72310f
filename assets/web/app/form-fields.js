/** The kinds of field that a form is made of. */
import { el } from "./dom.js";

/**
 * `set` is given the field's own value, and all that were loaded with it.
 * @typedef {{element: HTMLElement, get(): any, set(value: any, all: Record<string, any>): void}} Field
 */

/**
 * @param {string} label
 * @param {HTMLElement} input
 * @param {string} hint
 */
const labelled = (label, input, hint) => el("div", "field", el("label", {}, label, input), el("p", "quiet", hint));

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 */
export function textField(label, hint = "", properties = {}) {
  const input = el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });
  const set = (/** @type {string | undefined} */ value) => {
    input.value = value ?? "";
  };
  return { element: labelled(label, input, hint), input, get: () => input.value.trim(), set };
}

/**
 * A whole number. With a placeholder it may be left empty, which is 0.
 * @param {string} label
 */
export function numberField(label, hint = "", placeholder = "") {
  const field = textField(label, hint, { type: "number", min: "0", max: "65535", required: !placeholder, placeholder });
  const set = (/** @type {number | undefined} */ value) => field.set(placeholder && !value ? "" : String(value));
  return { ...field, get: () => Number(field.get()), set };
}

/**
 * The first choice is the default.
 * @param {string} label
 * @param {[string | number | boolean | null, string][]} choices values and their words
 */
export function choiceField(label, choices, hint = "") {
  const input = el("select", {}, ...choices.map(([, words]) => el("option", {}, words)));
  const set = (/** @type {unknown} */ value) => {
    const index = choices.findIndex(([choice]) => choice === value);
    input.selectedIndex = Math.max(0, index);
  };
  return { element: labelled(label, input, hint), input, get: () => choices[input.selectedIndex][0], set };
}

/**
 * A list, one to a line.
 * @param {string} label
 * @returns {Field}
 */
export function linesField(label, hint = "") {
  const input = el("textarea", { rows: 2, placeholder: "All" });
  return {
    element: labelled(label, input, hint),
    get: () => input.value.split("\n").flatMap((line) => line.trim() || []),
    set(lines) {
      input.value = lines?.join("\n") ?? "";
    },
  };
}

/**
 * Text of several lines.
 * @param {string} label
 * @returns {Field}
 */
export function proseField(label, hint = "") {
  const input = el("textarea", { rows: 5, required: true, dir: "auto" });
  const element = labelled(label, input, hint);
  element.classList.add("whole");
  return {
    element,
    get: () => input.value.trim(),
    set(text) {
      input.value = text;
    },
  };
}

/** @param {string} label */
export function checkbox(label) {
  const input = el("input", { type: "checkbox" });
  return { element: el("label", "tick", input, label), input };
}

/**
 * @param {string} label
 * @returns {Field}
 */
export function switchField(label, hint = "") {
  const { element, input } = checkbox(label);
  return {
    element: el("div", "field whole", element, el("p", "quiet", hint)),
    get: () => input.checked,
    set(on) {
      input.checked = Boolean(on);
    },
  };
}

export const picturesField = () =>
  switchField("Add a link to each visit’s picture", "It needs the address under Links, and works for a day with no login.");

/**
 * Any number of some choices.
 * @param {string} label
 * @param {[string, string][]} choices values and their words
 * @returns {Field}
 */
export function ticksField(label, choices) {
  const boxes = choices.map(([value, words]) => ({ value, ...checkbox(words) }));
  const ticks = el("div", "ticks", ...boxes.map((box) => box.element));
  return {
    element: el("fieldset", { className: "whole", hidden: !boxes.length }, el("legend", "quiet", label), ticks),
    get: () => boxes.filter((box) => box.input.checked).map((box) => box.value),
    set(values) {
      for (const { value, input } of boxes) input.checked = Boolean(values?.includes(value));
    },
  };
}

/**
 * A list on one line, which the server takes apart.
 * @param {string} label
 */
export function listField(label, hint = "", placeholder = "") {
  const field = textField(label, hint, { placeholder });
  return { ...field, set: (/** @type {string[] | null} */ items) => field.set(items?.join(", ")) };
}

/** Its value is undefined while the saved secret, which the page never has, is to stay. */
export function passwordField(label = "Password", key = "password") {
  // With any other autocomplete, a browser fills in facelive's own password.
  const { element, input } = textField(label, "", { type: "password", autocomplete: "new-password" });
  const none = checkbox(`Use no ${label.toLowerCase()}`);
  none.input.oninput = () => {
    input.value = "";
  };
  input.oninput = () => {
    none.input.checked = false;
  };
  element.append(none.element);
  return {
    element,
    input,
    get: () => input.value || (none.input.checked ? "" : undefined),
    /** @type {Field["set"]} */
    set(_, { has_password, secrets }) {
      const saved = has_password || secrets?.includes(key);
      Object.assign(input, { value: "", placeholder: saved ? "Saved, hidden" : "" });
      none.input.checked = false;
      none.element.hidden = !saved;
    },
  };
}

/** @type {[string, string][]} */
export const strictnesses = [
  ["low", "Low: more names, and more wrong ones"],
  ["normal", "Normal"],
  ["high", "High: fewer names, and fewer wrong ones"],
];
