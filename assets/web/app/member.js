/** The part of a person's page that a kiosk adds. */
import { api, path } from "./api.js";
import { askAndSave } from "./dialogs.js";
import { button, el } from "./dom.js";
import { erasePerson } from "./erasure.js";
import { refresh } from "./refresh.js";

/**
 * @typedef {{given: string, text: string, source: string, withdrawn: string | null}} Consent
 * @typedef {{name: string, id: string, group: string, active: boolean, has_pin: boolean, consents: Consent[]}} Member
 */

/** @type {Record<string, string>} */
const sources = { self: "given at the kiosk", roster: "recorded from a roster", administrator: "recorded by the administrator" };

/** @param {string} person */
export async function memberCard(person) {
  const route = path`members/${person}`;
  /** @type {Member} */
  const m = await api("GET", route);
  const edit = async () => {
    const [id, group] = [m.id, m.group].map((value) => el("input", { value, maxLength: 200 }));
    const pin = el("input", { name: "pin", pattern: "\\p{Nd}{4,12}", inputMode: "numeric", autocomplete: "off" });
    const fields = [el("label", {}, "Id", id), el("label", {}, "Group", group), el("label", {}, "New PIN, 4 to 12 digits", pin)];
    const save = () => api("PATCH", route, { id: id.value, group: group.value, pin: pin.value || undefined }).then(refresh);
    await askAndSave("Id and PIN", fields, "Save", save);
  };
  const withdraw = () => erasePerson(person, m.name, "consent");
  const toggle = () =>
    m.active ? erasePerson(person, m.name, "membership") : api("PATCH", route, { active: true }).then(refresh);
  const facts = [m.id ? `Id ${m.id}` : "No id", m.has_pin ? "has a PIN" : "no PIN", m.group].filter(Boolean).join(" · ");
  const actions = el(
    "div",
    "row",
    el("strong", "grow", facts),
    !m.active && el("span", "badge bad", "deactivated"),
    button("Id and PIN", edit, "small"),
    m.consents.some((c) => !c.withdrawn) && button("Withdraw consent", withdraw, "small danger"),
    button(m.active ? "Deactivate" : "Activate", toggle, m.active ? "small danger" : "small"),
  );
  return el("div", "card stack padded", actions, ...m.consents.map(consent));
}

/** @param {Consent} c */
function consent(c) {
  const date = (/** @type {string} */ time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const ended = c.withdrawn ? `, and withdrawn ${date(c.withdrawn)}` : "";
  return el("p", "quiet", `Consent ${sources[c.source]} ${date(c.given)}${ended}: “${c.text}”`);
}
