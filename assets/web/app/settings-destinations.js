/** Where alerts go. */
import { api } from "./api.js";
import { button, el, sentence } from "./dom.js";
import { Form } from "./form.js";
import { choiceField, listField, passwordField, textField } from "./form-fields.js";
import { count, when } from "./format.js";

/** @type {Record<string, {title: string, server: string, keys: string[], advice: string}>} */
const services = {
  ntfy: {
    title: "ntfy",
    server: "https://ntfy.sh",
    keys: ["topic", "token", "username", "password"],
    advice: "Anybody who knows an open topic sees its faces, so choose a long, random one. A token or a user is optional.",
  },
  telegram: {
    title: "Telegram",
    server: "https://api.telegram.org",
    keys: ["token", "chat"],
    advice: "Get a bot’s token from @BotFather, and write to the bot once so that it may answer.",
  },
  pushover: {
    title: "Pushover",
    server: "https://api.pushover.net",
    keys: ["token", "user_key"],
    advice: "The token is that of an application that you register with Pushover.",
  },
  email: {
    title: "E-mail",
    server: "smtp.example.com:587",
    keys: ["security", "username", "password", "from", "to"],
    advice: "Many providers want an app password here, and not your own.",
  },
};

const newFields = () => ({
  name: textField("Name", "", { required: true, maxLength: 64, placeholder: "My phone" }),
  service: choiceField(
    "Service",
    Object.entries(services).map(([key, { title }]) => [key, title]),
  ),
  server: textField("Server"),
  security: choiceField("Encryption", [
    ["", "By the port"],
    ["starttls", "STARTTLS"],
    ["tls", "TLS"],
    ["none", "None"],
  ]),
  topic: textField("Topic"),
  token: passwordField("Token", "token"),
  chat: textField("Chat", "Its number, or a channel’s @name."),
  user_key: passwordField("User key", "user_key"),
  username: textField("User"),
  password: passwordField(),
  from: textField("From", "Empty means the user."),
  to: listField("To", "With commas between addresses."),
});

/** @type {import("./settings-alerts.js").Kind} */
export const destinationKind = {
  key: "destinations",
  noun: "destination",

  describe({ service, server, topic, chat, to, waiting, last_failure: last }) {
    const facts = [services[service].title, server, topic, chat, to?.join(", "), waiting && `${count(waiting, "alert")} waiting`];
    const failure =
      last && `Last failure, ${when(last.time)}: ${sentence(last.reason)}${last.mended ? " It has worked since." : ""}`;
    return [el("p", "quiet", facts.filter(Boolean).join(" · ")), last && el("p", last.mended ? "quiet" : "problem", failure)];
  },

  loss({ name }, { rules }) {
    const stranded = rules.filter(({ to }) => to?.length === 1 && to[0] === name).map((rule) => rule.name);
    return `Nothing more is sent there, and its secrets are forgotten.${stranded.length ? ` These rules will send nothing: ${stranded.join(", ")}.` : ""}`;
  },

  test: ({ id }) => api("POST", `alerts/destinations/${id}/test`, {}).then(() => "The test was sent."),

  form(item, _, save) {
    const fields = newFields();
    const values = () => (item ? form.changes() : form.values());
    /** @type {Form} */
    const form = new Form(fields, () => save(values()));
    const advice = el("p", "quiet");
    const adapt = () => {
      const service = services[String(fields.service.get())];
      for (const [key, { element }] of Object.entries(fields))
        element.hidden = !["name", "service", "server", ...service.keys].includes(key);
      fields.server.input.placeholder = service.server;
      advice.textContent = service.advice;
    };
    fields.service.input.onchange = adapt;
    fields.service.input.disabled = Boolean(item);
    fields.service.element.append(advice);
    const test = async () => {
      form.say("Sending…");
      await api("POST", item ? `alerts/destinations/${item.id}/test` : "alerts/test", values());
      form.say(`The test was sent.${form.isDirty() ? " These settings are not saved yet." : ""}`);
    };
    form.addActions(button("Send a test", () => form.attempt(test)));
    form.load(item ?? {});
    adapt();
    return form;
  },
};
