/** One sighting, over the Activity page. It is no modal dialog, which would cover the Undo of a correction made in it. */
import { clipPlayer } from "./clip.js";
import { correctFace } from "./correct.js";
import { dayName, dayOf } from "./days.js";
import { attempt, avatar, button, el, fill, messageOf, pause, sentence, toast } from "./dom.js";
import { cameras } from "./feed.js";
import { lengthOf, reviewOf, titleOf, unsettled, why } from "./sighting.js";
import { readSightings } from "./sighting-list.js";
import { correctSightings, cropOf, faceOf } from "./sighting-menu.js";

/** @typedef {import("./sighting.js").Sighting} Sighting */

export class SightingView {
  /** The id of the one that is open, if any. */
  id = "";
  /** @type {Sighting | undefined} the last that was found, from which the keys move on */
  #sighting;
  /** @type {Awaited<ReturnType<typeof clipPlayer>> | undefined} */
  #player;
  #problem = "";
  #drawn = "";
  #leaving = new AbortController();
  #moves = Promise.resolve();
  #stage = el("div", "theatre");
  #about = el("div", "about");
  #element = el("div", { className: "sighting-view", role: "dialog", ariaLabel: "Sighting", tabIndex: -1 });
  #page;

  /**
   * @param {{list: import("./sighting-list.js").SightingList, moved: (id: string) => void, close: () => void}} page
   * @param {AbortSignal} signal
   */
  constructor(page, signal) {
    this.#page = page;
    const keys = el("span", "quiet grow keys", "← and → move on, Space pauses, Esc closes");
    const newer = el("button", { onclick: () => this.#move(-1) }, "‹ Newer");
    const older = el("button", { onclick: () => this.#move(1) }, "Older ›");
    const bar = el("div", "row", newer, older, keys, button("Close", page.close));
    fill(this.#element, el("div", "card", bar, this.#stage, this.#about));
    this.#element.onclick = (event) => void (event.target === this.#element && event.detail < 2 && page.close());
    addEventListener("keydown", (event) => this.#press(event), { signal, capture: true });
    signal.addEventListener("abort", () => this.hide());
  }

  /**
   * @param {string} id
   * @param {Sighting} [known] shows until it has been read again
   */
  async show(id, known) {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    const { signal } = this.#leaving;
    [this.id, this.#sighting, this.#player, this.#problem, this.#drawn] = [id, known, undefined, "", ""];
    fill(this.#stage);
    fill(this.#about);
    if (!this.#element.isConnected) this.#cover(true);
    if (known) this.#draw(known);
    await pause(known ? 80 : 0, signal); // a key that is held down starts no clips
    // An alert may link to it a moment before it is stored.
    for (let tries = 0; !signal.aborted && (tries < 3 || (this.#sighting && unsettled(this.#sighting))); tries++) {
      await this.update().catch(
        (error) => signal.aborted || this.#player || this.#say("It cannot be shown", sentence(messageOf(error))),
      );
      await pause(2000, signal);
    }
  }

  hide() {
    this.#leaving.abort();
    this.id = "";
    this.#cover(false);
  }

  /** Reads it again. Its video plays on. */
  async update() {
    const { signal } = this.#leaving;
    if (signal.aborted || !this.id) return;
    const [s] = await readSightings({ id: this.id });
    if (signal.aborted) return;
    if (!s) {
      this.#leavePlayer();
      return this.#say(
        "This sighting is not there",
        "It was deleted, erased or too old to keep, or is of a camera that you cannot see.",
      );
    }
    this.#sighting = s;
    try {
      if (!s.has_clip) this.#leavePlayer();
      else if (this.#player) await this.#player.update();
      else if (!this.#problem) await this.#play(s, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(messageOf(error));
    }
    if (!signal.aborted) this.#draw(s);
  }

  #playing = new AbortController();

  /**
   * @param {Sighting} s
   * @param {AbortSignal} leaving
   */
  async #play(s, leaving) {
    this.#leavePlayer();
    const signal = AbortSignal.any([leaving, this.#playing.signal]);
    /** @param {string} id */
    const correct = async (id) => {
      const [other] = await readSightings({ id });
      if (other) await correctFace(faceOf(other));
    };
    const player = await clipPlayer(s, correct, (reason) => this.#fail(reason), signal);
    if (signal.aborted) return;
    this.#player = player;
    fill(this.#stage, player.element);
  }

  #leavePlayer() {
    this.#playing.abort();
    [this.#playing, this.#player] = [new AbortController(), undefined];
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#leavePlayer();
    this.#problem = sentence(reason);
    if (this.#sighting) this.#draw(this.#sighting);
  }

  /**
   * @param {string} title
   * @param {string} text
   */
  #say(title, text) {
    this.#drawn = "";
    fill(this.#stage, el("div", "instead", el("h2", {}, title), el("p", {}, text)));
    fill(this.#about);
  }

  /** @param {Sighting} s */
  #draw(s) {
    const note = this.#player ? "" : this.#noClip(s);
    const drawn = JSON.stringify([note, { ...s, end: s.ongoing || s.end }]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const retry = this.#problem && button("Try again", () => void this.show(s.id, s), "small");
    if (!this.#player) fill(this.#stage, el("div", "instead", avatar(cropOf(s), s.name, "large"), el("p", {}, note), retry));
    const title = el("h2", { dir: "auto" }, s.person ? el("a", { href: `#/people/${s.person}` }, titleOf(s)) : titleOf(s));
    const facts = [s.camera, `${dayName(dayOf(s.start))}, ${new Date(s.start).toLocaleTimeString()}`, lengthOf(s)].join(" · ");
    const reasons = why(s);
    reasons.open = this.#about.querySelector("details")?.open ?? false;
    const download = `${s.camera} ${s.start.slice(0, 19).replaceAll(":", "-")}.mp4`;
    const save =
      this.#player && el("a", { className: "button", href: `api/sightings/${s.id}/clip.mp4`, download }, "Save the clip");
    const correct = button("Correct or delete", () => correctSightings([s]), "admin");
    const heading = el("div", "grow", el("div", "row", title, reviewOf(s)), el("p", "quiet", facts));
    fill(this.#about, el("div", "row", avatar(cropOf(s), s.name, "large"), heading, el("div", "row", save, correct)), reasons);
  }

  /** @param {Sighting} s */
  #noClip(s) {
    if (this.#problem) return this.#problem;
    if (s.has_clip) return "Loading the clip…";
    const camera = /** @type {{clips?: boolean, clips_problem?: string} | undefined} */ (
      cameras?.find((c) => c.name === s.camera)
    );
    if (camera?.clips_problem) return `No clip: ${camera.clips_problem}.`;
    if (camera?.clips && unsettled(s)) return "The clip is being recorded, and plays as soon as it can.";
    return camera && !camera.clips ? "This camera keeps no clips." : "There is no clip of this sighting.";
  }

  /**
   * Moves take turns, so that each of several quick presses counts.
   * @param {1 | -1} step
   */
  #move(step) {
    const move = async () => {
      const { list, moved } = this.#page;
      const next = this.#sighting ? await list.beside(this.#sighting, step) : list.shown[0];
      if (!this.id) return;
      if (!next)
        return void (document.querySelector("#toasts p") || toast(step > 0 ? "That is the oldest." : "That is the newest."));
      moved(next.id);
      this.show(next.id, next);
    };
    this.#moves = this.#moves.then(() => attempt(move));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.id || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    const onControl = event.target instanceof Element && event.target.closest("button, summary, video");
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      Escape: this.#page.close,
      ArrowLeft: () => this.#move(-1),
      ArrowRight: () => this.#move(1),
      " ": onControl ? undefined : () => this.#player?.toggle(),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  /** @param {boolean} open */
  #cover(open) {
    for (const under of document.querySelectorAll("body > header, body > main")) under.toggleAttribute("inert", open);
    if (!open) return this.#element.remove();
    document.body.append(this.#element);
    this.#element.focus();
  }
}
