/** Builds elements. Strings always become text, so no name can become markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] or a class name
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * A button that ignores clicks while its action runs, and shows any failure.
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(label, action, className = "") {
  const element = el("button", { type: "button", className }, label);
  element.onclick = async (event) => {
    // The second click of a double one may land on a button that has just taken the first one's place.
    if (element.ariaBusy || event.detail > 1) return;
    element.ariaBusy = "true";
    await attempt(action);
    element.ariaBusy = null;
  };
  return element;
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(sentence(messageOf(error)), "failure");
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
export const sentence = (text) =>
  (text.startsWith("facelive") ? text : text.charAt(0).toUpperCase() + text.slice(1)) + (/[.?…]$/.test(text) ? "" : ".");

/** @param {string} text */
export function toast(text, className = "") {
  const line = el("p", className, text);
  document.getElementById("toasts")?.append(line);
  setTimeout(() => line.remove(), className ? 8000 : 4000);
}

/**
 * A toast that stays long enough to be acted on, and for as long as it is pointed at or a dialog covers it.
 * @param {string} text
 * @param {Child} [action]
 */
export function lastingToast(text, action) {
  const [milliseconds, most] = [20_000, 3];
  const close = el("button", { className: "small", ariaLabel: "Close", onclick: () => line.remove() }, "×");
  const line = el("p", "lasting", el("span", {}, text), action, close);
  const expire = () => {
    const held = line.matches(":hover, :focus-within") || document.querySelector("dialog[open]");
    if (line.isConnected && held) setTimeout(expire, 4000);
    else line.remove();
  };
  setTimeout(expire, milliseconds);
  document.getElementById("toasts")?.append(line);
  for (const old of [...document.querySelectorAll("#toasts .lasting:not(.sending)")].slice(0, -most)) old.remove();
  return line;
}

/**
 * A face, or the first letter of a name where there is no picture.
 * @param {string | false} source
 * @param {string | null} name
 */
export function avatar(source, name, size = "") {
  const letter = el("span", { className: `avatar ${size}`, ariaHidden: "true" }, name ? [...name][0] : "?");
  if (!source) return letter;
  const picture = el("img", { className: letter.className, loading: "lazy", alt: "", src: source });
  picture.onerror = () => picture.replaceWith(letter);
  return picture;
}

/**
 * @param {string} title
 * @param {string} advice
 * @param {Child[]} actions
 */
export function empty(title, advice, ...actions) {
  return el("div", "card empty", el("h2", {}, title), el("p", {}, advice), el("div", "row", ...actions));
}

/**
 * Resolves after a time, or at once when the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}
