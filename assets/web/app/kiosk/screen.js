/** The kiosk's screen. The server decides what it shows, so a restart of either loses nothing. */
import { el, fill, pause } from "../dom.js";
import { showCamera } from "./camera.js";
import { call, explain, loadSetup, say, setup } from "./desk.js";
import { enrol, usePIN } from "./forms.js";

const panel = /** @type {HTMLElement} */ (document.querySelector("main"));
const forever = new AbortController().signal;
let shown = "";
let occupied = false;

/** @param {(panel: HTMLElement) => Promise<unknown>} task */
async function occupy(task) {
  occupied = true;
  panel.className = "";
  await task(panel).catch((error) => {
    fill(panel, el("h1", {}, explain(error)));
    return pause(3000, forever);
  });
  [occupied, shown] = [false, ""];
}

/** @param {import("./desk.js").Greeting} greeting */
function greet({ record, name, kind, time }) {
  /** @param {string} chosen */
  const choose = (chosen) =>
    call("POST", "choice", { record, kind: chosen }).then(
      () => (chosen === "void" ? occupy(usePIN) : undefined),
      (error) => occupy(() => Promise.reject(error)),
    );
  // The server's wall clock, whichever zone the tablet is set to.
  const clock = new Date(`${time.slice(0, 19)}Z`).toLocaleTimeString(say("language"), { timeStyle: "short", timeZone: "UTC" });
  const ways = ["in", "out"].map((way) => el("button", { ariaPressed: String(way === kind), onclick: () => choose(way) }, say(way)));
  panel.className = kind;
  fill(
    panel,
    el("h1", {}, say(kind === "in" ? "hello" : "goodbye", { name })),
    el("p", {}, say(`checked_${kind}`, { time: clock })),
    el("div", "row", ...ways, el("button", { onclick: () => choose("void") }, say("not_me"))),
  );
}

// These stay in place while the words change, so that no press is lost.
const heading = el("h1");
const actions = el("div", "row");

/** @param {string} text */
function guide(text) {
  heading.textContent = text;
  panel.className = "";
  if (!heading.isConnected) fill(panel, heading, actions);
}

/** @param {import("./desk.js").Screen} screen */
function show(screen) {
  const key = JSON.stringify(screen.greeting ?? screen.say);
  if (occupied || key === shown) return;
  shown = key;
  if (screen.greeting) greet(screen.greeting);
  else guide(say(screen.say));
}

async function attend() {
  for (let camera = new AbortController(), ready = false, wasLost = false; ; await pause(ready ? 120 : 1000, forever)) {
    try {
      if (!ready) {
        await loadSetup();
        const apply = setup.self_enrol && el("button", { onclick: () => occupy(enrol) }, say("enrol"));
        fill(actions, el("button", { onclick: () => occupy(usePIN) }, say("use_pin")), apply);
      }
      const screen = await call("GET", "screen");
      // A stream from the server that has broken off gives no sign of it, and would go on showing the last visitor.
      const lost = !setup.own_camera && screen.say === "no_camera";
      if (!ready || lost !== wasLost) {
        camera.abort();
        camera = new AbortController();
        if (!lost) showCamera(camera.signal);
      }
      [ready, wasLost] = [true, lost];
      show(screen);
    } catch (error) {
      [ready, shown] = [false, ""];
      fill(actions);
      if (!occupied) guide(explain(error));
    }
  }
}

// A browser lets go of the lock whenever the page is hidden, and grants the full screen only on a touch.
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake, { once: true });
document.getElementById("picture")?.addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
stayAwake();
attend();
