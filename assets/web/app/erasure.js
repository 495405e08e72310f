/** Erases a person, or only their face, after showing what that takes. */
import { api, path } from "./api.js";
import { ask } from "./dialogs.js";
import { avatar, button, el, fill, lastingToast, messageOf, sentence } from "./dom.js";
import { count, placeOf, timeOf } from "./format.js";
import { refresh } from "./refresh.js";

/**
 * @typedef {{photos: number, sightings: number, tracks: number, unnamed: number, decisions: number, records: number, clips: number,
 *   doubtful: import("./api.js").Appearance[], warnings: string[]}} Erasure
 * @typedef {"everything" | "consent" | "membership"} Scope
 */

/**
 * @param {Scope} scope
 * @param {string} name
 */
const wording = (scope, name) =>
  ({
    everything: {
      title: `Erase ${name}?`,
      effect: "Their name and their face are erased.",
      action: "Erase",
      done: `${name} is erased.`,
    },
    consent: {
      title: `Withdraw the consent of ${name}?`,
      effect: "Their face is erased. Their PIN and attendance stay.",
      action: "Withdraw and erase",
      done: `The consent of ${name} is withdrawn.`,
    },
    membership: {
      title: `Deactivate ${name}?`,
      effect: "Their face is erased and their PIN stops working. Their attendance stays.",
      action: "Deactivate and erase",
      done: `${name} is deactivated.`,
    },
  })[scope];

/**
 * @param {string} person their id
 * @param {string} name
 * @param {Scope} scope
 */
export async function erasePerson(person, name, scope) {
  const words = wording(scope, name);
  const route = path`people/${person}/erasure`;
  const plan = el("div", { className: "stack", role: "status" });
  const answer = ask(words.title, [el("p", {}, `${words.effect} This cannot be undone.`), plan], words.action, "danger");
  showPlan(plan, () => api("POST", route, { scope, dry_run: true }));
  if (!(await answer)) return;

  const also = [...plan.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  const busy = lastingToast("Erasing…");
  try {
    report(words.done, await api("POST", route, { scope, also }));
  } finally {
    busy.remove();
    await refresh();
  }
}

/**
 * Fills in an open dialog, whose main button cannot be pressed until the plan shows.
 * @param {HTMLElement} plan
 * @param {() => Promise<Erasure>} look
 */
async function showPlan(plan, look) {
  const action = plan.closest("form")?.querySelector("button[value]");
  action?.toggleAttribute("disabled", true);
  fill(plan, el("p", "quiet", "Looking for their face in everything that is stored…"), el("progress"));
  try {
    const e = await look();
    const lines = counts(e).map((text) => el("li", {}, text));
    fill(
      plan,
      el("strong", {}, lines.length ? "What goes" : "No photo or sighting of them is stored."),
      el("ul", "bullets", ...lines),
      e.unnamed > 0 && el("p", "quiet", `That includes ${count(e.unnamed, "face")} of theirs with no name.`),
      e.clips > 0 && el("p", {}, `${count(e.clips, "clip")} will go too, with any of other people that they may be in.`),
      ...e.warnings.map((warning) => el("p", "warn", sentence(warning))),
      e.doubtful.length > 0 && el("strong", {}, `${count(e.doubtful.length, "more face")} may be them`),
      e.doubtful.length > 0 && el("p", "quiet", "Those that you tick are erased too. The rest stay, among the strangers."),
      el("ul", "doubtful", ...e.doubtful.map(choice)),
    );
    action?.toggleAttribute("disabled", false);
  } catch (error) {
    const again = button("Look again", () => showPlan(plan, look), "small");
    fill(plan, el("div", "row", el("p", "warn grow", sentence(messageOf(error))), again));
  }
}

/** @param {import("./api.js").Appearance} a */
function choice(a) {
  const box = el("input", { type: "checkbox", value: a.id });
  const where = el("span", { title: a.source }, placeOf(a), el("br"), timeOf(a));
  return el("li", {}, el("label", {}, avatar(`api/tracks/${a.id}/crop.jpg`, null, "large"), box, where));
}

/**
 * What an erasure takes, leaving out what there is none of.
 * @param {Erasure} e
 */
function counts(e) {
  return [
    e.photos && count(e.photos, "photo"),
    e.sightings && `${count(e.sightings, "sighting")} on cameras`,
    e.tracks && `${count(e.tracks, "appearance")} in files`,
    e.decisions && count(e.decisions, "correction"),
    e.records && count(e.records, "attendance record"),
  ].flatMap((text) => text || []);
}

/**
 * @param {string} done
 * @param {Erasure} e
 */
function report(done, e) {
  const gone = counts(e).join(", ");
  const left = e.doubtful.length > 0 && `${count(e.doubtful.length, "doubtful face is", "doubtful faces are")} left.`;
  lastingToast([done, gone && `Removed: ${gone}.`, left, ...e.warnings.map(sentence)].filter(Boolean).join(" "));
}
