/** Numbers and times, in words. */

/**
 * @param {number} n
 * @param {string} one
 */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

/**
 * The time of day, with the date unless it is today.
 * @param {string} time
 */
export function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {string} start
 * @param {string} end
 */
export function lasting(start, end) {
  const seconds = Math.max(1, Math.round((Date.parse(end) - Date.parse(start)) / 1000));
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${seconds} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {{name?: string | null, status: string, flaw?: string}} face */
export function who(face) {
  if (face.name) return face.name;
  if (face.status === "unknown") return "Unknown";
  return face.flaw ? `Undecided: ${face.flaw}` : "Undecided";
}
