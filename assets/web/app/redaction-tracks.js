/** A redaction's tracks, each with its face, its verdict, its doubts and a flip. */
import { avatar, button, el, fill, sentence } from "./dom.js";
import { clock, who } from "./format.js";
import { radios } from "./redaction-choice.js";

/** @typedef {import("./redaction.js").Track} Track */

const pageSize = 60;

/** @type {Record<string, (track: Track) => boolean>} */
const filters = { all: () => true, doubts: (t) => t.doubts.length > 0, kept: (t) => !t.hidden, flipped: (t) => t.flipped };

export class TrackList {
  #list = el("ul", "tracks");
  #foot = el("div");
  #filter = "all";
  #limit = pageSize;
  #photo = false;
  #drawn = "";
  /** @type {Track[]} */
  #tracks = [];

  /**
   * @param {string} route
   * @param {import("./redaction.js").Choice} choice is changed in place
   * @param {() => unknown} changed
   * @param {(track: Track) => void} point shows a track in the preview
   */
  constructor(route, choice, changed, point) {
    this.route = route;
    this.choice = choice;
    this.changed = changed;
    this.point = point;
    const filter = radios(
      "Show",
      { all: "All", doubts: "With doubts", kept: "Kept", flipped: "Changed by you" },
      "all",
      (value) => {
        [this.#filter, this.#limit] = [value, pageSize];
        this.#draw();
      },
    );
    this.element = el(
      "section",
      "stack redaction-tracks",
      el("div", "row", el("h2", "grow", "Tracks"), filter),
      this.#list,
      this.#foot,
    );
  }

  /** @param {import("./redaction.js").Review} review */
  show({ tracks, photo }) {
    const now = JSON.stringify(tracks);
    if (now === this.#drawn) return;
    [this.#drawn, this.#tracks, this.#photo] = [now, tracks, photo];
    this.element.hidden = tracks.length === 0;
    this.#draw();
  }

  /** Cards that have not changed stay, with their pictures. */
  #draw() {
    const tracks = this.#tracks.filter(filters[this.#filter]);
    const old = new Map([...this.#list.querySelectorAll("li")].map((card) => [card.dataset.shows, card]));
    const focused = this.#list.contains(document.activeElement) && document.activeElement?.id;
    fill(this.#list, ...tracks.slice(0, this.#limit).map((t) => old.get(JSON.stringify(t)) ?? this.#card(t)));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    const more = () => {
      this.#limit += pageSize;
      this.#draw();
    };
    fill(
      this.#foot,
      tracks.length === 0 && el("p", "quiet", "There are none."),
      tracks.length > this.#limit && button("Show more", more),
    );
  }

  /** @param {Track} t */
  #card(t) {
    const face = el(
      "button",
      {
        type: "button",
        id: `show-${t.track}`,
        className: "pick",
        ariaLabel: `Show track ${t.track} in the picture`,
        onclick: () => this.point(t),
      },
      avatar(`api/${this.route}/tracks/${t.track}/face.jpg?of=${t.key}`, null, "large"),
    );
    const flip = button(
      t.hidden ? "Keep" : "Hide",
      () => {
        if (t.flipped) delete this.choice.flips[t.key];
        else this.choice.flips[t.key] = !t.hidden;
        return this.changed();
      },
      "small",
    );
    Object.assign(flip, { id: `flip-${t.track}`, ariaLabel: `${flip.textContent} track ${t.track}` });
    const badge = el("span", `badge ${t.hidden ? "" : "good"}`, (t.hidden ? "Hidden" : "Kept") + (t.flipped ? " by you" : ""));
    const facts = el(
      "div",
      "stack",
      el("strong", {}, who(t)),
      el("span", "quiet", this.#photo ? `Track ${t.track}` : `Track ${t.track} · ${clock(t.start)} to ${clock(t.end)}`),
      el("div", "row", badge, flip),
      ...t.doubts.map((doubt) => el("p", "warn", sentence(doubt))),
    );
    const card = el("li", "card", face, facts);
    card.dataset.shows = JSON.stringify(t);
    return card;
  }
}
