/** The MQTT broker. */
import { api } from "./api.js";
import { button } from "./dom.js";
import { Form } from "./form.js";
import { passwordField, picturesField, textField } from "./form-fields.js";
import { formSection } from "./settings-section.js";

/** @param {import("./settings-section.js").Settings} settings */
export function mqtt(settings) {
  const fields = {
    broker: textField("Broker", "Empty turns MQTT off.", { placeholder: "mqtt://192.0.2.5" }),
    username: textField("User"),
    password: passwordField(),
    topic: textField("Topic", "Each facelive on one broker needs its own."),
    discovery_prefix: textField("Home Assistant’s discovery prefix"),
    pictures: picturesField(),
  };
  fields.broker.element.classList.add("whole");
  const form = new Form(fields, async () => {
    form.load((await api("PATCH", "settings", { mqtt: form.changes() })).mqtt);
    form.say("Saved.");
  });
  const test = async () => {
    if (!fields.broker.get()) throw new Error("type the broker’s address first");
    form.say("Sending…");
    await api("POST", "settings/mqtt/test", form.changes());
    form.say(`The broker took a test message.${form.isDirty() ? " These settings are not saved yet." : ""}`);
  };
  form.addActions(button("Send a test", () => form.attempt(test)));
  form.load(settings.mqtt);
  return formSection("MQTT", "Tells Home Assistant, or any other listener, who comes and goes.", form, () =>
    settings.fixed.includes("mqtt"),
  );
}
