/** A form that knows what has changed in it, and shows a refusal at the field that it is about. */
import { Refusal } from "./api.js";
import { el, fill, messageOf, sentence } from "./dom.js";

/** @typedef {Record<string, any>} Values */

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class Form {
  /** @type {Values} */
  saved = {};
  /** @type {Values} */
  #loaded = {};
  /** While it is being saved: what was sent, and the fields that have been typed in since. */
  #sending = { values: /** @type {Values} */ ({}), typed: new Set() };
  #problem = el("p", { className: "problem", role: "alert" });
  #note = el("span", { className: "quiet", role: "status" });

  /**
   * @param {Record<string, import("./form-fields.js").Field>} fields by their keys in the API
   * @param {() => Promise<unknown>} save runs once at a time, and what it throws is shown
   */
  constructor(fields, save, label = "Save") {
    this.fields = fields;
    this.submit = el("button", "primary", label);
    this.actions = el("div", "row", this.submit, this.#note);
    this.element = el("form", "stack setup");
    this.element.oninput = () => this.say("");
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      if (this.submit.ariaBusy) return;
      this.submit.ariaBusy = "true";
      this.#sending.values = this.values();
      await this.attempt(save);
      this.#sending.typed.clear();
      this.submit.ariaBusy = null;
    };
    this.submit.onclick = (event) => event.detail < 2;
    for (const [name, field] of Object.entries(fields)) {
      field.element.dataset.field = name;
      field.element.addEventListener(
        "input",
        (event) => event.isTrusted && this.submit.ariaBusy && this.#sending.typed.add(name),
      );
    }
  }

  /**
   * Lays it out, with any fields that the parts leave out after them.
   * @param {import("./dom.js").Child[]} parts
   */
  show(...parts) {
    fill(this.element, ...parts);
    const rest = Object.values(this.fields).filter((field) => !this.element.contains(field.element));
    if (rest.length) this.element.append(el("div", "fields", ...rest.map((field) => field.element)));
    this.element.append(this.actions);
    return this.element;
  }

  /** @param {HTMLElement[]} buttons */
  addActions(...buttons) {
    this.#note.before(...buttons);
  }

  /** @param {Values} values as the server has them. What was typed during a save stays, as a change. */
  load(values) {
    const { values: sent, typed } = this.#sending;
    for (const [key, field] of Object.entries(this.fields)) if (!typed.has(key)) field.set(values[key], values);
    [this.#loaded, this.saved] = [values, this.values()];
    for (const key of typed) this.saved[key] = sent[key];
    this.#clear();
    this.element.dispatchEvent(new Event("load"));
  }

  revert() {
    this.load(this.#loaded);
  }

  /** @returns {Values} */
  values() {
    return Object.fromEntries(Object.entries(this.fields).map(([key, field]) => [key, field.get()]));
  }

  /** Sending only these leaves alone what somebody else has changed meanwhile. */
  changes() {
    return Object.fromEntries(Object.entries(this.values()).filter(([key, value]) => !same(value, this.saved[key])));
  }

  isDirty = () => Object.keys(this.changes()).length > 0;

  /** @param {string} text stays beside the buttons until something is typed */
  say(text) {
    this.#note.textContent = text;
  }

  /** @param {() => Promise<unknown>} action */
  async attempt(action) {
    this.#clear();
    try {
      await action();
    } catch (error) {
      this.say("");
      this.#blame(error);
    }
  }

  #clear() {
    this.#problem.remove();
    for (const input of this.element.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
  }

  /** @param {unknown} error */
  #blame(error) {
    this.#problem.textContent = sentence(messageOf(error));
    const key = error instanceof Refusal && error.field.split(".").findLast((part) => part in this.fields);
    const place = key && this.fields[key].element;
    if (place) place.append(this.#problem);
    else this.actions.before(this.#problem);
    const input = place ? place.querySelector("input, textarea") : null;
    if (input instanceof HTMLElement) Object.assign(input, { ariaInvalid: "true" }).focus();
    this.#problem.scrollIntoView({ block: "nearest" });
  }
}
