/** The Kiosk page. Each section has a file of its own and is drawn by itself, so that none disturbs what is typed in another. */
import { api } from "./api.js";
import { applications } from "./applications.js";
import { confirmLoss } from "./dialogs.js";
import { button, el, fill, pause } from "./dom.js";
import { showDraft } from "./drafts.js";
import { checkingIn, consent, screen } from "./kiosk-settings.js";
import { rosterImport } from "./roster.js";
import { tablets } from "./tablets.js";

/**
 * @typedef {{tag: string, name: string, machine_translated: boolean}} Language
 * @typedef {{enabled: boolean, running: boolean, camera: string, camera_strictness: string, site_name: string, logo: string,
 *   languages: string[], known_languages: Language[], own_words: boolean, sound: boolean, strictness: string, liveness: string,
 *   self_enrol: boolean, cooldown_seconds: number, timezone: string, server_timezone: string, can_pair: boolean,
 *   fixed: string[]}} KioskSettings
 */

/** Brings up to date what changes without the administrator. It outlasts a visit, as the page does when it has changes. */
let update = async () => {};

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export async function kiosk(page, signal) {
  await showDraft(page, "#/kiosk", "Your work on the Kiosk page is not finished.", () => build(signal), signal);
  keepUpdating(signal);
}

/** @param {AbortSignal} signal */
async function keepUpdating(signal) {
  for (await pause(2000, signal); !signal.aborted; await pause(2000, signal))
    if (!document.hidden) await update().catch(() => {}); // the banner says when the server is gone
}

/** @param {AbortSignal} signal */
async function build(signal) {
  let latest = 0;
  const draw = async () => {
    const turn = ++latest;
    const [settings, waiting, paired] = await Promise.all(["kiosk", "applications", "tablets"].map((route) => api("GET", route)));
    if (turn < latest) return settings; // a slow answer must not bring back what has just been removed
    state.show(settings);
    queue.show(waiting, settings);
    screens.show(paired, settings);
    return settings;
  };
  const [state, queue, screens] = [switchCard(draw), applications(draw), tablets(draw)];
  const [settings, agreed] = await Promise.all([draw(), api("GET", "consent")]);
  if (!signal.aborted) update = draw;
  const drafts = [rosterImport(), checkingIn(settings, draw), screen(settings), consent(agreed)];
  const sections = [state, queue, screens, ...drafts].map((part) => part.element);
  return {
    element: el("div", "stack narrow setup kiosk-page", el("h1", {}, "Kiosk"), ...sections),
    isDirty: () => drafts.some((part) => part.isDirty()),
  };
}

/** @param {() => Promise<unknown>} redraw */
function switchCard(redraw) {
  let running = false;
  const flip = async () => {
    const enabled = !running;
    const loss = "Nobody can check in or out until it is on again. Records, people and paired tablets are kept.";
    if (!enabled && !(await confirmLoss("Turn the kiosk off?", loss, "Turn off"))) return;
    await api("PATCH", "kiosk", { enabled });
    await redraw();
  };
  const [title, facts, why, toggle] = [el("h2"), el("p", "quiet"), el("p", "warn"), button("", flip)];
  const open = el("a", { className: "button", href: "kiosk/", target: "_blank" }, "Open the screen");
  const element = el(
    "section",
    { className: "card padded row", ariaLabel: "On or off" },
    el("div", "grow wide", title, facts, why),
    open,
    toggle,
  );
  let shown = "";
  /** @param {KioskSettings} s */
  const show = (s) => {
    const fixed = s.fixed.includes("enabled");
    const state = JSON.stringify([s.running, s.camera, fixed]);
    if (state === shown) return;
    [shown, running] = [state, s.running];
    title.textContent = `The kiosk is ${running ? "on" : "off"}`;
    const cameras = el("a", { href: "#/cameras" }, "Cameras");
    if (!running) fill(facts, "Turn it on, and people check in and out at a screen, by face or PIN.");
    else if (s.camera)
      fill(facts, `It uses the camera ${s.camera}, and is on for as long as that has the role kiosk under `, cameras, ".");
    else fill(facts, "Each screen uses its own camera. To use one of the server’s, give it the role kiosk under ", cameras, ".");
    why.textContent = fixed && !s.camera ? "Given by the command or its settings file: change it there." : "";
    Object.assign(toggle, { textContent: running ? "Turn off" : "Turn on", className: running ? "" : "primary" });
    toggle.hidden = fixed || Boolean(s.camera);
    open.hidden = !running;
    document.querySelector('nav a[href="#/attendance"]')?.toggleAttribute("hidden", !running);
  };
  return { element, show };
}
