/** The Accounts page: users, tokens, their sessions, and the log. */
import { logOut, newPassword } from "./account.js";
import { api, path } from "./api.js";
import { ask, askAndSave, confirmLoss } from "./dialogs.js";
import { button, el, empty, fill, toast } from "./dom.js";
import { when } from "./format.js";
import { logSection } from "./log.js";
import { refresh } from "./refresh.js";

/**
 * @typedef {{id: string, name: string, role: string, cameras: string[] | null, created: string}} Account
 * @typedef {{id: string, account: string, browser: string, address: string, used: string, current: boolean}} Session
 * @typedef {{id: string, name: string}} Camera
 */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} _signal
 */
export async function accounts(page, _signal) {
  /** @type {[Account[], Account[], Session[], Camera[], HTMLElement]} */
  const [users, tokens, sessions, cameras, log] = await Promise.all([
    api("GET", "users"),
    api("GET", "tokens"),
    api("GET", "sessions"),
    api("GET", "cameras"),
    logSection(),
  ]);
  /**
   * @param {Account} a
   * @param {import("./dom.js").Child[]} actions
   */
  const card = (a, ...actions) => {
    const own = sessions.filter((s) => s.account === a.id);
    const you = own.some((s) => s.current) && el("span", "badge good", "you");
    const words = el("div", "grow", el("div", "row", el("strong", {}, a.name), you), el("p", "quiet", rightsOf(a, cameras)));
    return el("li", "card padded stack", el("div", "row", words, el("div", "row", ...actions)), ...own.map((s) => session(s, a)));
  };
  const administrators = users.filter((u) => u.role === "administrator");
  /** @param {Account} u */
  const user = (u) => {
    const last = administrators.length === 1 && administrators[0] === u;
    return card(
      u,
      !last && button("Change access", () => changeRights(u, cameras), "small"),
      button("Set password", () => setPassword(u), "small"),
      !last && button("Remove", () => removeUser(u), "small danger"),
    );
  };
  /** @param {Account} t */
  const token = (t) =>
    card(
      t,
      button("Revoke", () => revoke(t), "small danger"),
    );
  const add = button(users.length ? "Add a user" : "Add yourself", () => addUser(users.length === 0, cameras), "primary");
  const make = button("Make a token", () => addToken(cameras));
  page.classList.add("accounts");
  fill(
    page,
    el("h1", {}, "Accounts"),
    el("div", "row", el("h2", "grow", "Users"), users.length > 0 && add),
    users.length
      ? el("ul", "stack", ...users.map(user))
      : empty(
          "No users yet",
          "Add yourself as the administrator. Then you can add viewers, who see only the cameras you give them.",
          add,
        ),
    el("div", "row", el("h2", "grow", "Tokens"), make),
    tokens.length
      ? el("ul", "stack", ...tokens.map(token))
      : el("p", "quiet", "None. A token lets a script, go2rtc or a wall display in, and can be revoked by itself."),
    log,
  );
}

/**
 * @param {Account} a
 * @param {Camera[]} cameras
 */
function rightsOf(a, cameras) {
  if (a.role === "administrator") return "Administrator";
  const names = a.cameras?.map((id) => cameras.find((c) => c.id === id)?.name ?? "a camera that is not running");
  return `Viewer of ${names ? names.join(", ") || "no camera" : "all cameras"}`;
}

/**
 * @param {Session} s
 * @param {Account} owner
 */
function session(s, owner) {
  const end = async () => {
    const loss = s.current ? "That is this browser, so you are logged out." : `${owner.name} is logged out there at once.`;
    if (!(await confirmLoss("End this session?", loss, "End"))) return;
    await (s.current ? logOut() : api("DELETE", path`sessions/${s.id}`).finally(refresh));
  };
  const facts = [s.current ? "This browser" : browserOf(s.browser), s.address, `used ${when(s.used)}`];
  return el("div", "row session", el("p", "quiet grow", facts.join(" · ")), button("End", end, "small"));
}

/**
 * Browsers claim to be one another, so the order matters.
 * @param {string} agent
 */
