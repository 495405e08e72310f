/** Who is on screen in a video, and when. */
import { avatar, el } from "./dom.js";
import { clock, span } from "./format.js";
import { nameOf } from "./video-boxes.js";

/** @typedef {import("./api.js").Appearance} Appearance */

/**
 * A row for each person and stranger.
 * @param {import("./video.js").Video} v
 * @param {(seconds: number) => void} [seek]
 */
export function lanes(v, seek) {
  /** @param {number} time */
  const share = (time) => `${(100 * time) / v.length}%`;
  /** @param {Appearance} a */
  const bar = (a) => {
    const label = `${nameOf(a)}, ${clock(a.start)} to ${clock(a.end)}`;
    const element = el("button", {
      className: a.name ? "named" : "",
      title: label,
      ariaLabel: label,
      onclick: () => seek?.(a.start),
    });
    Object.assign(element.style, { left: share(a.start), width: share(a.end - a.start) });
    return element;
  };
  return byWhom(v.appearances).map(([href, seen]) => {
    const lane = el("div", "lane", ...seen.map(bar));
    lane.onclick = (event) => event.target === lane && seek?.((v.length * event.offsetX) / lane.clientWidth);
    const who = el(
      "a",
      { href },
      el("strong", { dir: "auto" }, nameOf(seen[0])),
      !v.photo && el("span", "quiet", span(screenTime(seen))),
    );
    return el("li", {}, avatar(`api/tracks/${seen[0].id}/crop.jpg`, seen[0].name), who, !v.photo && lane);
  });
}

/**
 * Groups appearances by the page of whom they show: people first, and those longest on screen first.
 * @param {Appearance[]} appearances
 */
function byWhom(appearances) {
  /** @type {Map<string, Appearance[]>} */
  const groups = new Map();
  for (const a of appearances) {
    const place = a.person ? `#/people/${a.person}` : `#/strangers/${a.stranger ?? ""}`;
    const group = groups.get(place) ?? [];
    group.push(a);
    groups.set(place, group);
  }
  return [...groups].sort(([, a], [, b]) => Number(!a[0].name) - Number(!b[0].name) || screenTime(b) - screenTime(a));
}

/** @param {Appearance[]} seen */
const screenTime = (seen) => seen.reduce((sum, a) => sum + a.end - a.start, 0);
