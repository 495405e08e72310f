/** The alerts' two lists. Each is drawn again after a change to either, but for the items that are being edited. */
import { api } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { button, el, fill, messageOf, sentence } from "./dom.js";
import { destinationKind } from "./settings-destinations.js";
import { ruleKind } from "./settings-rules.js";
import { section } from "./settings-section.js";

/**
 * @typedef {import("./form.js").Values} Item
 * @typedef {{destinations: Item[], rules: Item[], people: Item[], cameras: Item[]}} Known
 * @typedef {object} Kind
 * @property {"destinations" | "rules"} key
 * @property {string} noun
 * @property {(item: Item, known: Known) => import("./dom.js").Child[]} describe
 * @property {(item: Item, known: Known) => string} loss what follows from removing it
 * @property {(item: Item | undefined, known: Known, save: (values: Item) => Promise<void>) => import("./form.js").Form} form
 * @property {(item: Item) => Promise<string>} [test]
 */

/** @returns {Promise<Known>} */
async function fetchKnown() {
  const [alerts, people, cameras] = await Promise.all(["alerts", "people", "cameras"].map((name) => api("GET", name)));
  return { ...alerts, people, cameras };
}

class List {
  /** @type {Map<string, {row: HTMLElement, form: import("./form.js").Form}>} by id, which is empty for a new one */
  #open = new Map();
  /** @type {Map<string, HTMLElement>} */
  #results = new Map();
  #list = el("ul", "stack");
  #kind;
  #refresh;

  /**
   * @param {Kind} kind
   * @param {() => Promise<Known>} refresh
   */
  constructor(kind, refresh) {
    this.#kind = kind;
    this.#refresh = refresh;
    const add = button(`Add a ${kind.noun}`, () => this.#edit());
    this.element = el("div", "stack", el("h3", {}, `${sentence(kind.noun).slice(0, -1)}s`), this.#list, el("div", "row", add));
  }

  isDirty = () => [...this.#open.values()].some(({ form }) => form.isDirty());

  /** @param {Known} known */
  draw(known) {
    const items = known[this.#kind.key];
    const rows = items.map((item) => this.#open.get(item.id)?.row ?? this.#summary(item, known));
    const others = [...this.#open].filter(([id]) => !items.some((item) => item.id === id));
    fill(this.#list, ...rows, ...others.map(([, { row }]) => row));
  }

  /** @param {Item} [item] */
  async #edit(item) {
    const [id, address] = [item?.id ?? "", `alerts/${this.#kind.key}`];
    const known = await this.#refresh();
    if (!this.#open.has(id)) {
      const close = async () => {
        this.#open.delete(id);
        this.#results.delete(id);
        await this.#refresh();
      };
      const form = this.#kind.form(item, known, async (values) => {
        await (id ? api("PATCH", `${address}/${id}`, values) : api("POST", address, values));
        await close();
      });
      form.addActions(button("Cancel", close));
      this.#open.set(id, { form, row: el("li", "stack entry", form.show()) });
      this.draw(known);
    }
    this.#open.get(id)?.row.querySelector("input")?.focus();
  }

  /**
   * @param {Item} item
   * @param {Known} known
   */
  #summary(item, known) {
    const { key, describe, loss, test } = this.#kind;
    const result = this.#results.get(item.id) ?? el("p", { role: "status" });
    this.#results.set(item.id, result);
    /** @type {(className: string, textContent: string) => unknown} */
    const say = (className, textContent) => Object.assign(result, { className, textContent });
    const tryIt = async () => {
      say("quiet", "Sending…");
      await test?.(item).then(
        (text) => say("quiet", text),
        (error) => say("problem", sentence(messageOf(error))),
      );
      await this.#refresh();
    };
    const remove = async () => {
      if (!(await confirmLoss(`Remove ${item.name}?`, loss(item, known), "Remove"))) return;
      this.#results.delete(item.id);
      await api("DELETE", `alerts/${key}/${item.id}`).finally(this.#refresh);
    };
    const fixed = item.fixed && el("p", "quiet", "From the settings file: change it there.");
    const row = el(
      "div",
      "row",
      el("div", "grow wide", el("strong", {}, item.name), ...describe(item, known), fixed),
      test && button("Send a test", tryIt, "small"),
      !item.fixed && button("Edit", () => this.#edit(item), "small"),
      !item.fixed && button("Remove", remove, "small danger"),
    );
    return el("li", "stack entry", row, result);
  }
}

export async function alerts() {
  const refresh = async () => {
    const known = await fetchKnown();
    for (const list of lists) list.draw(known);
    return known;
  };
  /** @type {List[]} */
  const lists = [destinationKind, ruleKind].map((kind) => new List(kind, refresh));
  await refresh();
  const purpose = "A message with a picture when somebody comes. Add a destination, and then a rule that sends to it.";
  return {
    element: section("Alerts", purpose, ...lists.map((list) => list.element)),
    isDirty: () => lists.some((list) => list.isDirty()),
  };
}
