/** The screen's settings and words, and the language that it is showing. */
import { call } from "./desk.js";

/** @typedef {{tag: string, name: string, words: Record<string, string>}} Wording */

/** These do until the server has answered. */
const firstWords = {
  language: "en",
  direction: "ltr",
  no_server: "Reconnecting…",
  unpaired: "This screen is not paired. Please tell the administrator",
  no_kiosk: "This kiosk is switched off",
  failed: "That could not be recorded. Please tell the administrator",
};

export let setup = {
  /** @type {Wording[]} */
  languages: [{ tag: "en", name: "", words: firstWords }],
  consent: "",
  self_enrol: false,
  own_camera: true,
  site_name: "",
  logo: "",
  silent: false,
  version: "",
};

export let language = setup.languages[0];

export async function loadSetup() {
  const chosen = language === setup.languages[0] ? "" : language.tag;
  setup = await call("GET", "setup");
  speak(chosen);
}

/** @param {string} tag or anything else, for the default */
export function speak(tag) {
  language = setup.languages.find((l) => l.tag === tag) ?? setup.languages[0];
  Object.assign(document.documentElement, { lang: language.tag, dir: language.words.direction });
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export const say = (key, values = {}) =>
  (language.words[key] ?? "").replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));

/**
 * Returns a time of the server's as one whose UTC is the site's wall clock, whichever zone the tablet is set to.
 * @param {string} time
 */
export const wallTime = (time) => new Date(`${time.slice(0, 19)}Z`);

/** @param {Date} wall */
export const clockText = (wall) => wall.toLocaleTimeString(language.tag, { timeStyle: "short", timeZone: "UTC" });
