/** Numbers and times, in words. */

/**
 * @param {number} n
 * @param {string} one
 */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

/**
 * The time of day, with the date unless it is today.
 * @param {string | number} time
 */
export function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string | number | Date} time */
export const timeOfDay = (time) => hoursAndMinutes.format(new Date(time));

// Making a format costs far more than using one.
const hoursAndMinutes = new Intl.DateTimeFormat([], { timeStyle: "short" });

/**
 * @param {string} start
 * @param {string} end
 */
export const lasting = (start, end) => span((Date.parse(end) - Date.parse(start)) / 1000);

/** @param {number} seconds */
export function span(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * A time within a video.
 * @param {number} seconds
 */
export function clock(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((n) => String(Math.floor(n)).padStart(2, "0"));
  return parts.join(":").replace(/^(00:)?0?/, "");
}

/** @param {number} confidence */
export const percent = (confidence) => `${Math.min(Math.round(100 * confidence), 99)}% sure`;

/** @param {string} source */
export const fileName = (source) => source.slice(source.lastIndexOf("/") + 1);

/**
 * The file or the camera in which a face was seen.
 * @param {{video: string | null, source: string}} seen
 */
export const placeOf = ({ video, source }) => (video ? fileName(source) : source);

/**
 * When a face was seen. A camera's times are Unix seconds.
 * @param {{video: string | null, start: number, end: number}} seen
 */
export const timeOf = ({ video, start, end }) => (video ? `${clock(start)} to ${clock(end)}` : when(1000 * start));

/** @param {{name?: string | null, status: string, flaw?: string}} face */
export function who(face) {
  if (face.name) return face.name;
  if (face.status === "unknown") return "Unknown";
  return face.flaw ? `Undecided: ${face.flaw}` : "Undecided";
}
