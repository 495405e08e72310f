/** Calls the API. Paths are relative, so the app works under any base path. */

/**
 * @typedef {{id: string, name: string, photos: number}} Person
 * @typedef {{track: number, box: [number, number, number, number], status: string, name?: string, person?: string,
 *   flaw?: string}} Face
 * @typedef {{name: string, kind: string, origin: string, role?: string, state: string, reason?: string, paused: boolean, removable: boolean,
 *   width: number, height: number, fps: number, face_size: number, overloaded: boolean, faces: Face[]}} Camera
 * @typedef {{name: string, votes: number, similarity: number}} Match
 * @typedef {{id: string, camera: string, start: string, end: string, status: string, person: string | null,
 *   name: string | null, confidence: number, flaw?: string, review?: string, has_crop: boolean,
 *   evidence: {samples: number, best: Match | null, runner_up: Match | null}}} Sighting
 * @typedef {{camera: string, track: number, from: string, status: string, person: string | null, name: string | null}} Presence
 * @typedef {{kiosk: boolean, watch: boolean, pack: string, keep_days: number, keep_stranger_days: number,
 *   max_upload_bytes: number, role: "administrator" | "viewer", user?: string}} Status
 * @typedef {{id: string, source: string, photo: boolean, length: number, recorded: string, tracks: number}} Video
 * @typedef {{id: string, video: string, source: string, start: number, end: number, name: string | null,
 *   person: string | null, confidence: number, decided?: boolean, stranger?: number}} Appearance
 * @typedef {{count: number, seconds: number, appearances: Appearance[]}} Found
 * @typedef {{id: number, count: number, seconds: number,
 *   tracks: {id: string, video: string | null, source: string, start: number, end: number}[]}} Stranger
 * @typedef {{id: number, kind: "is" | "confirm" | "not" | "not_a_person" | "move_photo" | "merge" | "same" | "differ",
 *   person: string | null, name: string | null, other: string | null, stranger: number | null, faces: number,
 *   photos_added: number, photos_removed: number, made: string, author: string, stands: boolean}} Decision
 * @typedef {{person: string} | {name: string}} Subject
 */

/**
 * Says what to do about a refusal that gives no reason, and so is a proxy's.
 * @param {number} status
 */
function unexplained(status) {
  if (status === 413) return "the proxy in front of facelive refuses a file this large; raise its limit";
  if (status >= 500) return "facelive does not answer its proxy; check that it is running, then try again";
  return `something in front of facelive refused this (HTTP ${status}); reload the page, or check the proxy`;
}

/** The server's refusal of a request. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error?: string, field?: string, can_force?: boolean, seen_together?: boolean, faces?: string[]}} body
   */
  constructor(status, body) {
    const message = body.error ?? unexplained(status);
    super(message === "not found" ? "that is not there; it may have been erased or merged" : message);
    this.status = status;
    this.field = body.field ?? "";
    this.canForce = body.can_force ?? false;
    this.seenTogether = body.seen_together ?? false;
    this.faces = body.faces ?? [];
  }
}

/**
 * A template tag that escapes each value put in a path.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * @param {string} address
 * @param {RequestInit} init
 */
export async function request(address, init) {
  const response = await fetch(address, init).catch(() => {
    throw new Error("facelive does not answer; check that it is running, then try again");
  });
  if (response.status === 401) location.assign(`login${location.hash}`);
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

/**
 * Resolves to the response, for a caller that needs its headers.
 * @param {string} method
 * @param {string} route under api/
 * @param {object} [body] a Blob is sent as it is, and anything else as JSON
 */
export function send(method, route, body) {
  const json = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return request(`api/${route}`, { method, ...(body instanceof Blob ? { body } : body && json) });
}

/**
 * Like {@link send}, but resolves to the reply's JSON.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
export async function api(method, route, body) {
  const response = await send(method, route, body);
  return response.status === 204 ? null : response.json();
}

/** @returns {Promise<Status>} */
export const status = () => api("GET", "status");
