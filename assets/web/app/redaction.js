/** The review of a video's redaction: choose whom to hide, check every track, render, and download. */
import { api, path } from "./api.js";
import { attempt, button, el, empty, fill, lastingToast, pause, sentence } from "./dom.js";
import { count, fileName } from "./format.js";
import { expectJob } from "./jobs.js";
import { recall, remember } from "./memory.js";
import { choiceForm } from "./redaction-choice.js";
import { Preview } from "./redaction-preview.js";
import { TrackList } from "./redaction-tracks.js";
import { refresh } from "./refresh.js";

/**
 * @typedef {{area: number[], from: number, to: number}} Box
 * @typedef {{keep: string[], hide: string[], style: string, flips: Record<string, boolean>, boxes: Box[]}} Choice
 * @typedef {{track: number, key: string, start: number, end: number, middle: number, box: number[], status: string,
 *   name: string | null, hidden: boolean, flipped: boolean, doubts: string[]}} Track
 * @typedef {{state: string, choice: Choice, chosen: boolean, progress: number, failure?: string, photo: boolean, last: number,
 *   interval: number, file?: string, bytes?: number, notes: string[], tracks: Track[]}} Review
 */

/**
 * @param {HTMLElement} page
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function redaction(page, id, signal) {
  const route = path`videos/${id}/redaction`;
  /** @type {[Review, import("./api.js").Video, import("./api.js").Person[]]} */
  let [review, video, people] = await Promise.all([
    api("GET", route),
    api("GET", path`videos/${id}?wait=0`),
    api("GET", "people"),
  ]);
  people = people.filter((p) => p.photos > 0);
  const choice = startingChoice(review, route, people);
  remember(route, JSON.stringify(choice));

  // Requests go one at a time, so that the server ends with the last choice, and renders no earlier one.
  let queue = Promise.resolve();
  let saved = JSON.stringify(review.choice);
  /** Saves the choice if need be, and then makes a call. */
  const call = (method = "GET", part = "") => {
    const turn = queue.then(async () => {
      const [text, before] = [JSON.stringify(choice), JSON.stringify(review.choice)];
      const unsaved = text !== saved || method === "POST";
      if (unsaved) review = await api("PUT", route, choice).catch((error) => redrawIfGone(choice, error));
      saved = text;
      if (!unsaved || method !== "GET") review = await api(method, route + part);
      if (signal.aborted) return;
      if (!review.chosen)
        saved = JSON.stringify(review.choice); // the server may have lost it
      else if (!unsaved && JSON.stringify(review.choice) !== before) return refresh(); // it was changed in another window
      show();
    });
    queue = turn.catch(() => {});
    return turn;
  };
  const changed = () => {
    remember(route, JSON.stringify(choice));
    return attempt(call);
  };
  /** @param {string} part */
  const start = async (part) => {
    await call("POST", part);
    expectJob("redacting");
  };

  const preview = new Preview(route, choice, changed);
  const tracks = new TrackList(route, choice, changed, (track) => preview.point(track));
  const next = el("div", { className: "card stack", ariaLive: "polite" });
  const bar = el("progress", { ariaLabel: "Progress" });
  const waiting = empty("No preview yet", "Once the faces are found, each frame shows here as it will be rendered.");
  let drawn = "";
  const show = () => {
    preview.show(review, saved);
    waiting.hidden = !preview.element.hidden;
    tracks.show(review);
    bar.value = review.progress;
    const now = JSON.stringify([review.state, review.failure, review.notes, summary(review)]);
    if (now === drawn) return; // or a button would be replaced in the middle of a click
    drawn = now;
    const focused = next.contains(document.activeElement);
    const notes = review.notes.map((note) => el("p", "warn", sentence(note)));
    const failure = review.failure && el("p", { className: "warn", role: "alert" }, sentence(`that failed: ${review.failure}`));
    fill(next, ...nextStep(review, route, bar, start, call), failure, ...notes);
    if (focused) /** @type {HTMLElement | null} */ (next.querySelector("a, button"))?.focus();
  };

  const title = el("h1", "grow", `Redact ${fileName(video.source)}`);
  const back = el(
    "a",
    { className: "button", href: path`#/videos/${id}` },
    video.photo ? "Back to the photo" : "Back to the video",
  );
  const side = el("div", "stack", choiceForm(choice, people, changed), next);
  fill(page, el("div", "row", title, back), el("div", "redaction", side, preview.element, waiting, tracks.element));
  show();
  poll(call, () => ["analysing", "rendering"].includes(review.state), signal);
}

