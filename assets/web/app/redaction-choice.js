/** The form that says whom a redaction hides, and how. */
import { path } from "./api.js";
import { avatar, el, fill } from "./dom.js";

/**
 * @param {import("./redaction.js").Choice} choice is changed in place
 * @param {import("./api.js").Person[]} people
 * @param {() => unknown} changed
 */
export function choiceForm(choice, people, changed) {
  let mode = choice.hide.length ? "hide" : choice.keep.length ? "keep" : "all";
  let chosen = [...choice.keep, ...choice.hide];
  const list = el("ul", "chosen");
  const add = el("select", { ariaLabel: "Add a person" });
  const advice = el("p", "quiet");
  const draw = () => {
    const rest = people.filter((p) => !chosen.includes(p.id));
    list.hidden = mode === "all";
    add.hidden = mode === "all" || rest.length === 0;
    fill(list, ...people.filter((p) => chosen.includes(p.id)).map(line));
    fill(add, new Option("Add a person…", ""), ...rest.map((p) => new Option(p.name, p.id)));
    advice.textContent = adviceOn(mode, chosen.length, people.length);
  };
  const apply = () => {
    choice.keep = mode === "keep" ? chosen : [];
    choice.hide = mode === "hide" ? chosen : [];
    draw();
    changed();
  };
  /** @param {import("./api.js").Person} p */
  const line = (p) => {
    const onclick = () => {
      chosen = chosen.filter((id) => id !== p.id);
      apply();
      add.focus();
    };
    const remove = el("button", { type: "button", className: "small", ariaLabel: `Take ${p.name} off the list`, onclick }, "×");
    return el("li", "row", avatar(path`api/people/${p.id}/portrait.jpg`, p.name), el("strong", "grow", p.name), remove);
  };
  add.onchange = () => {
    chosen = [...chosen, add.value];
    apply();
  };
  const modes = radios("Hide", { all: "Everybody", keep: "Everybody except…", hide: "Only…" }, mode, (value) => {
    mode = value;
    apply();
  });
  const styles = radios("Style", { blur: "Blur", mosaic: "Mosaic", fill: "Solid fill" }, choice.style, (value) => {
    choice.style = value;
    changed();
  });
  draw();
  return el("div", "card stack", modes, list, add, advice, styles);
}

/**
 * @param {string} mode
 * @param {number} chosen
 * @param {number} enrolled
 */
function adviceOn(mode, chosen, enrolled) {
  if (mode === "all") return "";
  if (enrolled === 0) return "Nobody is enrolled, so every face is hidden. You can still keep single tracks.";
  if (chosen === 0) return "Until you add somebody, every face is hidden.";
  return mode === "keep" ? "A face stays only if it is surely theirs." : "A face that may be theirs is hidden too.";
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
