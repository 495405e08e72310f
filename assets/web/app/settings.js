/** The Settings page. Each section has a file of its own, and is saved by itself. */
import { api } from "./api.js";
import { el } from "./dom.js";
import { showDraft } from "./drafts.js";
import { address } from "./settings-address.js";
import { alerts } from "./settings-alerts.js";
import { doctor } from "./settings-doctor.js";
import { mqtt } from "./settings-mqtt.js";
import { retention } from "./settings-retention.js";
import { strictness } from "./settings-strictness.js";
import { webhooks } from "./settings-webhooks.js";

const sections = [alerts, address, retention, strictness, mqtt, webhooks, doctor];

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function settings(page, signal) {
  const build = async () => {
    const saved = await api("GET", "settings");
    const parts = await Promise.all(sections.map((section) => section(saved)));
    return {
      element: el("div", "stack narrow setup", el("h1", {}, "Settings"), ...parts.map((part) => part.element)),
      isDirty: () => parts.some((part) => part.isDirty()),
    };
  };
  return showDraft(page, "#/settings", "Your changes to the settings are not saved.", build, signal);
}
