/** When and where the cameras saw a person. */
import { api, path } from "./api.js";
import { dayName, dayOf, weekTo } from "./days.js";
import { el } from "./dom.js";
import { count, when } from "./format.js";
import { chart, strip, tallies, total } from "./strips.js";

/**
 * Resolves to the week that ends with their last sighting, or to nothing if they have none.
 * @param {string} person their id
 */
export async function whereabouts(person) {
  /** @type {import("./sighting.js").Sighting[]} */
  const [last] = await api("GET", path`sightings?person=${person}&limit=1`);
  if (!last) return undefined;
  const days = weekTo(dayOf(last.end)).reverse();
  const on = await tallies({ person }, days.toReversed());
  /** @param {Record<string, string>} filters */
  const address = (filters) => `#/activity?${new URLSearchParams({ person, ...filters })}`;
  const strips = days.map((day) => {
    const label = el("a", { href: address({ to: day }) }, dayName(day, { weekday: "short", day: "numeric" }));
    return strip(label, day, on(day), (to) => location.assign(address({ to })));
  });
  const places = on(days[0]).map(({ camera }, i) => {
    const seen = total(days.map((day) => on(day)[i]));
    return el("a", { className: "badge", href: address({ camera }) }, `${camera}: ${count(seen, "sighting")}`);
  });
  const words = last.ongoing ? `In view now, on ${last.camera}` : `Last seen ${when(last.end)}, on ${last.camera}`;
  const title = el("h2", "grow", el("a", { href: address({ sighting: last.id }) }, words));
  return el("section", "card overview", el("div", "row", title, ...places), chart(days[0], strips));
}
