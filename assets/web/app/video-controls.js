/** A recording's buttons and keys. The browser's own would show its times, which are not ours. */
import { attempt, el, sentence } from "./dom.js";
import { clock } from "./format.js";

export const keysHelp =
  "Space plays. ← and → move 5 s, J and L 30 s, and the comma and full stop a frame. B shows boxes, M mutes, F fills the screen.";

/**
 * @param {import("./recording.js").Recording} recording
 * @param {number} length seconds
 * @param {HTMLElement} player holds the picture and these controls
 * @param {AbortSignal} signal
 */
export function controls(recording, length, player, signal) {
  const { video } = recording;
  const toggle = () => (recording.playing ? recording.pause() : recording.play());
  /** @param {string} label @param {() => unknown} action */
  const control = (label, action) => el("button", { type: "button", className: "small", onclick: () => attempt(action) }, label);
  const play = control("Play", toggle);
  const boxes = control("Boxes", () => (boxes.ariaPressed = String(!player.classList.toggle("bare"))));
  const sound = control("Sound", () => {
    video.muted = !video.muted;
    sound.ariaPressed = String(!video.muted);
  });
  const full = control("Full screen", () =>
    document.fullscreenElement ? document.exitFullscreen() : player.requestFullscreen(),
  );
  sound.classList.add("sound");
  boxes.ariaPressed = sound.ariaPressed = "true";
  full.hidden = !document.fullscreenEnabled;
  const slider = el("input", { type: "range", min: "0", max: String(length), step: "any", ariaLabel: "Time" });
  slider.oninput = () => recording.seek(slider.valueAsNumber);
  const time = el("span", "time");
  const note = el("p", { className: "note", role: "status" });

  const show = () => {
    const { playing, loading, converted, failure } = recording;
    const now = `${clock(recording.time)} / ${clock(length)}`;
    /** @type {[HTMLElement, string][]} */
    const texts = [
      [play, playing ? "Pause" : "Play"],
      [time, now],
      [note, failure ? sentence(failure) : loading && converted ? "Converting…" : ""],
    ];
    for (const [element, text] of texts) if (element.textContent !== text) element.textContent = text; // or a click could be lost
    [slider.valueAsNumber, slider.ariaValueText] = [recording.time, now];
  };
  recording.addEventListener("change", show);
  show();
  video.onclick = toggle;

  /** @param {number} seconds */
  const skip = (seconds) => () => recording.seek(recording.time + seconds);
  /** @type {Record<string, () => unknown>} */
  const keys = {
    " ": toggle,
    k: toggle,
    arrowleft: skip(-5),
    arrowright: skip(5),
    j: skip(-30),
    l: skip(30),
    ",": () => recording.step(-1),
    ".": () => recording.step(1),
    b: () => boxes.click(),
    m: () => sound.click(),
    f: () => full.click(),
  };
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const action = keys[event.key.toLowerCase()];
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
      return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", press, { signal });
  // After a click, Space is to play, and not to press the same button again.
  const letGo = (/** @type {MouseEvent} */ { target, detail }) =>
    detail > 0 && target instanceof HTMLButtonElement && target.blur();
  addEventListener("click", letGo, { signal });
  return { note, bar: el("div", "controls", slider, play, time, boxes, sound, full) };
}
