/** What the sections of the Settings page share. */
import { button, el } from "./dom.js";

/**
 * @typedef {{id: string, url: string, secret?: string, events: string[] | null, people: string[] | null,
 *   cameras: string[] | null, cooldown_seconds: number, fixed: boolean}} Webhook
 * @typedef {{strictness: string, keep: {days: number, stranger_days: number, clip_gigabytes: number},
 *   clip_bytes: number, base_url: string, mqtt: Record<string, unknown>,
 *   webhooks: Webhook[], fixed: string[]}} Settings
 */

/**
 * @param {string} title
 * @param {string} purpose
 * @param {import("./dom.js").Child[]} content
 */
export const section = (title, purpose, ...content) =>
  el("section", { className: "card padded stack", ariaLabel: title }, el("h2", {}, title), el("p", "quiet", purpose), ...content);

/**
 * A section that is one form.
 * @param {string} title
 * @param {string} purpose
 * @param {import("./form.js").Form} form
 * @param {(key: string) => boolean} isFixed reports whether the settings file or a flag gives a field
 * @returns {import("./drafts.js").Draft}
 */
export function formSection(title, purpose, form, isFixed) {
  const fixed = Object.keys(form.fields).filter(isFixed);
  const all = fixed.length === Object.keys(form.fields).length;
  const note = () => el("p", "warn", "Given by the settings file or a flag: change it there.");
  for (const key of fixed) {
    const { element } = form.fields[key];
    for (const input of element.querySelectorAll("input, select")) input.toggleAttribute("disabled", true);
    if (!all) element.append(note());
  }
  form.submit.hidden = all;

  const discard = button("Discard changes", () => {
    form.revert();
    showDiscard();
  });
  const showDiscard = () => discard.toggleAttribute("hidden", !form.isDirty());
  for (const kind of ["input", "load"]) form.element.addEventListener(kind, showDiscard);
  showDiscard();
  form.addActions(discard);
  return { element: section(title, purpose, all && note(), form.show()), isDirty: form.isDirty };
}
