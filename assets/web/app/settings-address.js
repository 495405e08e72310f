/** The address that links lead to. */
import { api } from "./api.js";
import { Form } from "./form.js";
import { textField } from "./form-fields.js";
import { formSection } from "./settings-section.js";

/** @param {import("./settings-section.js").Settings} settings */
export function address(settings) {
  const field = textField("This app’s address", "With none, messages have no link.", { placeholder: "https://faces.example" });
  const form = new Form({ base_url: field }, async () => {
    form.load(await api("PATCH", "settings", form.changes()));
    form.say("Saved.");
  });
  form.load(settings);
  return formSection("Links", "Where phones and other systems reach facelive.", form, (key) => settings.fixed.includes(key));
}
