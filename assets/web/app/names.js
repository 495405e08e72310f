/** Shows, orders and compares people's names. Searching is the server's, so that every box finds the same. */
import { avatar } from "./dom.js";

/** Orders names as a dictionary does, and as the server's lists are. */
export const byName = new Intl.Collator("en", { sensitivity: "accent" }).compare;

const loosely = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true }).compare;

/** @param {string} name */
const tidy = (name) => name.trim().replace(/\s+/g, " ");

/**
 * Whether two names differ at most in letter case.
 * @param {string} a
 * @param {string} b
 */
export const sameName = (a, b) => byName(tidy(a), tidy(b)) === 0;

/**
 * Whether one name may be another spelling of the other.
 * @param {string} a
 * @param {string} b
 */
export const nearlySameName = (a, b) => loosely(a, b) === 0;

/**
 * A name, with what tells it from a namesake's.
 * @param {{name: string, tag?: string}} person
 */
export const labelOf = ({ name, tag }) => (tag ? `${name} #${tag}` : name);

/** How often a portrait has been changed here. A browser would else show the picture that it has for that address. */
let changes = 0;
export const portraitChanged = () => changes++;

/** @param {import("./api.js").Person} p */
export const portraitOf = (p, size = "large") =>
  avatar(p.photos > 0 && `api/people/${p.id}/portrait.jpg?v=${p.photos}.${changes}`, p.name, size);
