/** Questions for the user. Each resolves to undefined if they cancel. */
import { api, path, Refusal } from "./api.js";
import { avatar, button, el, messageOf, sentence } from "./dom.js";
import { labelOf, portraitOf } from "./names.js";
import { nameInput, personPicker } from "./person-picker.js";

/**
 * Resolves to the value of the button that was pressed.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {string} [action] the main button's label
 * @returns {Promise<string | undefined>}
 */
export function ask(title, content, action, className = "primary") {
  const cancel = button("Cancel", () => dialog.close());
  const actions = el("div", "row actions", cancel, action && el("button", { className, value: "yes" }, action));
  const dialog = el(
    "dialog",
    { ariaLabel: title },
    el("form", { method: "dialog", className: "stack" }, el("h2", {}, title), ...content, actions),
  );
  // The second click of a double one must not answer the question that the first has opened.
  actions.onclick = (event) => event.detail < 2;
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    };
  });
}

/**
 * Asks, and saves the answer. If that fails, the dialog is back with the reason and all that was typed.
 * @template T
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {string} action
 * @param {() => T | Promise<T>} save
 * @returns {Promise<T | undefined>}
 */
export async function askAndSave(title, content, action, save) {
  const page = location.hash;
  const reason = el("p", { className: "failure", role: "alert" });
  while (await ask(title, [...content, reason], action)) {
    try {
      return await save();
    } catch (error) {
      if (location.hash !== page) throw error; // its question was about the page before
      reason.textContent = sentence(messageOf(error));
    }
  }
  return undefined;
}

/**
 * @param {string} title
 * @param {string} consequence
 * @param {string} action
 */
export const confirmLoss = (title, consequence, action) => ask(title, [el("p", {}, consequence)], action, "danger");

/**
 * Resolves to the name, once it is saved.
 * @param {string} title
 * @param {string} action
 * @param {(name: string) => unknown} [save] as for {@link askAndSave}
 */
export function askName(title, action, current = "", save = undefined) {
  const input = nameInput(current);
  return askAndSave(title, [el("label", {}, "Name", input)], action, async () => {
    await save?.(input.value);
    return input.value;
  });
}

/**
 * Asks for somebody who is enrolled, or a new name.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {string} action
 * @param {import("./dom.js").Child} [below] goes under the name
 * @param {(subject: import("./api.js").Subject) => unknown} [save] as for {@link askAndSave}
 * @returns {Promise<import("./api.js").Subject | undefined>}
 */
export async function askWho(title, content, action, below, save) {
  const picker = await personPicker();
  return askAndSave(title, [...content, picker.element, below], action, async () => {
    const subject = await picker.subject();
    await save?.(subject);
    return subject;
  });
}

/**
 * A button that answers its dialog.
 * @param {string} value
 * @param {string} className
 * @param {import("./dom.js").Child[]} content
 */
export const choice = (value, className, ...content) =>
  el("button", { className, value, onclick: (event) => event.detail < 2 }, ...content); // as in ask

/**
 * @param {HTMLElement} picture
 * @param {import("./dom.js").Child[]} caption
 */
export const captioned = (picture, ...caption) => el("figure", {}, picture, el("figcaption", { dir: "auto" }, ...caption));

/**
 * Resolves to one of some faces, counted from 1, or to 0 for the other answer.
 * @param {string[]} pictures their addresses
 * @param {string} [note]
 * @param {string} [otherAnswer]
 */
export async function askWhichFace(pictures, note, otherAnswer) {
  const faces = pictures.map((source, i) =>
    Object.assign(choice(String(i + 1), "pick", avatar(source, null, "large")), { ariaLabel: `Face ${i + 1}` }),
  );
  const face = await ask("Which face?", [note && el("p", "quiet", note), el("div", "row", ...faces)], otherAnswer, "");
  return face ? Number(face) || 0 : undefined;
}

/**
 * The question for a refusal that the user may overrule.
 * @typedef {{title: string, warning: string, action: string, className?: string, orElse?: boolean}} Doubt
 * With orElse, they may also say that the face is somebody else's.
 */

/** @type {Doubt} */
export const addAnyway = {
  title: "Add this face anyway?",
  warning: "A poor or wrong photo makes wrong names more likely.",
  action: "Add anyway",
};

/** @type {Doubt} */
const nameBoth = {
  title: "Give both faces this name?",
  warning: "Do so only if one person was in view twice, as in a mirror or on a screen.",
  action: "Name both",
};

/**
 * Shows the doubted face beside whom it is like or unlike. Resolves to what to send with it next.
 * @param {Doubt} doubt
 * @param {Refusal} refusal
 * @returns {Promise<{force?: boolean} & import("./api.js").Subject | undefined>}
 */
export async function overrule({ title, warning, action, className, orElse }, refusal) {
  /** @type {import("./api.js").Person | undefined} */
  const beside = refusal.beside && (await api("GET", path`people/${refusal.beside}`).catch(() => {}));
  const faces =
    refusal.face &&
    el(
      "div",
      "compared",
      captioned(avatar(refusal.face, null, "large"), "This face"),
      beside && captioned(portraitOf(beside), labelOf(beside)),
    );
  const twin = refusal.doubt === "twin";
  const other =
    orElse &&
    beside &&
    (twin
      ? choice("other", "primary", `It is ${labelOf(beside)}: add it to them`)
      : choice("other", "primary", `Add another person called ${beside.name}`));
  const content = [faces, el("p", {}, sentence(refusal.message)), el("p", "quiet", warning), other];
  const answer = await ask(title, content, action, other ? "" : className);
  if (answer === "other" && beside)
    return twin ? { person: beside.id, new: false } : { person: "", name: beside.name, new: true };
  return answer ? { force: true } : undefined;
}

/**
 * Sends a request, and lets the user settle whatever the server doubts.
 * @template T
 * @param {(answers: {force?: boolean, together?: boolean, face?: number}) => Promise<T>} send
 * @param {Doubt} doubt is asked before sending force
 * @returns {Promise<T | undefined>}
 */
export async function insist(send, doubt = addAnyway, answers = {}) {
  /** @param {object} answer */
  const again = (answer) => insist(send, doubt, { ...answers, ...answer });
  try {
    return await send(answers);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.faces.length) {
      const face = await askWhichFace(error.faces);
      return face ? again({ face }) : undefined;
    }
    if (error.canForce) {
      const answer = await overrule(doubt, error);
      return answer && again(answer);
    }
    if (error.seenTogether) return (await overrule(nameBoth, error)) ? again({ together: true }) : undefined;
    throw error;
  }
}
