/** The kiosk's screen. It is only a view: the server decides what it shows, so a restart of either loses no record. */
import { fill, pause } from "../dom.js";
import { showCamera } from "./camera.js";
import { allowSound } from "./chime.js";
import { call, reasonOf } from "./desk.js";
import { drawFrame, setClock } from "./frame.js";
import { confirmed } from "./greeting.js";
import { views } from "./views.js";
import { language, loadSetup, setup, speak } from "./words.js";

/** @typedef {import("./desk.js").Screen} Screen */

const panel = /** @type {HTMLElement} */ (document.querySelector("main"));
const forever = new AbortController().signal;
const forms = ["pin", "erase", "consent", "details"];

/** @type {Screen} */
let current = { state: "away", say: "no_server" };
/** @type {import("./desk.js").View | undefined} */
let view;
let [viewKey, viewSince, touched, doubted] = ["", 0, 0, 0];

/** @param {Screen} screen */
const greetingOf = (screen) => screen.greeting ?? screen.offer;

/** @param {Screen} screen */
function draw(screen) {
  current = screen;
  const isForm = forms.includes(screen.state);
  // A change of settings must not clear what is being typed, though a consent must be to the text as it stands.
  const content = isForm
    ? [screen.state, screen.state === "consent" && setup.consent]
    : [greetingOf(screen)?.id ?? setup.version];
  const key = JSON.stringify([views[screen.state].name, language.tag, ...content]);
  Object.assign(document.body.dataset, { state: screen.state, kind: "", near: screen.near ?? false });
  document.body.classList.toggle("form", isForm);
  if (key !== viewKey) {
    [view, viewKey, viewSince] = [views[screen.state](), key, Date.now()];
    fill(panel, view.element);
    view.focus?.focus();
  }
  view?.update?.(screen);
}

/**
 * Draws a screen, but lets a greeting be read first if a fault would take it away.
 * @param {Screen} screen
 */
async function show(screen) {
  const greeting = greetingOf(current);
  if (greeting && ["waiting", "away"].includes(screen.state)) {
    await pause(viewSince + 1200 - Date.now(), forever);
    if (confirmed.id !== greeting.id && !document.hidden) doubted = Date.now();
  }
  if (screen.state !== "waiting" && screen.state !== "away") doubted = 0;
  // They saw their name with no tick, and must not walk off content.
  const inDoubt = Date.now() - doubted < 4000 && !["failed", "unpaired"].includes(screen.say);
  draw(inDoubt ? { ...screen, say: "unsure" } : screen);
}

/** @param {string} tag */
function switchTo(tag) {
  speak(tag);
  drawFrame(switchTo);
  draw(current);
}

async function attend() {
  for (let version = ""; ; ) {
    try {
      const screen = await call("GET", `screen?after=${version}`); // it answers at a change, or after a second
      if (screen.setup !== setup.version) {
        await loadSetup();
        drawFrame(switchTo);
      }
      version = screen.version;
      setClock(screen.now);
      showCamera(setup.own_camera ? "own" : "server", screen.blind);
      await show(screen);
      if (screen.state === "waiting" && language !== setup.languages[0] && Date.now() - touched > 30_000) switchTo("");
    } catch (error) {
      const say = reasonOf(error);
      const shutOut = say === "unpaired" || say === "no_kiosk";
      version = "";
      showCamera(setup.version && setup.own_camera && !shutOut ? "own" : "", true);
      // A hiccup of the network does not cost somebody what they have typed.
      if (shutOut || !forms.includes(current.state) || Date.now() - touched > 10_000) await show({ state: "away", say });
      await pause(shutOut ? 3000 : 500, forever);
    }
  }
}

for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, () => {
    touched = Date.now();
  });
}
// The second of two quick taps would land on whatever has just taken the button's place.
panel.addEventListener(
  "click",
  (event) => {
    if (event.detail === 0 || Date.now() - viewSince > 350) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
addEventListener("click", allowSound);

// A browser lets go of the lock whenever the page is hidden, and grants the full screen only on a touch.
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake, { once: true });
document.getElementById("stage")?.addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
stayAwake();
attend();
