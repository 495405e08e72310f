/** Follows the server's background jobs, and shows a line under the header for each that needs one. */
import { api } from "./api.js";
import { button, el, fill, sentence } from "./dom.js";

/** @typedef {{kind: string, state: string, step: string, done: number, total: number, reason?: string}} Job */

/** Milliseconds between polls. A job is shown from the second that finds it running, so a brief one never is. */
const [whileRunning, whileIdle] = [1100, 4000];

/** @type {Record<string, string>} */
const titles = {
  training: "Learning faces",
  naming: "Naming faces",
  grouping: "Grouping strangers",
  tracing: "Finding boxes",
  indexing: "Indexing",
  redacting: "Redacting",
};

/** Fires a job's kind when it stops running. */
const endings = new EventTarget();

/**
 * Each job's state at the last poll, by its kind.
 * @type {Map<string, string>}
 */
const states = new Map();

/** @type {Map<string, JobLine>} */
const lines = new Map();

let timer = 0;

/** Its parts are kept from poll to poll, so that a button is not replaced in the middle of a click. */
class JobLine {
  #text = el("span");
  #bar = el("progress");
  #action = el("span");
  #state = "";
  element = el("div", "job", this.#text, this.#bar, this.#action);

  /** @param {Job} job */
  update({ kind, state, step, done, total, reason }) {
    const title = titles[kind] ?? kind;
    const running = state === "running";
    const stopped = state === "failed" ? `${title} failed: ${reason}` : `${title} is cancelled`;
    this.#text.textContent = running ? step || title : sentence(stopped);
    this.#bar.hidden = !running;
    this.#bar.ariaLabel = title;
    if (total) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
    if (state === this.#state) return;
    this.#state = state;
    const cancel = () => api("DELETE", `jobs/${kind}`).then(() => pollIn(200));
    fill(this.#action, running ? button("Cancel", cancel, "small") : button("Start again", () => startJob(kind), "small"));
  }
}

/** Polls for as long as the app is open and in view. */
export function watchJobs() {
  document.addEventListener("visibilitychange", () => pollIn(0));
  pollIn(0);
}

/** @param {number} milliseconds */
function pollIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(poll, milliseconds);
}

/** Asks how the jobs stand, and sets the time of the next poll. */
async function poll() {
  if (document.hidden) return;
  if (document.body.dataset.role !== "administrator") return pollIn(whileRunning); // it may not be known yet
  /** @type {Job[]} */
  const jobs = await api("GET", "jobs").catch(() => []); // the banner says when the server is gone
  for (const [kind, line] of lines) line.element.hidden = !jobs.some((job) => job.kind === kind);
  for (const job of jobs) {
    const before = states.get(job.kind) ?? "idle";
    states.set(job.kind, job.state);
    show(job, job.state === "running" ? before !== "idle" : job.state !== "idle");
    if (job.state !== "running" && job.state !== before) endings.dispatchEvent(new Event(job.kind));
  }
  pollIn(jobs.some((job) => job.state === "running") ? whileRunning : whileIdle);
}

/**
 * @param {Job} job
 * @param {boolean} shown
 */
function show(job, shown) {
  const line = lines.get(job.kind) ?? new JobLine();
  if (!lines.has(job.kind)) document.getElementById("jobs")?.append(line.element);
  lines.set(job.kind, line);
  line.element.hidden = !shown;
  if (shown) line.update(job);
}

/**
 * Notes that a job is under way, so that its end is noticed even if no poll finds it running.
 * @param {string} kind
 */
export function expectJob(kind) {
  states.set(kind, "running");
  pollIn(whileRunning / 2);
}

/** @param {string} kind */
export async function startJob(kind) {
  await api("POST", `jobs/${kind}`);
  expectJob(kind);
}

/**
 * Calls back whenever a job stops running, until the signal aborts.
 * @param {string} kind
 * @param {(finished: boolean) => void} ended is given false if it failed or was cancelled
 * @param {AbortSignal} signal
 */
export function onJobEnd(kind, ended, signal) {
  endings.addEventListener(kind, () => ended(states.get(kind) === "idle"), { signal });
}
