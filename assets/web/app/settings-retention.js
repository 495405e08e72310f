/** How long sightings are kept. */
import { api } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { Form } from "./form.js";
import { numberField, textField } from "./form-fields.js";
import { count } from "./format.js";
import { formSection } from "./settings-section.js";

/**
 * @param {string} what
 * @param {number} days
 */
const loss = (what, days) =>
  days ? `${what} older than ${count(days, "day")} are removed at once.` : `${what} are removed at once, and no more are stored.`;

/** @param {number} n */
const gigabytes = (n) => `${n.toLocaleString([], { maximumSignificantDigits: 3 })} GB`;

/** @param {import("./settings-section.js").Settings} settings */
export function retention(settings) {
  const used = `Clips take ${gigabytes(settings.clip_bytes / 1e9)} now. The oldest go first.`;
  const room = textField("Gigabytes for clips", used, { type: "number", min: "0", step: "any", required: true });
  const fields = {
    days: numberField("Days to keep sightings"),
    stranger_days: numberField("Days to keep those of strangers"),
    clip_gigabytes: { ...room, get: () => Number(room.get()) },
  };
  const form = new Form(fields, async () => {
    const keep = form.changes();
    const { keep: now, clip_bytes } = await api("GET", "settings"); // somebody may have raised it since this page was drawn
    const losses = [
      keep.days < now.days && loss("Sightings", keep.days),
      keep.stranger_days < now.stranger_days && loss("Sightings of strangers", keep.stranger_days),
      keep.clip_gigabytes > 0 &&
        keep.clip_gigabytes < now.clip_gigabytes &&
        `Clips take ${gigabytes(clip_bytes / 1e9)}, and the oldest are removed whenever they pass ${gigabytes(keep.clip_gigabytes)}.`,
    ].filter(Boolean);
    if (losses.length && !(await confirmLoss("Keep less?", `${losses.join(" ")} This cannot be undone.`, "Save and remove")))
      return;
    form.load((await api("PATCH", "settings", { keep })).keep);
    form.say("Saved.");
  });
  form.load(settings.keep);
  const purpose = "A sighting is a face that a camera saw, with its picture. 0 days stores none.";
  return formSection("Retention", purpose, form, (key) => settings.fixed.includes(`keep.${key}`));
}
