/** Calls the API. Paths are relative, so the app works under any base path. */
import { button, el } from "./dom.js";

/**
 * @typedef {{id: string, name: string, photos: number, tag?: string}} Person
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
 * @typedef {{id: number, kind: "is" | "confirm" | "not" | "not_a_person" | "move_photo" | "merge" | "same" | "differ" | "apart",
 *   person: string | null, name: string | null, other: string | null, stranger: number | null, other_stranger?: number, faces: number,
 *   photos_added: number, photos_removed: number, made: string, author: string, stands: boolean}} Decision
 * @typedef {{person?: string, name?: string, new?: boolean}} Subject is somebody enrolled, or else a name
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
   * @param {{error?: string, field?: string, can_force?: boolean, seen_together?: boolean, faces?: string[],
   *   doubt?: "poor" | "unlike" | "twin", face?: string, beside?: string}} body
   */
  constructor(status, body) {
    const message = body.error ?? unexplained(status);
    super(message === "not found" ? "that is not there; it may have been erased or merged" : message);
    this.status = status;
    this.field = body.field ?? "";
    this.canForce = body.can_force ?? false;
    this.seenTogether = body.seen_together ?? false;
    this.faces = body.faces ?? [];
    this.doubt = body.doubt;
    this.face = body.face;
    this.beside = body.beside;
  }
}

/**
 * A template tag that escapes each value put in a path.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

const noAnswer = "facelive does not answer; check that it is running, then try again";

/** @param {Response} response */
async function accepted(response) {
  if (response.status === 401) location.assign(`login${location.hash}`);
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

/**
 * @param {string} address
 * @param {RequestInit} init
 */
export async function request(address, init) {
  const response = await fetch(address, init).catch(() => {
    throw new Error(noAnswer);
  });
  return accepted(response);
}

/** The bytes above which a file is worth a question before it is sent, and a progress bar. */
const large = 2 ** 21;

/**
 * Sends a file from its disk. It uses XMLHttpRequest, since fetch does not tell how much has gone.
 * @param {string} method
 * @param {string} route under api/
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} progress
 * @returns {Promise<Response>}
 */
export async function sendFile(method, route, file, signal, progress) {
  if (file.size > large) await send("GET", `uploads/room?bytes=${file.size}`);
  const xhr = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    const cancelled = () => reject(new Error("the upload is cancelled"));
    if (signal.aborted) return cancelled();
    signal.addEventListener("abort", () => xhr.abort());
    xhr.upload.onprogress = (event) => progress(event.loaded);
    xhr.onload = resolve;
    xhr.onabort = cancelled;
    xhr.onerror = () => reject(new Error(`the upload was cut off, or ${noAnswer}`));
    xhr.open(method, `api/${route}`);
    xhr.send(file);
  });
  return accepted(new Response(xhr.responseText || null, { status: xhr.status }));
}

/**
 * Like {@link sendFile}, with the progress of a large one in a message.
 * @param {string} method
 * @param {string} route
 * @param {Blob} file
 */
function sendShowing(method, route, file) {
  const sending = new AbortController();
  const bar = el("progress", { max: file.size, value: 0, ariaLabel: "Sent" });
  const cancel = button("Cancel", () => sending.abort(), "small");
  const line = file.size > large ? el("p", "lasting sending", el("span", {}, "Sending…"), bar, cancel) : undefined;
  if (line) document.getElementById("toasts")?.append(line);
  return sendFile(method, route, file, sending.signal, (bytes) => {
    if (bytes < file.size) bar.value = bytes;
    else bar.removeAttribute("value");
  }).finally(() => line?.remove());
}

/**
 * Resolves to the response, for a caller that needs its headers.
 * @param {string} method
 * @param {string} route under api/
 * @param {object} [body] a Blob is sent as it is, and anything else as JSON
 */
export function send(method, route, body) {
  if (body instanceof Blob) return sendShowing(method, route, body);
  const json = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return request(`api/${route}`, { method, ...(body && json) });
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
