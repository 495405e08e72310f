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
  element.onclick = async () => {
    if (element.ariaBusy) return;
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
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");

/** @param {string} text */
export function toast(text, className = "") {
  const line = el("p", className, text);
  document.getElementById("toasts")?.append(line);
  setTimeout(() => line.remove(), className ? 8000 : 4000);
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
