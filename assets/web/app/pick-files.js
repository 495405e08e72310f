/** Asks for files from this device. */
import { el } from "./dom.js";

/**
 * @param {string} accept
 * @returns {Promise<File[]>}
 */
export function pickFiles(accept, multiple = true) {
  const input = el("input", { type: "file", multiple, hidden: true, accept });
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.click();
  });
}
