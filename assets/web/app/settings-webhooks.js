/** The webhooks. */
import { api, path } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { button, el, fill, messageOf, sentence } from "./dom.js";
import { Form } from "./form.js";
import { checkbox, linesField, numberField, picturesField, textField } from "./form-fields.js";
import { section } from "./settings-section.js";

/** @typedef {import("./settings-section.js").Webhook} Webhook */

const events = {
  "person.arrived": "A person arrives",
  "person.departed": "A person leaves",
  "stranger.arrived": "A stranger arrives",
  "stranger.departed": "A stranger leaves",
  "kiosk.recorded": "The kiosk makes a record",
  "kiosk.corrected": "A record is corrected",
};

/**
 * An empty list means all events, and a first word all that start with it.
 * @returns {import("./form-fields.js").Field}
 */
function eventsField() {
  const boxes = Object.entries(events).map(([type, words]) => ({ type, ...checkbox(words) }));
  const ticked = () => boxes.filter((box) => box.input.checked).map((box) => box.type);
  const element = el(
    "fieldset",
    "whole",
    el("legend", "quiet", "Send when"),
    el("div", "fields", ...boxes.map((box) => box.element)),
  );
  element.oninput = () => boxes[0].input.setCustomValidity(ticked().length ? "" : "Choose at least one event.");
  return {
    element,
    get: () => (ticked().length === boxes.length ? [] : ticked()),
    set(/** @type {string[] | null} */ types) {
      for (const { type, input } of boxes) input.checked = !types?.length || types.some((given) => type.startsWith(given));
    },
  };
}

/** @param {import("./settings-section.js").Settings} settings */
export function webhooks(settings) {
  /** @type {Map<HTMLElement, Form>} those that are open */
  const forms = new Map();
  const list = el("ul", "stack");

  /**
   * @param {HTMLElement} item
   * @param {Webhook} [hook]
   */
  const edit = (item, hook) => {
    const fields = {
      url: textField("Address", "", { required: true, type: "url", placeholder: "https://home.example/api/webhook/faces" }),
      events: eventsField(),
      people: linesField("Only these people", "One name a line. This leaves strangers out."),
      cameras: linesField("Only these cameras", "One name a line."),
      cooldown_seconds: numberField("Seconds between repeats", "For each event, person and camera.", "None"),
      pictures: picturesField(),
    };
    fields.url.element.classList.add("whole");
    /** @type {Form} */
    const form = new Form(fields, async () =>
      show(item, await (hook ? api("PATCH", path`webhooks/${hook.id}`, form.changes()) : api("POST", "webhooks", form.values()))),
    );
    form.addActions(button("Cancel", () => show(item, hook && { ...hook, secret: "" })));
    form.load(hook ?? {});
    forms.set(item, form);
    fill(item, form.show());
    fields.url.input.focus();
  };

  /**
   * @param {HTMLElement} item
   * @param {Webhook | undefined} hook
   */
  const show = (item, hook) => {
    forms.delete(item);
    if (hook) fill(item, ...summary(hook, item, () => edit(item, hook)));
    else item.remove();
  };

  for (const hook of settings.webhooks) show(list.appendChild(el("li", "stack webhook")), hook);
  const add = button("Add a webhook", () => edit(list.appendChild(el("li", "stack webhook"))));
  return {
    element: section("Webhooks", "Each is sent a signed request when somebody comes or goes.", list, el("div", "row", add)),
    isDirty: () => [...forms.values()].some((form) => form.isDirty()),
  };
}

/**
 * @param {Webhook} hook
 * @param {HTMLElement} item
 * @param {() => void} edit
 */
function summary(hook, item, edit) {
  const result = el("p", { role: "status" });
  /** @type {(className: string, textContent: string) => unknown} */
  const say = (className, textContent) => Object.assign(result, { className, textContent });
  const test = () => {
    say("quiet", "Sending…");
    return api("POST", path`webhooks/${hook.id}/test`).then(
      () => say("quiet", "It took the test."),
      (error) => say("problem", sentence(messageOf(error))),
    );
  };
  const remove = async () => {
    if (
      !(await confirmLoss("Remove this webhook?", `Nothing more is sent to ${hook.url}, and its secret is forgotten.`, "Remove"))
    )
      return;
    await api("DELETE", path`webhooks/${hook.id}`);
    item.remove();
  };
  const filters = [hook.events?.join(", ") || "All events", hook.people?.join(", "), hook.cameras?.join(", ")];
  const facts = [...filters, hook.fixed && "From the settings file: change it there"].filter(Boolean).join(" · ");
  const secret = el("input", { readOnly: true, value: hook.secret ?? "", onfocus: () => secret.select() });
  return [
    el(
      "div",
      "row",
      el("div", "grow wide", el("strong", {}, hook.url), el("p", "quiet", facts)),
      button("Send a test", test, "small"),
      !hook.fixed && button("Edit", edit, "small"),
      !hook.fixed && button("Remove", remove, "small danger"),
    ),
    hook.secret && el("label", {}, "Its secret, for checking signatures. Copy it now: it is not shown again.", secret),
    result,
  ];
}
