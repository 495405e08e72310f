/** Imports a roster: choose it and its photos, see what it would change, and then import just that. */
import { api, path, Refusal } from "./api.js";
import { insist } from "./dialogs.js";
import { button, el, fill, messageOf, sentence } from "./dom.js";
import { count } from "./format.js";
import { pickFiles } from "./pick-files.js";
import { matchPhotos } from "./roster-photos.js";
import { section } from "./settings-section.js";

/**
 * @typedef {import("./roster-photos.js").Row} Row
 * @typedef {import("./roster-photos.js").Match} Match
 * @typedef {{rows: Row[], unused: string[], preview: string}} Plan
 */

const pictures = "image/*,.heic,.heif,.avif";
const sample = "name,id,pin,group,photo\r\nAda Lovelace,A7,4821,Staff,ada.jpg\r\n";

/** @param {File} file */
const isPhoto = (file) => file.type.startsWith("image/") || /\.(hei[cf]|avif)$/i.test(file.name);

/** @returns {import("./drafts.js").Draft} */
export const rosterImport = () => new RosterImport();

class RosterImport {
  /**
   * The file as it was read, so that a later edit of it cannot slip past the preview.
   * @type {{name: string, bytes: Blob, plan: Plan} | undefined}
   */
  #roster;
  /** @type {File[]} */
  #photos = [];
  #stopped = false;
  #status = el("p", { role: "status", tabIndex: -1 });
  #problem = el("p", { className: "problem lines", role: "alert" });
  #body = el("div", "stack");
  element = section(
    "Import a roster",
    "A CSV file with the columns name and id, and perhaps pin, group and photo. Choose its photos along with it: each is " +
      "named as in the photo column, or after the person’s id or name. You see what would change first.",
    this.#status,
    this.#problem,
    this.#body,
  );

  constructor() {
    this.#showStart("");
  }

  isDirty = () => Boolean(this.#roster);

  /**
   * @param {string} status
   * @param {import("./dom.js").Child[]} content
   */
  #show(status, ...content) {
    const focused = this.#body.contains(document.activeElement);
    this.#status.textContent = status;
    this.#problem.textContent = "";
    fill(this.#body, ...content);
    if (focused) this.#status.focus({ preventScroll: true });
  }

  /**
   * @param {string} status
   * @param {import("./dom.js").Child[]} content
   */
  #showStart(status, ...content) {
    const href = `data:text/csv,${encodeURIComponent(sample)}`;
    const choose = button("Choose files…", () => this.#choose(`.csv,.tsv,.txt,${pictures}`));
    this.#show(status, ...content, el("div", "row", choose, el("a", { href, download: "roster.csv" }, "Download an example")));
  }

  /**
   * @param {string} status
   * @param {import("./dom.js").Child[]} content
   */
  #end(status, ...content) {
    [this.#roster, this.#photos] = [undefined, []];
    this.#showStart(status, ...content);
  }

  /** @param {string} accept */
  async #choose(accept) {
    const files = await pickFiles(accept);
    if (!files.length) return;
    const [photos, [list, another]] = [files.filter(isPhoto), files.filter((file) => !isPhoto(file))];
    if (another) {
      this.#problem.textContent = `Choose one roster at a time: neither ${list.name} nor ${another.name} is a photo.`;
      return;
    }
    this.#photos = [...this.#photos.filter((old) => !photos.some(({ name }) => name === old.name)), ...photos];
    if (list) await this.#preview(list.name, list);
    else if (this.#roster) this.#showPreview();
    else this.#showStart(`${count(this.#photos.length, "photo")} chosen. Now choose the roster.`);
  }

  /**
   * @param {string} name
   * @param {Blob} file
   */
  async #preview(name, file) {
    this.#show(`Reading ${name}…`, el("progress", { ariaLabel: "Reading" }));
    try {
      if (file.size > 16 * 2 ** 20) throw new Error("too large: the limit is 16 MB");
      const bytes = new Blob([await file.arrayBuffer()], { type: "text/csv" });
      this.#roster = { name, bytes, plan: await api("POST", "roster/preview", bytes) };
      this.#showPreview();
    } catch (error) {
      this.#roster = undefined;
      this.#showStart(`${name} cannot be imported. Correct it, and choose it again.`);
      this.#problem.textContent = messageOf(error).split("\n").map(sentence).join("\n");
    }
  }

