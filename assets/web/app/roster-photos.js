/** Finds each row's photo among the files that were picked with a roster. A wrong face is worse than none, so any doubt gives none. */

/**
 * @typedef {{name: string, id: string, group: string}} Entry
 * @typedef {Entry & {row: number, result: "added" | "updated" | "unchanged", person?: string, was?: Entry, new_pin: boolean,
 *   photo: string, no_face?: string}} Row
 * @typedef {{file?: File, problem?: string}} Match
 */

/** @param {string} text */
const fold = (text) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** @param {string} path */
const fileName = (path) => path.split(/[/\\]/).at(-1) ?? "";

/**
 * @param {File[]} files
 * @param {(file: File) => unknown} keyOf
 */
function grouped(files, keyOf) {
  /** @type {Map<unknown, File[]>} */
  const groups = new Map();
  for (const file of files) groups.set(keyOf(file), [...(groups.get(keyOf(file)) ?? []).slice(0, 1), file]); // two are enough to be a doubt
  return groups;
}

/**
 * A row's photo is the file that its cell names. With an empty cell, it is the one that is named after its id or its name.
 * @param {Row[]} rows
 * @param {File[]} files
 * @returns {Match[]} one for each row
 */
export function matchPhotos(rows, files) {
  const byName = grouped(files, (file) => file.name.normalize().toLowerCase());
  const byStem = grouped(files, (file) => fold(file.name.replace(/\.[^.]*$/, "")));
  const candidates = rows.map(({ photo, id, name }) => {
    if (!photo) return byStem.get(fold(id)) ?? byStem.get(fold(name)) ?? [];
    return byName.get(fileName(photo).normalize().toLowerCase()) ?? byStem.get(fold(fileName(photo))) ?? [];
  });
  const claims = grouped(candidates.flat(), (file) => file);
  return rows.map((row, i) => {
    const [file, second] = candidates[i];
    if (row.no_face && (file || row.photo)) return { problem: `left out, since ${row.no_face}` };
    if (!file) return row.photo ? { problem: `no chosen photo is called ${fileName(row.photo)}` } : {};
    if (second) return { problem: `left out, since both ${file.name} and ${second.name} fit` };
    return claims.get(file)?.length === 1 ? { file } : { problem: `left out, since ${file.name} fits another row too` };
  });
}
