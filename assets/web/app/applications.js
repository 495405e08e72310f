/** Self-enrolments that wait for approval. */
import { api, path } from "./api.js";
import { askAndSave, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el, toast } from "./dom.js";
import { count, when } from "./format.js";
import { liveList, say } from "./live-list.js";

/** @typedef {{application: string, name: string, id: string, created: string, person: string | null, clash?: string}} Application */

/** @param {() => Promise<unknown>} redraw */
export function applications(redraw) {
  const list = liveList(
    (/** @type {Application} */ a) => a.application,
    (a) => application(a, redraw),
  );
  const [title, note] = ["Waiting for approval", el("p", { className: "quiet", role: "status" })];
  const element = el("section", { className: "card padded stack", ariaLabel: title }, el("h2", {}, title), note, list.element);
  /**
   * @param {Application[]} all
   * @param {import("./kiosk-page.js").KioskSettings} settings
   */
  const show = (all, { running, self_enrol }) => {
    list.show(all);
    element.hidden = !running && !all.length;
    const how = self_enrol
      ? "Whoever applies at the screen shows here."
      : "People can apply at the screen if you allow that below.";
    say(
      note,
      all.length ? `${count(all.length, "person", "people")}. Check that each face goes with its name.` : `Nobody. ${how}`,
    );
  };
  return { element, show };
}

/**
 * @param {Application} a
 * @param {() => Promise<unknown>} redraw
 */
function application(a, redraw) {
  const route = path`applications/${a.application}`;
  const approve = async () => {
    if (await insist((answers) => api("POST", `${route}/approve`, answers))) toast(`${a.name} is enrolled.`);
    await redraw();
  };
  const reject = async () => {
    if (await confirmLoss(`Reject ${a.name}?`, "Their pictures are erased.", "Reject")) await api("DELETE", route).then(redraw);
  };
  const edit = async () => {
    const [name, id] = [a.name, a.id].map((value) => el("input", { value, required: true, maxLength: 200, dir: "auto" }));
    const fields = [
      el("label", {}, "Name", Object.assign(name, { name: "name" })),
      el("label", {}, "Id", Object.assign(id, { name: "id" })),
      el("p", "quiet", "Their PIN stays. If you change their id, tell them."),
    ];
    await askAndSave(`Edit ${a.name}`, fields, "Save", () => api("PATCH", route, { name: name.value, id: id.value }));
    await redraw();
  };
  const buttons = [button("Reject", reject, "danger"), button("Approve", approve, "primary")];
  if (!a.person) buttons.unshift(button("Edit", edit));
  for (const b of buttons) b.ariaLabel = `${b.textContent} ${a.name}`;
  const words = el(
    "div",
    "grow",
    el("strong", {}, a.name),
    el("p", "quiet", `Id ${a.id}${a.person ? ", proved by their PIN" : ""} · agreed ${when(a.created)}`),
    a.clash && el("p", "warn", `${a.clash}. Edit the id, or reject one.`),
  );
  return el("li", "entry row", avatar(`api/${route}/portrait.jpg`, a.name, "large"), words, el("div", "row", ...buttons));
}
