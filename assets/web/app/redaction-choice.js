/** The form that says whom a redaction hides, and how. */
import { api, path } from "./api.js";
import { attempt, avatar, el } from "./dom.js";

/**
 * @param {import("./redaction.js").Choice} choice is changed in place
 * @param {import("./api.js").Person[]} people
 * @param {() => unknown} changed
 */
export function choiceForm(choice, people, changed) {
  let mode = choice.hide.length ? "hide" : choice.keep.length ? "keep" : "all";
  const chosen = new Set([...choice.keep, ...choice.hide]);
  const advice = el("p", "quiet");
  const draw = () => {
    picker.hidden = mode === "all";
    advice.textContent = adviceOn(
      mode,
      people.filter((p) => chosen.has(p.id)).map((p) => p.name),
      people.length,
    );
  };
  const apply = () => {
    choice.keep = mode === "keep" ? [...chosen] : [];
    choice.hide = mode === "hide" ? [...chosen] : [];
    draw();
    changed();
  };
  const picker = peoplePicker(people, chosen, apply);
  const modes = radios("Hide", { all: "Everybody", keep: "Everybody except…", hide: "Only…" }, mode, (value) => {
    mode = value;
    apply();
  });
  const styles = radios("Style", { blur: "Blur", mosaic: "Mosaic", fill: "Solid fill" }, choice.style, (value) => {
    choice.style = value;
    changed();
  });
  modes.classList.add("column");
  draw();
  return el("div", "card stack", modes, picker, advice, styles);
}

/**
 * @param {import("./api.js").Person[]} people
 * @param {Set<string>} chosen is changed in place
 * @param {() => void} changed
 */
function peoplePicker(people, chosen, changed) {
  /** @param {import("./api.js").Person} p */
  const line = (p) => {
    const onchange = () => {
      if (!chosen.delete(p.id)) chosen.add(p.id);
      changed();
    };
    const tick = el("input", { type: "checkbox", checked: chosen.has(p.id), onchange });
    return el("label", {}, tick, avatar(path`api/people/${p.id}/portrait.jpg`, p.name), el("strong", {}, p.name));
  };
  const inOrder = [...people.filter((p) => chosen.has(p.id)), ...people.filter((p) => !chosen.has(p.id))];
  const lines = new Map(inOrder.map((p) => [p.id, line(p)]));
  const search = el("input", { type: "search", placeholder: "Search by name", ariaLabel: "Search by name" });
  search.oninput = () =>
    attempt(async () => {
      const words = search.value;
      /** @type {import("./api.js").Person[]} */
      const found = await api("GET", path`people?q=${words}`);
      const ids = new Set(found.map((p) => p.id));
      if (words === search.value) for (const [id, label] of lines) label.hidden = !ids.has(id);
    });
  const few = 4;
  return el("div", "stack", people.length > few && search, el("div", "who", ...lines.values()));
}

/**
 * @param {string} mode
 * @param {string[]} chosen their names
 * @param {number} enrolled
 */
function adviceOn(mode, chosen, enrolled) {
  if (mode === "all") return "";
  if (enrolled === 0) return "Nobody is enrolled, so every face is hidden. You can still keep single tracks.";
  if (chosen.length === 0) return "Until you tick somebody, every face is hidden.";
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(chosen);
  return mode === "keep" ? `A face stays only if it is surely ${names}.` : `Every face that may be ${names} is hidden.`;
}

/**
 * @param {string} title
 * @param {Record<string, string>} labels by value
 * @param {string} current
 * @param {(value: string) => void} picked
 */
export function radios(title, labels, current, picked) {
  const options = Object.entries(labels).map(([value, label]) =>
    el(
      "label",
      {},
      el("input", { type: "radio", name: title, checked: value === current, onchange: () => picked(value) }),
      el("span", {}, label),
    ),
  );
  return el("fieldset", "row radios", el("legend", {}, title), ...options);
}
