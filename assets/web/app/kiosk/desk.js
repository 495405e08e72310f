/** The screen's link to the server. */

/**
 * @typedef {{id: string, record: string, name: string, kind: string, time: string, minutes_today: number}} Greeting
 * @typedef {{name: string, taken: number, wanted: number, hint: string}} Progress
 * @typedef {object} Screen
 * @property {string} state
 * @property {string} say
 * @property {Greeting | null} [offer]
 * @property {Greeting | null} [greeting]
 * @property {Progress | null} [progress]
 * @property {boolean} [blind]
 * @property {boolean} [near]
 * @property {boolean} [nobody_enrolled]
 * @property {number} [left_ms]
 * @typedef {{element: HTMLElement, update?: (screen: Screen) => void, focus?: HTMLElement}} View
 */

/** The name outlasts a reload. It is stored only between two pages, so a copy of this tab gets its own. */
const name = sessionStorage.getItem("screen") ?? Math.random().toString(36).slice(2, 8);
const take = () => sessionStorage.removeItem("screen");
take();
addEventListener("pageshow", take);
addEventListener("pagehide", () => sessionStorage.setItem("screen", name));

/** Its message is a key of the words. */
class Refusal extends Error {}

/** @type {Record<number, string>} */
const reasons = { 401: "unpaired", 403: "unpaired", 404: "no_kiosk", 502: "no_server", 504: "no_server" };

/**
 * Unlike the app's own calls, this never leads to the login.
 * @param {string} method
 * @param {string} route under kiosk/
 * @param {object} [body]
 */
export async function call(method, route, body) {
  const content = body instanceof Blob ? { body } : body && { body: JSON.stringify(body) };
  const address = new URL(route, location.href);
  address.searchParams.set("screen", name);
  const response = await fetch(address, { method, ...content, signal: AbortSignal.timeout(method === "GET" ? 4000 : 15_000) });
  if (!response.ok) throw new Refusal((await response.json().catch(() => ({}))).say ?? reasons[response.status] ?? "failed");
  return response.status === 204 ? null : response.json();
}

/**
 * Returns the key of the words that explain a failure.
 * @param {unknown} error
 */
export const reasonOf = (error) => (error instanceof Refusal ? error.message : "no_server");

/**
 * The next screen shows what came of it.
 * @param {string} what
 */
export const tap = (what) => call("POST", "taps", { tap: what }).catch(() => {});
