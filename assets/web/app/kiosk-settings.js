/** The forms of the Kiosk page. */
import { api } from "./api.js";
import { ask, confirmLoss } from "./dialogs.js";
import { button, el } from "./dom.js";
import { Form } from "./form.js";
import { checkbox, choiceField, numberField, proseField, strictnesses, switchField, textField } from "./form-fields.js";
import { pickFiles } from "./pick-files.js";
import { formSection } from "./settings-section.js";

/**
 * @typedef {import("./kiosk-page.js").KioskSettings} KioskSettings
 * @typedef {import("./form-fields.js").Field} Field
 */

/**
 * @param {KioskSettings} settings
 * @param {() => Promise<unknown>} redraw
 */
export function checkingIn(settings, redraw) {
  const turn = switchField(
    "Ask for a head turn (advised)",
    "Without it, 12 of 14 people’s printed photos checked in. With it, none did. It does not stop a video.",
  );
  const overruled = settings.camera_strictness && `The camera ${settings.camera} has its own, which comes first.`;
  const fields = {
    liveness: {
      ...turn,
      get: () => (turn.get() ? "turn" : "none"),
      set: (/** @type {string} */ v) => turn.set(v === "turn", {}),
    },
    self_enrol: switchField("Let people apply to be enrolled, at the screen", "They are recognised only once you approve."),
    strictness: choiceField("How sure to be before naming", strictnesses, overruled || "Whoever is not named can use their PIN."),
    cooldown_seconds: numberField("Cool-down, in seconds", "Coming back within this time makes no second record."),
    timezone: zoneField(settings),
  };
  const form = new Form(fields, async () => {
    const changes = form.changes();
    const effect = "Records keep their moments, but all of them, past ones too, are shown and put into days by the new zone.";
    if ("timezone" in changes && !(await ask("Change the time zone?", [el("p", {}, effect)], "Save"))) return;
    await save(form, changes);
    await redraw();
  });
  form.load(settings);
  return formSection("Checking in", "Changes reach every screen at once.", form, (key) => settings.fixed.includes(key));
}

/**
 * @param {Form} form
 * @param {object} changes
 */
async function save(form, changes) {
  form.load(await api("PATCH", "kiosk", changes));
  form.say("Saved.");
}

/** @param {KioskSettings} settings */
function zoneField({ timezone, server_timezone }) {
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = new Set([here, ...[timezone, "UTC", ...Intl.supportedValuesOf("timeZone")].filter(Boolean).sort()]);
  /** @type {[string, string][]} */
  const choices = [...zones].map((zone) => [zone, zone.replaceAll("_", " ") + (zone === here ? " (this browser’s)" : "")]);
  return choiceField("Time zone", [["", `The server’s (${server_timezone})`], ...choices], "For the clock, and for attendance.");
}

/** @param {KioskSettings} settings */
export function screen(settings) {
  const fields = {
    site_name: textField("The site’s name", "It heads the screen.", { maxLength: 80, dir: "auto", autocapitalize: "words" }),
    languages: languagesField(settings),
    sound: switchField("Play a sound with each greeting"),
  };
  const form = new Form(fields, async () => {
    await save(form, form.changes());
  });
  form.load(settings);
  const part = formSection("The screen", "What people see and hear.", form, (key) => settings.fixed.includes(key));
  part.element.append(logo(settings));
  return part;
}

/**
 * The first of its list is the one that the screen starts in.
 * @param {KioskSettings} settings
 * @returns {Field}
 */
function languagesField({ known_languages, own_words }) {
  const english = new Intl.DisplayNames("en", { type: "language" });
  const boxes = known_languages.map(({ tag, name }) => {
    const words = english.of(tag) === name ? name : `${english.of(tag)} (${name})`;
    return { tag, words, ...checkbox(words) };
  });
  /** @type {[string, string][]} */
  const choices = boxes.map(({ tag, words }) => [tag, words]);
  const first = choiceField("The screen starts in", own_words ? [["", "Only the words of its own file"], ...choices] : choices);
  const hideFirst = () => {
    for (const box of boxes) box.element.hidden = !first.get() || box.tag === first.get();
  };
  first.input.oninput = hideFirst;
  const ticks = el("div", "ticks", ...boxes.map((box) => box.element));
  const warning = "All but English are machine-translated. Have somebody who speaks the language read the screen.";
  const others = el("fieldset", {}, el("legend", "quiet", "People can also choose"), ticks);
  return {
    element: el("div", "field whole", first.element, others, el("p", "quiet", warning)),
    get: () => (first.get() ? [first.get(), ...boxes.filter((b) => b.input.checked && !b.element.hidden).map((b) => b.tag)] : []),
    set(tags) {
      first.set(tags[0]);
      for (const box of boxes) box.input.checked = tags.includes(box.tag) || box.tag === first.get();
      hideFirst();
    },
  };
}

/** @param {KioskSettings} settings */
function logo(settings) {
  const fixed = settings.fixed.includes("logo");
  const picture = el("img", { className: "logo", alt: "The logo" });
  const note = el("p", { className: fixed ? "warn" : "quiet", role: "status" });
  /** @param {string} version */
  const show = (version) => {
    if (version) picture.src = `kiosk/logo?version=${version}`;
    picture.hidden = !version;
    remove.hidden = fixed || !version;
    note.textContent = version ? "The screens show it." : "None. A picture that you choose is used at once.";
    if (fixed) note.textContent = "Given by the settings file: change it there.";
  };
  const choose = button("Choose a logo…", async () => {
    const [file] = await pickFiles("image/*", false);
    if (!file) return;
    await api("PUT", "kiosk/logo", await asPNG(file));
    show((await api("GET", "kiosk")).logo);
  });
  const remove = button(
    "Remove the logo",
    async () => {
      if (!(await confirmLoss("Remove the logo?", "The screens then show none.", "Remove"))) return;
      await api("DELETE", "kiosk/logo");
      show("");
      choose.focus();
    },
    "danger",
  );
  choose.hidden = fixed;
  show(settings.logo);
  return el("div", "entry row", picture, el("div", "grow", el("strong", {}, "Logo"), note), el("div", "row", choose, remove));
}

/**
 * The browser reads more kinds of picture than the server does, such as SVG, and turns a photo upright.
 * @param {File} file
 */
async function asPNG(file) {
  const side = 512;
  const picture = el("img", { src: URL.createObjectURL(file) });
  try {
    await picture.decode();
    const [width, height] = [picture.naturalWidth || side, picture.naturalHeight || side];
    const scale = Math.min(side / Math.max(width, height), file.type === "image/svg+xml" ? Infinity : 1);
    const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
    const context = canvas.getContext("2d");
    if (context) Object.assign(context, { imageSmoothingQuality: "high" }).drawImage(picture, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob();
  } catch {
    throw new Error(`the file ${file.name} is not a picture that this browser reads; try a PNG, JPEG or SVG file`);
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}

/** @param {{text: string}} agreed */
export function consent(agreed) {
  const hint = "It is shown as you write it, whatever the screen’s language.";
  const form = new Form({ text: proseField("Consent text", hint) }, async () => {
    const values = form.values();
    await api("PATCH", "consent", values);
    form.load(values);
    form.say("Saved. Earlier consents keep their text.");
  });
  form.load(agreed);
  return formSection("Consent", "What people agree to when their face is enrolled.", form, () => false);
}
