/** Days and times in this browser's time zone. As text they are as in a form: 2026-03-31, or 2026-03-31T08:30. */

/** @param {string | number | Date} time */
export function localText(time) {
  const date = new Date(time);
  return new Date(date.getTime() - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
}

/** @param {string | number | Date} time */
export const dayOf = (time) => localText(time).slice(0, 10);

export const today = () => dayOf(Date.now());

/**
 * The start of a day, or of one so many days later. Not all are 24 hours long.
 * @param {string} day
 */
export function midnight(day, later = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return date.setHours(0, 0, 0, 0);
}

/**
 * @param {string} day
 * @param {number} later
 */
export const addDays = (day, later) => dayOf(midnight(day, later));

/**
 * The seven days that end with one.
 * @param {string} last
 */
export const weekTo = (last) => [-6, -5, -4, -3, -2, -1, 0].map((later) => addDays(last, later));

/**
 * The first or the last millisecond of a day or a minute. It is NaN for other text.
 * @param {string} text
 * @param {boolean} last
 */
export function edgeOf(text, last) {
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return last ? midnight(text, 1) - 1 : midnight(text);
  return /^\d{4}-\d\d-\d\dT/.test(text) ? Date.parse(text) + (last ? 59_999 : 0) : Number.NaN;
}

/**
 * @param {string} day
 * @param {Intl.DateTimeFormatOptions} format for days before yesterday
 */
export function dayName(day, format = { weekday: "long", day: "numeric", month: "long" }) {
  if (day === today()) return "Today";
  if (day === addDays(today(), -1)) return "Yesterday";
  const year = day.slice(0, 4) === today().slice(0, 4) || !format.month ? undefined : "numeric";
  return new Date(midnight(day)).toLocaleDateString([], { ...format, year });
}
