/** The screen's link to the server, and its words. */
import { Refusal } from "../api.js";

/**
 * @typedef {{record: string, name: string, kind: string, time: string}} Greeting
 * @typedef {{say: string, greeting: Greeting | null}} Screen
 * @typedef {{words: Record<string, string>, consent: string, self_enrol: boolean, own_camera: boolean}} Setup
 */

/**
 * Unlike the app's own calls, this never leads to the login.
 * @param {string} method
 * @param {string} route under kiosk/
 * @param {object} [body]
 */
export async function call(method, route, body) {
  const content = body instanceof Blob ? { body } : body && { body: JSON.stringify(body) };
  const response = await fetch(route, { method, ...content, signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.status === 204 ? null : response.json();
}

/** @type {Setup} */
export let setup = { words: { no_server: "…", unpaired: "…" }, consent: "", self_enrol: false, own_camera: true };

export async function loadSetup() {
  setup = await call("GET", "setup");
  Object.assign(document.documentElement, { lang: setup.words.language, dir: setup.words.direction });
}

/**
 * @param {string} key
 * @param {Record<string, string>} values
 */
export const say = (key, values = {}) => (setup.words[key] ?? "").replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return say("no_server");
  if (error.status === 401) return say("unpaired");
  return error.status === 422 || error.status === 429 ? error.message : say("failed");
}