  #showPreview() {
    if (!this.#roster) return;
    const { name, plan } = this.#roster;
    const matches = matchPhotos(plan.rows, this.#photos);
    const used = new Set(matches.flatMap(({ file }) => file ?? []));
    const spare = this.#photos.filter((file) => !used.has(file)).map((file) => file.name);
    const missing = matches.filter((match) => match.problem).length;
    const alike = alikeGroups(plan.rows);
    const anything = used.size > 0 || plan.rows.some((row) => row.result !== "unchanged");
    this.#show(
      `${name}: ${tally(plan.rows, "to add", "to update")}, ${count(used.size, "photo")}. Nothing is imported yet.`,
      plan.unused.length > 0 && el("p", "warn", `These columns are not used: ${some(plan.unused)}.`),
      alike.length > 0 && el("p", "warn", `These are spelt differently, and so are separate groups: ${some(alike)}.`),
      missing > 0 && el("p", "warn", `${count(missing, "row")} will be imported without the photo.`),
      spare.length > 0 && el("p", "warn", `These photos are not used: ${some(spare)}.`),
      sheet(plan.rows, matches),
      used.size > 0 && el("p", "quiet", "Importing a photo records its person’s consent on your word, so ask them first."),
      el(
        "div",
        "row",
        anything && button("Import", () => this.#import(matches), "primary"),
        button("Add photos…", () => this.#choose(pictures)),
        button("Cancel", () => this.#end("")),
      ),
    );
  }

  /** @param {Match[]} matches */
  async #import(matches) {
    if (!this.#roster) return;
    const { name, bytes, plan } = this.#roster;
    const slow = plan.rows.filter((row) => row.new_pin).length > 50 ? " With many PINs this takes a minute or more." : "";
    this.#show(`Importing ${name}…${slow}`, el("progress", { ariaLabel: "Importing" }));
    /** @type {Row[]} */
    let rows;
    try {
      ({ rows } = await api("POST", path`roster?preview=${plan.preview}`, bytes));
    } catch (error) {
      const stale = error instanceof Refusal && error.status === 409;
      if (stale) await this.#preview(name, bytes);
      else this.#showPreview();
      if (this.#roster) this.#problem.textContent = sentence(messageOf(error)) + (stale ? " Check this new preview." : "");
      return;
    }
    const { added, failures } = await this.#addPhotos(
      rows.flatMap((row, i) => (matches[i].file ? [{ row, file: matches[i].file }] : [])),
    );
    this.#end(
      `Imported ${name}: ${tally(rows, "added", "updated")}, ${count(added, "photo")}.${this.#stopped ? " The other photos were not sent." : ""}`,
      failures.length > 0 && el("p", "warn", `${count(failures.length, "photo")} could not be used:`),
      el("ul", "stack", ...failures),
    );
  }

  /** @param {{row: Row, file: File}[]} jobs */
  async #addPhotos(jobs) {
    const progress = el("progress", { max: jobs.length, value: 0, ariaLabel: "Photos sent" });
    const stop = button("Stop", () => {
      this.#stopped = true;
    });
    this.#stopped = false;
    this.#show("The people are imported. Adding their photos: keep this tab open.", progress, el("div", "row", stop));
    const outcome = { added: 0, failures: /** @type {HTMLElement[]} */ ([]) };
    for (const { row, file } of jobs) {
      if (this.#stopped) break;
      const send = (answers = {}) =>
        api("POST", `${path`roster/photos/${row.person ?? ""}`}?ask=true&${new URLSearchParams(answers)}`, file);
      try {
        await send();
        outcome.added++;
      } catch (error) {
        outcome.failures.push(failure(row, file, error, send));
      }
      progress.value++;
    }
    return outcome;
  }
}

/**
 * @param {Row} row
 * @param {File} file
 * @param {unknown} error
 * @param {(answers: object) => Promise<unknown>} send
 */
function failure(row, file, error, send) {
  const several = error instanceof Refusal && error.faces.length > 0;
  const doubt = several || (error instanceof Refusal && error.canForce);
  const reason = el("p", "quiet", `${file.name}: ${several ? "it shows several faces" : messageOf(error)}`);
  const again = button(doubt ? "Review…" : "Try again", async () => {
    if (!(await insist(send))) return;
    reason.textContent = `${file.name} is added.`;
    again.remove();
  });
  again.ariaLabel = `${again.textContent} ${row.name}`;
  const final = error instanceof Refusal && error.status < 500 && !doubt;
  return el(
    "li",
    "row",
    el("div", "grow", el("a", { href: path`#/people/${row.person ?? ""}` }, row.name), reason),
    !final && again,
  );
}

/**
 * @param {Row[]} rows
 * @param {string} added
 * @param {string} updated
 */
const tally = (rows, added, updated) =>
  Object.entries({ added, updated, unchanged: "unchanged" })
    .map(([result, words]) => `${rows.filter((row) => row.result === result).length.toLocaleString()} ${words}`)
    .join(", ");

/**
 * Returns the groups that differ from another only in letter case, width or punctuation.
 * @param {Row[]} rows
 */
function alikeGroups(rows) {
  const plain = (/** @type {string} */ group) =>
    group
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\p{P}]/gu, "");
  const groups = [...new Set(rows.map((row) => row.group))].filter(Boolean);
  const spellings = new Map();
  for (const group of groups) spellings.set(plain(group), (spellings.get(plain(group)) ?? 0) + 1);
  return groups.filter((group) => spellings.get(plain(group)) > 1).map((group) => `“${group}”`);
}

