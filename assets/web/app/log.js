/** The log of who enrolled, merged, exported or erased. It holds only ids, so the names are looked up here. */
import { api, path } from "./api.js";
import { button, el, fill } from "./dom.js";
import { count, when } from "./format.js";

/** @typedef {{id: number, time: string, account: string, account_name?: string, via: string, action: string, subjects: string[]}} Entry */

const pageSize = 30;

export async function logSection() {
  /** @type {import("./api.js").Person[]} */
  const people = await api("GET", "people");
  const names = new Map(people.map((p) => [p.id, p.name]));
  const [list, foot] = [el("ul", "card log"), el("div", "row")];
  const load = async (before = 0) => {
    /** @type {Entry[]} */
    const entries = await api("GET", path`log?limit=${pageSize}&before=${before}`);
    list.append(...entries.map((e) => line(e, names)));
    fill(foot, entries.length === pageSize && button("Show older", () => load(entries[pageSize - 1].id)));
  };
  await load();
  const about = "Who enrolled, merged, exported or erased, for a year. Of somebody who was erased, only the id is left.";
  return el(
    "section",
    "stack",
    el("h2", {}, "Log"),
    el("p", "quiet", list.children.length ? about : `${about} Nothing yet.`),
    list,
    foot,
  );
}

/**
 * @param {Entry} e
 * @param {Map<string, string>} names
 */
function line(e, names) {
  const who = e.account_name ?? (e.account === "token" ? "The server’s token" : e.via[0].toUpperCase() + e.via.slice(1));
  const what = el("p", { className: "grow", title: e.subjects.join(" ") }, el("strong", {}, who), ` ${deed(e, names)}`);
  return el("li", "row", what, el("span", "quiet", when(e.time)));
}

/**
 * @param {Entry} e
 * @param {Map<string, string>} names
 */
function deed({ action, subjects }, names) {
  const [a, b] = subjects.map((id) => names.get(id) ?? `person ${id.slice(0, 8)}`);
  /** @type {Record<string, string>} */
  const words = {
    enrol: `enrolled ${a}`,
    move_photo: `moved a photo to ${a}`,
    merge: `merged ${a} into ${b}`,
    merge_strangers: `merged stranger ${subjects[0]} into ${subjects[1]}`,
    undo: `undid decision ${subjects[0]}`,
    export: `exported ${subjects.length === 1 ? a : count(subjects.length, "person", "people")}`,
    export_appearances: a ? `exported the appearances of ${a}` : "exported appearances",
    export_redaction: "exported a video or photo with faces hidden",
    export_attendance: "exported the attendance",
    approve_attendance: `approved the attendance of ${subjects.join(" to ")}`,
    reopen_attendance: `reopened the attendance of ${subjects.join(" to ")}`,
    backup: "made a backup",
    erase: `erased ${a}`,
    withdraw: `withdrew the consent of ${a}`,
    deactivate: `deactivated ${a}`,
    erase_photos: `erased ${count(subjects.length - 1, "photo")} of ${a}`,
    erase_stranger: `erased stranger ${subjects[0]}`,
    erase_sighting: "erased a sighting",
    erase_videos: "erased the index of some videos",
    reject: "rejected an application",
  };
  return words[action] ?? action;
}
