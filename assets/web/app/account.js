/** Who is logged in: the header's button, and the role by which accounts.css hides controls. */
import { api, request } from "./api.js";
import { ask, askAndSave } from "./dialogs.js";
import { button, el, fill, toast } from "./dom.js";

/** @typedef {import("./api.js").Status & {logged_in?: boolean, all_cameras?: boolean}} Caller */

/** Tells the app's other tabs of a log-out, so that none goes on showing faces. */
const logouts = new BroadcastChannel(`facelive logout ${location.pathname}`);
logouts.onmessage = () => location.assign("login");

/** @param {Caller} caller */
export function showAccount(caller) {
  const { dataset } = document.body;
  if (dataset.role && dataset.role !== caller.role) return location.reload(); // the page was drawn for the other role
  dataset.role = caller.role;
  dataset.cameras = caller.all_cameras ? "all" : "some";
  const place = document.getElementById("account");
  if (place) fill(place, caller.logged_in && button(caller.user ?? "Token", () => menu(caller), "small"));
}

/** @param {Caller} caller */
async function menu({ user, role }) {
  const rights = role === "viewer" ? "a viewer, who can look and change nothing" : "an administrator";
  const content = [el("p", {}, `You are logged in as ${rights}.`)];
  if (user) content.push(el("div", "row", el("button", { value: "password" }, "Change password…")));
  const choice = await ask(user ?? "Logged in with a token", content, "Log out");
  if (choice === "password") await changePassword();
  if (choice === "yes") await logOut();
}

export async function logOut() {
  await request("logout", { method: "POST" });
  logouts.postMessage(null);
  location.assign("login");
}

async function changePassword() {
  const current = el("input", { type: "password", name: "current", required: true, autocomplete: "current-password" });
  const password = newPassword();
  const note = el("p", "quiet", "You are logged out everywhere else.");
  const fields = [el("label", {}, "Current password", current), ...password.fields, note];
  const save = () => api("PUT", "password", { current: current.value, password: password.value() }).then(() => true);
  if (await askAndSave("Change password", fields, "Change", save)) toast("Your password is changed.");
}

/** A password that is typed twice, since a slip would lock its user out. */
export function newPassword() {
  const [first, second] = ["password", "again"].map((name) =>
    el("input", { type: "password", name, required: true, minLength: 8, maxLength: 200, autocomplete: "new-password" }),
  );
  const compare = () => second.setCustomValidity(first.value === second.value ? "" : "The two passwords differ.");
  first.oninput = compare;
  second.oninput = compare;
  const fields = [el("label", {}, "New password, at least 8 characters", first), el("label", {}, "Once more", second)];
  return { fields, value: () => first.value };
}