/** @param {string[]} names */
const some = (names) => names.slice(0, 8).join(", ") + (names.length > 8 ? `, and ${names.length - 8} more` : "");

/**
 * Rows that alter somebody, or have a problem, come first, since a long roster would bury them.
 * @param {Row[]} rows
 * @param {Match[]} matches
 */
function sheet(rows, matches) {
  const rank = (/** @type {number} */ i) => (matches[i].problem ? 1 : { updated: 0, added: 2, unchanged: 3 }[rows[i].result]);
  const rest = [...rows.keys()].sort((a, b) => rank(a) - rank(b));
  const body = el("tbody");
  const showMore = () => {
    body.append(...rest.splice(0, 200).map((i) => line(rows[i], matches[i])));
    more.hidden = !rest.length;
  };
  const more = button("Show more rows", showMore, "small");
  showMore();
  const headings = ["Row", "Name", "Id", "Group", "Change", "Photo"].map((text) => el("th", { scope: "col" }, text));
  const table = el("table", {}, el("thead", {}, el("tr", {}, ...headings)), body);
  return el("div", { className: "roster", tabIndex: 0, role: "region", ariaLabel: "What the roster would change" }, table, more);
}

/**
 * @param {Row} row
 * @param {Match} match
 */
function line(row, { file, problem }) {
  /** @param {"name" | "id" | "group"} key */
  const cell = (key) =>
    el(
      "td",
      key,
      el("bdi", {}, row[key]),
      row.was && row.was[key] !== row[key] && el("p", "warn", `was ${row.was[key] || "empty"}`),
    );
  const [words, look] = { added: ["add", "good"], updated: ["update", "bad"], unchanged: ["unchanged", ""] }[row.result];
  const thumbnail = file && el("img", { className: "avatar", alt: "", loading: "lazy", src: URL.createObjectURL(file) });
  if (thumbnail) {
    thumbnail.onload = () => URL.revokeObjectURL(thumbnail.src);
    thumbnail.onerror = () => thumbnail.remove(); // the server reads kinds that a browser does not
  }
  return el(
    "tr",
    {},
    el("td", "number quiet", String(row.row)),
    cell("name"),
    cell("id"),
    cell("group"),
    el("td", "change", el("span", `badge ${look}`, words), row.new_pin && el("p", "quiet", row.was ? "new PIN" : "with a PIN")),
    el(
      "td",
      "photo",
      el("div", "row", thumbnail, file && el("span", "quiet", file.name)),
      problem && el("p", "warn", sentence(problem)),
    ),
  );
}
