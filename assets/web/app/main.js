/** Shows the page that the address names. */
import { showAccount } from "./account.js";
import { accounts } from "./accounts.js";
import { activity } from "./activity.js";
import { Refusal, status } from "./api.js";
import { attendance } from "./attendance.js";
import { rollCall } from "./attendance-roll-call.js";
import { banner, checkHealth } from "./banners.js";
import { cameraPages } from "./cameras.js";
import { corrections } from "./corrections.js";
import { button, el, empty, fill, messageOf, sentence } from "./dom.js";
import { connect, feed } from "./feed.js";
import { folders } from "./folders.js";
import { watchJobs } from "./jobs.js";
import { kiosk } from "./kiosk-page.js";
import { live } from "./live.js";
import { people } from "./people.js";
import { person } from "./person.js";
import { move, restore } from "./place.js";
import { redaction } from "./redaction.js";
import { refresh, refreshBy } from "./refresh.js";
import { settings } from "./settings.js";
import { stranger, strangers } from "./strangers.js";
import { video } from "./video.js";
import { videos } from "./videos.js";

let leaving = new AbortController();

/** @param {boolean} again means a refresh, during which the page stays as it was */
async function route(again) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  refreshBy(() => route(true), signal); // unless the page has a better way
  const [place, query] = location.hash.slice(2).split("?");
  const [section, id] = place.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · facelive`;
  }
  // Each page gets an element of its own, so a slow one cannot draw over the next.
  const page = el("main", { tabIndex: -1 });
  const show = () => {
    document.querySelector("main")?.replaceWith(page);
    page.focus({ preventScroll: true });
  };
  if (!again) {
    show();
    scrollTo(0, 0);
  }
  try {
    await draw(page, section, id, new URLSearchParams(query), signal);
  } catch (error) {
    if (signal.aborted) return;
    // A change may have removed the very person or stranger whom the page is about.
    if (again && (id || query) && error instanceof Refusal && error.status === 404) return location.replace(`#/${section}`);
    /** @type {HTMLElement[]} */
    const actions = [el("a", { className: "button", href: "#/" }, "Go to Live")];
    const forbidden = error instanceof Refusal && error.status === 403;
    if (!forbidden) actions.unshift(button("Retry", () => route(true), "primary"));
    fill(page, empty("This page cannot be shown", sentence(messageOf(error)), ...actions));
    feed.addEventListener("open", refresh, { signal });
  }
  if (signal.aborted) return;
  if (again) show();
  else restore(page, signal);
}

/**
 * @param {HTMLElement} page
 * @param {string} section
 * @param {string | undefined} id
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
function draw(page, section, id, query, signal) {
  if (section === "people") return id ? person(page, id, signal) : people(page, signal);
  if (section === "activity") return activity(page, query, signal);
  if (section === "strangers") return id ? stranger(page, id) : strangers(page, signal);
  if (section === "videos" && id === "folders") return folders(page, signal);
  if (section === "videos" && id && query.has("redact")) return redaction(page, id, signal);
  if (section === "videos") return id ? video(page, id, Number(query.get("t")) || 0, signal) : videos(page, query, signal);
  if (section === "corrections") return corrections(page, query.get("person"));
  if (section === "attendance") return id === "in" ? rollCall(page, signal) : attendance(page, query, signal);
  if (section === "kiosk") return kiosk(page, signal);
  if (section === "cameras") return cameraPages(page, id, query, signal);
  if (section === "settings") return settings(page, signal);
  if (section === "accounts") return accounts(page, signal);
  return live(page, signal);
}

feed.addEventListener("lost", () => banner("lost", true));
feed.addEventListener("open", async () => {
  banner("lost", false);
  checkHealth();
  const server = await status().catch(() => {}); // the feed is about to say that the server is gone
  if (!server) return;
  showAccount(server);
  banner("classic", server.pack === "classic");
  for (const link of document.querySelectorAll("[data-needs]"))
    link.toggleAttribute("hidden", !(link.getAttribute("data-needs") === "kiosk" ? server.kiosk : server.watch));
});
// This comes before every hashchange, and also between two entries of the history that have one address.
addEventListener("popstate", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close(); // its question was about the page before
});
addEventListener("hashchange", (change) => {
  move(change);
  route(false);
});
const menu = /** @type {HTMLButtonElement} */ (document.getElementById("menu"));
addEventListener("click", ({ target }) => {
  menu.ariaExpanded = String(target === menu && menu.ariaExpanded !== "true"); // any other click closes it
});
setInterval(checkHealth, 10_000);
connect();
watchJobs();
route(false);
