/** Questions for the user. Each resolves to undefined if they cancel. */
import { api, Refusal } from "./api.js";
import { avatar, button, el, messageOf, sentence } from "./dom.js";
import { count } from "./format.js";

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

/** @param {string} value */
const nameInput = (value) =>
  el("input", { required: true, pattern: ".*\\S.*", maxLength: 200, autofocus: true, autocomplete: "off", value });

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
  /** @type {import("./api.js").Person[]} */
  const people = await api("GET", "people");
  const input = nameInput("");
  input.setAttribute("list", "names");
  const names = el(
    "datalist",
    { id: "names" },
    ...[...new Set(people.map((p) => p.name))].map((value) => el("option", { value })),
  );
  return askAndSave(title, [...content, el("label", {}, "Name", input), names, below], action, async () => {
    const subject = await subjectCalled(input.value.trim().normalize(), people);
    if (subject) await save?.(subject);
    return subject;
  });
}

/**
 * @param {string} name
 * @param {import("./api.js").Person[]} people
 * @returns {Promise<import("./api.js").Subject | undefined>}
 */
async function subjectCalled(name, people) {
  const namesakes = people.filter((p) => p.name.toLowerCase() === name.toLowerCase());
  const person = namesakes.length > 1 ? await pickPerson(`Which ${name}?`, namesakes) : namesakes[0]?.id;
  if (person) return { person };
  return namesakes.length ? undefined : { name };
}

/**
 * @param {string} title
 * @param {import("./api.js").Person[]} people
 */
function pickPerson(title, people) {
  const choices = people.map((p) =>
    el(
      "button",
      { className: "pick", value: p.id, ariaLabel: `${p.name}, ${count(p.photos, "photo")}` },
      avatar(`api/people/${p.id}/portrait.jpg`, p.name, "large"),
    ),
  );
  return ask(title, [el("div", "row", ...choices)]);
}

/**
 * The question for a refusal that the user may overrule.
 * @typedef {{title: string, warning: string, action: string, className?: string}} Doubt
 */

/** @type {Doubt} */
const addAnyway = {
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
 * @param {Doubt} doubt
 * @param {Refusal} refusal
 */
function overrule({ title, warning, action, className }, refusal) {
  return ask(title, [el("p", {}, sentence(refusal.message)), el("p", "quiet", warning)], action, className);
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
      const faces = error.faces.map((source, i) =>
        el("button", { className: "pick", value: String(i + 1), ariaLabel: `Face ${i + 1}` }, avatar(source, null, "large")),
      );
      const face = await ask("Which face?", [el("div", "row", ...faces)]);
      return face ? again({ face: Number(face) }) : undefined;
    }
    if (error.canForce) return (await overrule(doubt, error)) ? again({ force: true }) : undefined;
    if (error.seenTogether) return (await overrule(nameBoth, error)) ? again({ together: true }) : undefined;
    throw error;
  }
}
