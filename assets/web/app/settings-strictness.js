/** How sure the server is before it names a face. */
import { api } from "./api.js";
import { Form } from "./form.js";
import { choiceField, strictnesses } from "./form-fields.js";
import { formSection } from "./settings-section.js";

/** @param {import("./settings-section.js").Settings} settings */
export function strictness(settings) {
  const form = new Form({ strictness: choiceField("How sure to be before naming", strictnesses) }, async () => {
    form.load(await api("PATCH", "settings", form.changes()));
    form.say("Saved.");
  });
  form.load(settings);
  return formSection("Strictness", "A camera may have its own, and a kiosk does.", form, (key) => settings.fixed.includes(key));
}