function browserOf(agent) {
  /** @param {Record<string, string>} names by their marks */
  const first = (names) => Object.entries(names).find(([mark]) => agent.includes(mark))?.[1];
  const browser = first({ Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" }) ?? (agent || "A program");
  const system = first({ Android: "Android", iPhone: "iPhone", iPad: "iPad", Windows: "Windows", Mac: "Mac", Linux: "Linux" });
  return system ? `${browser} on ${system}` : browser;
}

/**
 * The fields for a role, and for a viewer's cameras.
 * @param {Camera[]} running
 * @param {Pick<Account, "role" | "cameras">} now
 */
function rightsFields(running, now = { role: "viewer", cameras: null }) {
  const role = el(
    "select",
    { name: "role" },
    el("option", { value: "viewer" }, "Viewer (only looks)"),
    el("option", { value: "administrator" }, "Administrator"),
  );
  role.value = now.role;
  const stopped = (now.cameras ?? []).filter((id) => !running.some((c) => c.id === id));
  const cameras = [...running, ...stopped.map((id) => ({ id, name: "A camera that is not running" }))];
  const all = el("input", { type: "checkbox", name: "all", checked: !now.cameras });
  const boxes = cameras.map((c) => el("input", { type: "checkbox", value: c.id, checked: now.cameras?.includes(c.id) ?? false }));
  const some = el("div", "stack", ...boxes.map((box, i) => el("label", "tick", box, cameras[i].name)));
  if (!cameras.length) some.append(el("p", "quiet", "There is no camera yet. You can give them one later."));
  const choice = el("div", "stack", el("label", "tick", all, "All cameras, also those added later"), some);
  const update = () => {
    choice.hidden = role.value !== "viewer";
    some.hidden = all.checked;
  };
  role.onchange = update;
  all.onchange = update;
  update();
  const chosen = () => (choice.hidden || all.checked ? null : boxes.filter((box) => box.checked).map((box) => box.value));
  return { fields: [el("label", {}, "Role", role), choice], value: () => ({ role: role.value, cameras: chosen() }) };
}

const nameInput = () => el("input", { name: "name", required: true, maxLength: 200, autocomplete: "off", autofocus: true });

/**
 * @param {boolean} first
 * @param {Camera[]} cameras
 */
async function addUser(first, cameras) {
  const [name, password] = [nameInput(), newPassword()];
  const rights = rightsFields(cameras, first ? { role: "administrator", cameras: null } : undefined);
  const note = el(
    "p",
    "quiet",
    "From then on, every other browser needs a login and every script a token, also on this machine.",
  );
  const fields = [el("label", {}, "Name", name), ...password.fields, ...(first ? [note] : rights.fields)];
  const save = () => api("POST", "users", { name: name.value, password: password.value(), ...rights.value() });
  if (!(await askAndSave(first ? "Add yourself" : "Add a user", fields, "Add", save))) return;
  if (first)
    location.reload(); // its streams were opened with no login
  else await refresh();
}

/**
 * @param {Account} user
 * @param {Camera[]} cameras
 */
async function changeRights(user, cameras) {
  const rights = rightsFields(cameras, user);
  const save = () => api("PATCH", path`users/${user.id}`, rights.value());
  if (await askAndSave(`Access for ${user.name}`, rights.fields, "Save", save)) await refresh();
}

/** @param {Account} user */
async function setPassword(user) {
  const password = newPassword();
  const fields = [...password.fields, el("p", "quiet", `${user.name} is logged out of every other browser.`)];
  const save = () => api("PATCH", path`users/${user.id}`, { password: password.value() });
  if (!(await askAndSave(`Password for ${user.name}`, fields, "Set", save))) return;
  toast(`${user.name} has a new password.`);
  await refresh();
}

/** @param {Account} user */
async function removeUser(user) {
  const loss = "They are logged out at once. Tokens that they made stay, and so do their lines in the log.";
  if (await confirmLoss(`Remove ${user.name}?`, loss, "Remove")) await api("DELETE", path`users/${user.id}`).finally(refresh);
}

/** @param {Camera[]} cameras */
async function addToken(cameras) {
  const [name, rights] = [nameInput(), rightsFields(cameras)];
  const save = () => api("POST", "tokens", { name: name.value, ...rights.value() });
  const made = await askAndSave("Make a token", [el("label", {}, "What it is for", name), ...rights.fields], "Make", save);
  if (!made) return;
  const secret = el("input", { className: "secret", readOnly: true, value: made.token, ariaLabel: "The token" });
  secret.onfocus = () => secret.select();
  const copy = async () => {
    await navigator.clipboard.writeText(made.token);
    copier.textContent = "Copied";
  };
  const copier = button("Copy", copy);
  const advice = el(
    "p",
    {},
    "Copy it now, since it is never shown again. Send it as a bearer token, or as the password of any user name.",
  );
  const shown = ask(`Token for ${made.name}`, [advice, secret, navigator.clipboard && el("div", "row", copier)], "Done");
  secret.form?.querySelector(".actions [type=button]")?.remove(); // it is made, so there is nothing to cancel
  await shown;
  await refresh();
}

/** @param {Account} token */
async function revoke(token) {
  if (await confirmLoss(`Revoke ${token.name}?`, "Whatever uses it is shut out at once, and for good.", "Revoke"))
    await api("DELETE", path`tokens/${token.id}`).finally(refresh);
}
