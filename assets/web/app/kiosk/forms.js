/** What people type at the screen: their PIN, and a self-enrolment. */
import { el, fill, pause } from "../dom.js";
import { call, explain, loadSetup, say, setup } from "./desk.js";

/** A form that nobody touches for this long is cleared for the next person. */
const patience = 45_000;

/**
 * Shows a form until `submit` succeeds, and resolves to whether it did.
 * @param {HTMLElement} panel
 * @param {import("../dom.js").Child[]} content
 * @param {string} action
 * @param {(pressed: string) => Promise<unknown>} submit gets the pressed button's value
 * @param {import("../dom.js").Child} [extra]
 * @returns {Promise<boolean>}
 */
function form(panel, content, action, submit, extra) {
  return new Promise((resolve) => {
    let timer = 0;
    const end = (/** @type {boolean} */ done) => {
      clearTimeout(timer);
      resolve(done);
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(end, patience, false);
    };
    const fault = el("p", { className: "fault", role: "alert" });
    const cancel = el("button", { type: "button", onclick: () => end(false) }, say("cancel"));
    const buttons = el("div", "row", cancel, el("button", "primary", action));
    const element = el("form", { autocomplete: "off", oninput: wait }, ...content, fault, buttons, extra);
    element.onsubmit = async (event) => {
      event.preventDefault();
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      wait();
      await submit(/** @type {HTMLButtonElement} */ (event.submitter)?.value).then(
        () => end(true),
        (error) => fill(fault, explain(error)),
      );
      element.ariaBusy = null;
    };
    fill(panel, element);
    element.querySelector("input")?.focus();
    wait();
  });
}

/** @param {string} key */
function field(key, secret = false) {
  // Not a password field, or the tablet would offer to remember it for the next person.
  const digits = secret && { className: "secret", inputMode: "numeric", maxLength: 12 };
  const input = el("input", { name: key, required: true, spellcheck: false, autocapitalize: "off", maxLength: 200, ...digits });
  return { input, label: el("label", {}, say(key), input) };
}

/**
 * @param {HTMLElement} panel
 * @param {string} text
 */
function tell(panel, text, milliseconds = 3500) {
  fill(panel, el("h1", {}, text));
  return pause(milliseconds, new AbortController().signal);
}

/** @param {HTMLElement} panel */
export async function usePIN(panel) {
  const [id, pin] = [field("id"), field("pin", true)];
  const send = (withdraw = false) =>
    call("POST", "pin", { id: id.input.value, pin: pin.input.value, withdraw }).catch((error) => {
      pin.input.value = "";
      throw error;
    });
  let withdrawing = false;
  const submit = async (/** @type {string} */ pressed) => {
    withdrawing = pressed === "withdraw";
    if (!withdrawing) await send();
  };
  const withdraw = el("button", { className: "link", value: "withdraw", formNoValidate: true }, say("withdraw"));
  if (!(await form(panel, [id.label, pin.label], say("ok"), submit, withdraw)) || !withdrawing) return;
  // The fields stay, so that a wrong PIN can be typed again.
  if (await form(panel, [el("h1", {}, say("withdraw_sure")), id.label, pin.label], say("withdraw"), () => send(true)))
    await tell(panel, say("withdrawn"));
}

/** @param {HTMLElement} panel */
export async function enrol(panel) {
  await loadSetup(); // the text may have been edited
  const { consent } = setup;
  if (!(await form(panel, [el("p", "consent", consent)], say("agree"), async () => {}))) return;
  const [name, id, pin] = [field("name"), field("id"), field("choose_pin", true)];
  const begin = () => call("POST", "enrolment", { name: name.input.value, id: id.input.value, pin: pin.input.value, consent });
  if (!(await form(panel, [name.label, id.label, pin.label], say("ok"), begin))) return;

  const stop = new AbortController();
  const [prompt, hint] = [el("h1"), el("p", "fault")];
  fill(panel, prompt, hint, el("div", "row", el("button", { onclick: () => stop.abort() }, say("cancel"))));
  for (let looks = { taken: 0, wanted: 1 }, shown = -1; looks.taken < looks.wanted; ) {
    fill(prompt, say(`look_${looks.taken + 1}`));
    await pause(shown === looks.taken ? 250 : 1500, stop.signal); // time to do as it says
    if (stop.signal.aborted) return call("DELETE", "enrolment");
    shown = looks.taken;
    looks = await call("POST", "enrolment/looks");
    const guide = shown === looks.taken ? (await call("GET", "screen")).say : "";
    fill(hint, ["closer", "dark", "face"].includes(guide) && say(guide));
  }
  await tell(panel, say("applied"));
}
