/** The rules that set alerts off. */
import { el } from "./dom.js";
import { Form } from "./form.js";
import { listField, numberField, textField, ticksField } from "./form-fields.js";
import { count } from "./format.js";
import { labelOf } from "./names.js";

/** @type {Record<string, string>} */
const kinds = { known: "Anybody known", stranger: "A stranger", seen_before: "A stranger seen before" };

/** @type {(names: string[]) => [string, string][]} */
const choices = (names) => [...new Set(names)].map((name) => [name, name]);

/** @type {import("./settings-alerts.js").Kind} */
export const ruleKind = {
  key: "rules",
  noun: "rule",

  describe(rule, { people, cameras, destinations }) {
    /** @type {(key: string) => string[]} */
    const list = (key) => rule[key] ?? [];
    const who = [...list("who").map((kind) => kinds[kind]), ...list("people").map((id) => people.find((p) => p.id === id)?.name)];
    const to = list("to").filter((name) => destinations.some((d) => d.name.toLowerCase() === name.toLowerCase()));
    const facts = [
      who.join(", ") || "Nobody",
      list("cameras").join(", ") || "All cameras",
      list("days").join(", "),
      list("hours").join(", "),
      rule.timezone,
      rule.cooldown_minutes && `once in ${count(rule.cooldown_minutes, "minute")}`,
      to.length && `to ${to.join(", ")}`,
    ];
    const gone = list("cameras").filter((name) => !cameras.some((camera) => camera.name === name));
    const faults = [
      rule.missing && `${count(rule.missing, "person", "people")} in it ${rule.missing === 1 ? "is" : "are"} not enrolled.`,
      gone.length && `No camera is called ${gone.join(" or ")}.`,
      !to.length && "It has no destination, and sends nothing.",
    ].filter(Boolean);
    return [el("p", "quiet", facts.filter(Boolean).join(" · ")), faults.length > 0 && el("p", "problem", faults.join(" "))];
  },

  loss: () => "It sets off no more alerts.",

  form(item, { people, cameras, destinations }, save) {
    if (!destinations.length) throw new Error("add a destination first");
    const names = destinations.map(({ name }) => name);
    const fields = {
      name: textField("Name", "", { required: true, maxLength: 64, placeholder: "Strangers at night" }),
      who: ticksField("Tell of", Object.entries(kinds)),
      people: ticksField(
        "And of these people",
        people.map(({ id, name, tag }) => [id, labelOf({ name, tag })]),
      ),
      cameras: ticksField(
        "Cameras (none ticked means all)",
        choices([...cameras.map(({ name }) => name), ...(item?.cameras ?? [])]),
      ),
      days: listField("Days", "Such as Mon-Fri, or Sat, Sun.", "Every day"),
      hours: listField("Hours", "Such as 22:00-06:00, which belongs to the day on which it starts.", "All day"),
      timezone: textField("Time zone", `Yours is ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`, {
        placeholder: "The server’s",
      }),
      cooldown_minutes: numberField("Minutes between repeats", "For each person, on any camera. Strangers count as one.", "None"),
      to: ticksField("Send to", choices(names)),
    };
    fields.name.element.classList.add("whole");
    /** @type {Form} */
    const form = new Form(fields, () => save(item ? form.changes() : form.values()));
    form.load(item ?? { to: names.length === 1 ? names : [] });
    return form;
  },
};
