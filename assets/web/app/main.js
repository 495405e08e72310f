/** Shows the page that the address names. */
import { activity } from "./activity.js";
import { status } from "./api.js";
import { attendance } from "./attendance.js";
import { el, empty, fill, messageOf, sentence } from "./dom.js";
import { connect, feed } from "./feed.js";
import { live } from "./live.js";
import { people } from "./people.js";
import { person } from "./person.js";
import { stranger, strangers } from "./strangers.js";
import { kiosk } from "./tablets.js";
import { video } from "./timeline.js";
import { videos } from "./videos.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [place, query] = location.hash.slice(2).split("?");
  const [section, id] = place.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · facelive`;
  }
  // Each page gets an element of its own, so a slow one cannot draw over the next.
  const page = el("main", { tabIndex: -1 });
  document.querySelector("main")?.replaceWith(page);
  page.focus({ preventScroll: true });
  try {
    if (section === "people") await (id ? person(page, id) : people(page));
    else if (section === "activity") await activity(page, new URLSearchParams(query), signal);
    else if (section === "strangers") await (id ? stranger(page, id) : strangers(page));
    else if (section === "videos" && id) await video(page, id, Number(new URLSearchParams(query).get("t")) || 0, signal);
    else if (section === "videos") await videos(page, signal);
    else if (section === "attendance") await attendance(page, signal);
    else if (section === "kiosk") await kiosk(page);
    else live(page, signal);
  } catch (error) {
    fill(page, empty("This page cannot be shown", sentence(messageOf(error)), el("a", { href: "#/" }, "Go to Live")));
  }
}

/**
 * @param {string} id
 * @param {boolean} shown
 */
const banner = (id, shown) => document.getElementById(id)?.toggleAttribute("hidden", !shown);

feed.addEventListener("lost", () => banner("lost", true));
feed.addEventListener("open", async () => {
  banner("lost", false);
  const server = await status();
  banner("classic", server.pack === "classic");
  for (const link of document.querySelectorAll("[data-kiosk]"))
    link.toggleAttribute("hidden", link.getAttribute("data-kiosk") !== String(server.kiosk));
});
addEventListener("hashchange", route);
connect();
route();
