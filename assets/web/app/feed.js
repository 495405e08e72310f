/** The server's events, over one connection that all pages share. */
import { status } from "./api.js";

/** Fires "cameras" when `cameras` changes, "activity" when somebody comes or goes, and "open" and "lost". */
export const feed = new EventTarget();

/** @type {import("./api.js").Camera[] | undefined} */
export let cameras;

export function connect() {
  const source = new EventSource("api/events?cameras=true");
  /** @param {string} name */
  const fire = (name) => feed.dispatchEvent(new Event(name));
  source.onopen = () => fire("open");
  source.addEventListener("cameras", (event) => {
    cameras = JSON.parse(event.data);
    fire("cameras");
  });
  for (const kind of ["changed", "ended", "arrived", "departed"]) source.addEventListener(kind, () => fire("activity"));
  source.onerror = () => {
    // A browser gives up by itself after an error status, as from a proxy.
    source.close();
    cameras = cameras?.map((camera) => ({ ...camera, state: "offline", reason: "facelive does not answer", faces: [] }));
    fire("lost");
    fire("cameras");
    status().catch(() => {}); // leads to the login, if that is the cause
    setTimeout(connect, 1500);
  };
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
