/** What `facelive doctor` finds. */
import { api } from "./api.js";
import { button, el, fill, messageOf, sentence } from "./dom.js";
import { section } from "./settings-section.js";

/** @type {Record<string, [string, string]>} */
const marks = { ok: ["good", "ok"], note: ["", "note"], FAIL: ["bad", "failed"] };

/** @param {{name: string, mark: string, text: string}} finding */
function line({ name, mark, text }) {
  const [mood, word] = marks[mark];
  return el("li", {}, el("span", `badge ${mood}`, word), el("div", {}, el("strong", {}, name), el("p", "quiet", text)));
}

export function doctor() {
  const list = el("ul", "stack findings");
  const check = async () => {
    fill(list, el("li", "quiet", "Checking…"));
    try {
      fill(list, ...(await api("GET", "doctor")).map(line));
    } catch (error) {
      fill(list, el("li", "problem", sentence(messageOf(error))));
    }
  };
  check();
  const again = el("div", "row", button("Check again", check));
  return { element: section("Health", "What facelive doctor finds on the server.", list, again), isDirty: () => false };
}