/**
 * Asks often during a job, and seldom otherwise, since an erasure or a restart can end a review.
 * @param {() => Promise<void>} reload
 * @param {() => boolean} busy
 * @param {AbortSignal} signal
 */
async function poll(reload, busy, signal) {
  for (let tick = 0; !signal.aborted; tick++) {
    if (!document.hidden && (busy() || tick % 10 === 0)) await reload().catch(() => {}); // the banner says when the server is gone
    await pause(500, signal);
  }
}

/**
 * The server's choice, or the one that this browser keeps for when the server has lost it.
 * @param {Review} review
 * @param {string} route
 * @param {import("./api.js").Person[]} people
 * @returns {Choice}
 */
function startingChoice(review, route, people) {
  /** @type {Choice} */
  const choice = { ...structuredClone(review.choice), ...(!review.chosen && JSON.parse(recall(route) || "{}")) };
  /** @param {string} id */
  const enrolled = (id) => people.some((p) => p.id === id);
  if (![...choice.keep, ...choice.hide].every(enrolled))
    lastingToast("Somebody whom you chose has been erased or merged. Check who is hidden.");
  return { ...choice, keep: choice.keep.filter(enrolled), hide: choice.hide.filter(enrolled) };
}

/**
 * Passes a refusal on, after drawing the page anew if it was for somebody who is no longer enrolled.
 * @param {Choice} choice
 * @param {unknown} error
 * @returns {Promise<never>}
 */
async function redrawIfGone(choice, error) {
  /** @type {import("./api.js").Person[]} */
  const people = await api("GET", "people");
  if (![...choice.keep, ...choice.hide].every((id) => people.some((p) => p.id === id && p.photos > 0))) refresh();
  throw error;
}

/** @param {Review} review */
function summary({ tracks }) {
  if (tracks.length === 0) return "No face was found.";
  const hidden = tracks.filter((t) => t.hidden).length;
  return `${count(hidden, "track")} hidden, ${tracks.length - hidden} kept.`;
}

/**
 * @param {Review} review
 * @param {string} route
 * @param {HTMLElement} bar
 * @param {(part: string) => Promise<void>} start
 * @param {() => Promise<void>} reload
 * @returns {import("./dom.js").Child[]}
 */
function nextStep(review, route, bar, start, reload) {
  const cancel = button("Cancel", () => api("DELETE", "jobs/redacting").then(() => reload()));
  /** @param {string} label */
  const analyse = (label) => button(label, () => start("/analysis"), "primary");
  switch (review.state) {
    case "new":
      return [
        el("p", {}, "The file is read once. You can then check each face, and change your mind."),
        analyse("Find the faces"),
      ];
    case "outdated":
      return [el("p", {}, "The photos of somebody whom you chose have changed."), analyse("Find the faces again")];
    case "analysing":
      return [el("p", {}, "Finding the faces…"), bar, cancel];
    case "rendering":
      return [el("p", {}, "Rendering…"), bar, cancel];
    case "ready":
      return [el("p", {}, summary(review)), button("Render", () => start("/file"), "primary")];
  }
  const address = `api/${route}/file`;
  const megabytes = Math.max((review.bytes ?? 0) / 1e6, 0.1).toLocaleString([], { maximumFractionDigits: 1 });
  return [
    el("p", {}, summary(review)),
    el("a", { className: "button primary", href: address, download: review.file }, `Download (${megabytes} MB)`),
    !review.photo && button("Watch the result", () => watch(address)),
    el("p", "quiet", "Look at it before you publish it: a face that was never found is not hidden."),
  ];
}

/** @param {string} src */
function watch(src) {
  const player = el("video", { src, controls: true, autoplay: true, playsInline: true });
  player.onerror = () => player.replaceWith(el("p", {}, "This browser cannot play that kind of video. Download it to watch it."));
  const close = button("Close", () => dialog.close());
  const dialog = el(
    "dialog",
    { className: "redacted", ariaLabel: "The result" },
    el("div", "stack", player, el("div", "row actions", close)),
  );
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
