/** The Videos page's filters. They live in the address, so that a view can be linked to. */
import { edgeOf } from "./days.js";
import { el } from "./dom.js";

/**
 * @param {URLSearchParams} given
 * @param {import("./api.js").Person[]} people
 * @param {() => void} changed
 */
export function videoFilters(given, people, changed) {
  /** @param {string[][]} options values and labels */
  const select = (...options) => el("select", {}, ...options.map(([value, text]) => el("option", { value }, text)));
  const day = () => el("input", { type: "date", min: "1900-01-01", max: "9999-12-31" });
  const fields = {
    q: el("input", { type: "search", placeholder: "File or folder name", ariaLabel: "Search by file name" }),
    person: select(["", "Anyone"], ...people.map((p) => [p.id, p.name])),
    strangers: select(["", "With or without"], ["true", "With strangers"]),
    kind: select(["", "Videos and photos"], ["video", "Videos"], ["photo", "Photos"]),
    from: day(),
    to: day(),
  };
  const chosen = () => Object.entries(fields).flatMap(([key, { value }]) => (value ? [[key, value]] : []));
  const summary = el("summary");
  const clearButton = el("button", { onclick: () => clear() }, "Clear");
  const show = () => {
    const query = new URLSearchParams(chosen());
    const folded = query.size - Number(query.has("q"));
    [clearButton.hidden, summary.textContent] = [query.size === 0, folded ? `Filters (${folded})` : "Filters"];
    if (location.hash.split("?")[0] === "#/videos") history.replaceState(null, "", query.size ? `#/videos?${query}` : "#/videos");
  };
  const change = () => {
    show();
    changed();
  };
  const clear = () => {
    for (const field of Object.values(fields)) field.value = "";
    change();
  };
  for (const [key, field] of Object.entries(fields)) {
    field.name = key;
    field.value = given.get(key) ?? "";
    field.value ||= ""; // a value that it cannot take, such as somebody who has been erased, leaves a list blank
    field.oninput = () => field.validity.valid && change(); // a year is typed digit by digit
  }
  show();
  const labels = { Person: fields.person, Strangers: fields.strangers, Kind: fields.kind, From: fields.from, To: fields.to };
  const controls = el(
    "div",
    "filters",
    ...Object.entries(labels).map(([label, field]) => el("label", {}, label, field)),
    clearButton,
  );
  return {
    search: fields.q,
    // On a phone, they would fill the first screen.
    element: el("details", { className: "video-filters", open: matchMedia("(width >= 40rem)").matches }, summary, controls),
    clear,
    /** For the API, with the days as this browser's. */
    query: () =>
      new URLSearchParams(
        chosen().map(([key, value]) => [
          key,
          key === "from" || key === "to" ? new Date(edgeOf(value, key === "to")).toISOString() : value,
        ]),
      ),
  };
}
