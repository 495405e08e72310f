/** Geometry in fractions of a picture. */

/** @typedef {[number, number]} Point */

/** @param {number} n */
const tidy = (n) => Math.round(1e4 * Math.min(1, Math.max(0, n))) / 1e4;

/** @type {(x: number, y: number) => Point} */
export const point = (x, y) => [tidy(x), tidy(y)];

/** @type {(a: Point, b: Point) => Point[]} */
export const box = (a, b) => [a, [b[0], a[1]], b, [a[0], b[1]]];

/** @param {Point[]} points */
export function middle(points) {
  const mean = (/** @type {number} */ axis) => points.reduce((sum, p) => sum + p[axis], 0) / points.length;
  return point(mean(0), mean(1));
}

/**
 * Moves points together, as far as the picture's edge lets them.
 * @param {Point[]} points
 * @param {number[]} by
 */
export function moved(points, by) {
  const [dx, dy] = by.map((d, axis) => {
    const places = points.map((p) => p[axis]);
    return Math.min(Math.max(d, -Math.min(...places)), 1 - Math.max(...places));
  });
  return points.map(([x, y]) => point(x + dx, y + dy));
}

/**
 * Returns where points are once the picture is turned clockwise.
 * @param {Point[]} points
 * @param {number} degrees a multiple of 90
 * @returns {Point[]}
 */
export function turned(points, degrees) {
  if (degrees % 360 === 0) return points;
  const once = points.map(([x, y]) => point(1 - y, x));
  return turned(once, degrees - 90);
}
