/** The server's events, over one connection that all pages and tabs share. */
import { status } from "./api.js";
import { listen } from "./events.js";

/** Fires "cameras" when `cameras` changes, "activity" when somebody comes or goes, and "open" and "lost". */
export const feed = new EventTarget();

/** @type {import("./api.js").Camera[] | undefined} */
export let cameras;

/** @param {import("./events.js").News} news */
function hear({ kind, data }) {
  if (data) cameras = JSON.parse(data);
  if (kind === "lost") cameras = cameras?.map((camera) => ({ ...camera, state: "lost", reason: "", faces: [] }));
  feed.dispatchEvent(new Event(kind));
  if (kind !== "lost") return;
  feed.dispatchEvent(new Event("cameras"));
  status().catch(() => {}); // leads to the login, if that is the cause
}

export function connect() {
  if (!window.SharedWorker) return listenWhileSeen();
  const relay = new SharedWorker(new URL("relay.js", import.meta.url), { type: "module" });
  relay.onerror = listenWhileSeen;
  relay.port.onmessage = ({ data }) => hear(data);
  const leave = () => {
    relay.port.postMessage("goodbye");
    addEventListener("pageshow", connect, { once: true }); // the Back button may bring the page back
  };
  addEventListener("pagehide", leave, { once: true });
}

/** With no worker to share a stream, a tab has its own, but only while it is in front. */
function listenWhileSeen() {
  let stop = listen(hear);
  const follow = () => {
    stop();
    if (!document.hidden) stop = listen(hear);
  };
  document.addEventListener("visibilitychange", follow);
  if (document.hidden) stop();
}

/**
 * Runs a refresh now, and soon after any activity, until the signal aborts.
 * @param {() => Promise<void>} refresh
 * @param {AbortSignal} signal
 */
export function keepFresh(refresh, signal) {
  let timer = 0;
  const run = () => {
    timer = 0;
    if (!signal.aborted) refresh().catch(() => {}); // the banner says when the server is gone
  };
  const soon = () => {
    if (!timer) timer = setTimeout(run, 400);
  };
  feed.addEventListener("activity", soon, { signal });
  feed.addEventListener("open", soon, { signal });
  run();
}
