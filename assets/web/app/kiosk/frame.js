/** What is always there: the site's name and logo, the clock, the languages, and what the camera does. */
import { el, fill } from "../dom.js";
import { icon } from "./icons.js";
import { clockText, language, say, setup, wallTime } from "./words.js";

const [site, clock, footer] = ["#site", "#clock", "footer"].map((s) => /** @type {HTMLElement} */ (document.querySelector(s)));

/** @param {(tag: string) => void} choose is told of a press on a language */
export function drawFrame(choose) {
  const name = setup.site_name;
  document.title = name || "facelive kiosk";
  const logo = el("img", {
    alt: "",
    className: setup.logo && "logo",
    src: setup.logo ? `logo?${setup.logo}` : "../app/icon.svg",
  });
  fill(site, logo, el("strong", { dir: "auto" }, name || (setup.logo ? "" : "facelive")));
  const choices = setup.languages.map(({ tag, name }) =>
    el(
      "button",
      { lang: tag, ariaPressed: String(tag === language.tag), onclick: () => choose(tag) },
      name || (new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag),
    ),
  );
  const hadFocus = footer.contains(document.activeElement);
  fill(
    footer,
    say("privacy") && el("p", "privacy", icon("shield"), say("privacy")),
    choices.length > 1 && el("div", { className: "languages", role: "group", ariaLabel: say("choose_language") }, ...choices),
  );
  if (hadFocus) choices[setup.languages.indexOf(language)].focus();
  drawClock();
}

/** How far the site's wall clock is ahead of this device's, which may be wrong. */
let ahead = Number.NaN;

/** @param {string} now the server's time */
export function setClock(now) {
  ahead = wallTime(now).getTime() - Date.now();
  drawClock();
}

function drawClock() {
  if (Number.isNaN(ahead)) return;
  const wall = new Date(Date.now() + ahead);
  const time = clockText(wall);
  const day = wall.toLocaleDateString(language.tag, { weekday: "long", day: "numeric", month: "long", timeZone: "UTC" });
  if (clock.textContent !== time + day) fill(clock, el("time", {}, time), el("span", {}, day));
}
setInterval(drawClock, 1000);
