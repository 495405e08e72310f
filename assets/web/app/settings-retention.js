/** How long sightings are kept. */
import { api } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { Form } from "./form.js";
import { numberField } from "./form-fields.js";
import { count } from "./format.js";
import { formSection } from "./settings-section.js";

/**
 * @param {string} what
 * @param {number} days
 */
const loss = (what, days) =>
  days ? `${what} older than ${count(days, "day")} are removed at once.` : `${what} are removed at once, and no more are stored.`;

/** @param {import("./settings-section.js").Settings} settings */
export function retention(settings) {
  const fields = { days: numberField("Days to keep sightings"), stranger_days: numberField("Days to keep those of strangers") };
  const form = new Form(fields, async () => {
    const keep = form.changes();
    const now = (await api("GET", "settings")).keep; // somebody may have raised it since this page was drawn
    const losses = [
      keep.days < now.days && loss("Sightings", keep.days),
      keep.stranger_days < now.stranger_days && loss("Sightings of strangers", keep.stranger_days),
    ].filter(Boolean);
    if (
      losses.length &&
      !(await confirmLoss("Keep fewer days?", `${losses.join(" ")} This cannot be undone.`, "Save and remove"))
    )
      return;
    form.load((await api("PATCH", "settings", { keep })).keep);
    form.say("Saved.");
  });
  form.load(settings.keep);
  const purpose = "A sighting is a face that a camera saw, with its picture. 0 days stores none.";
  return formSection("Retention", purpose, form, (key) => settings.fixed.includes(`keep.${key}`));
}
