/** The Kiosk page: applications, tablets and the consent text. */
import { api, path } from "./api.js";
import { ask, askName, confirmLoss, insist } from "./dialogs.js";
import { avatar, button, el, fill, toast } from "./dom.js";
import { when } from "./format.js";

/**
 * @typedef {{application: string, name: string, id: string, created: string, person: string | null}} Application
 * @typedef {{id: string, name: string, created: string, paired: boolean}} Tablet
 */

/** @param {HTMLElement} page */
export async function kiosk(page) {
  /** @type {[Application[], Tablet[], {text: string}]} */
  const [applications, tablets, consent] = await Promise.all([
    api("GET", "applications"),
    api("GET", "tablets"),
    api("GET", "consent"),
  ]);
  const refresh = () => kiosk(page);
  const text = el("textarea", { rows: 4, value: consent.text, ariaLabel: "Consent text" });
  const save = () => api("PATCH", "consent", { text: text.value }).then(() => toast("Saved. Earlier consents keep their text."));
  fill(
    page,
    el("div", "row", el("h1", "grow", "Kiosk"), el("a", { href: "kiosk/", target: "_blank" }, "Open the screen")),
    el("h2", {}, "Waiting for approval"),
    applications.length
      ? el("ul", "stack", ...applications.map((a) => application(a, refresh)))
      : el("p", "quiet", "Nobody. People can apply at the screen if the kiosk is started with --self-enrol."),
    el(
      "div",
      "row",
      el("h2", "grow", "Tablets"),
      button("Pair a tablet", () => pair().then(refresh), "primary"),
    ),
    tablets.length ? el("ul", "stack", ...tablets.map((t) => tablet(t, refresh))) : el("p", "quiet", "None is paired."),
    el("h2", {}, "Consent text"),
    text,
    el("div", "row", button("Save", save)),
  );
}

/**
 * @param {Application} a
 * @param {() => Promise<void>} refresh
 */
function application(a, refresh) {
  const route = path`applications/${a.application}`;
  const approve = () => insist((answers) => api("POST", `${route}/approve`, answers)).then(refresh);
  const reject = async () => {
    if (await confirmLoss(`Reject ${a.name}?`, "Their pictures are erased.", "Reject")) await api("DELETE", route).then(refresh);
  };
  const facts = el("p", "quiet", `Id ${a.id}${a.person ? ", proved by their PIN" : ""} · agreed ${when(a.created)}`);
  const face = avatar(`api/${route}/portrait.jpg`, a.name, "large");
  const words = el("div", "grow", el("strong", {}, a.name), facts);
  return el("li", "card row padded", face, words, button("Reject", reject, "danger"), button("Approve", approve, "primary"));
}

/**
 * @param {Tablet} t
 * @param {() => Promise<void>} refresh
 */
function tablet(t, refresh) {
  const revoke = async () => {
    if (await confirmLoss(`Revoke ${t.name}?`, "It stops being a kiosk at once.", "Revoke"))
      await api("DELETE", path`tablets/${t.id}`).then(refresh);
  };
  const facts = el("p", "quiet", t.paired ? `Paired ${when(t.created)}` : "Not scanned yet");
  return el(
    "li",
    "card row padded",
    el("div", "grow", el("strong", {}, t.name), facts),
    button("Revoke", revoke, "small danger"),
  );
}

async function pair() {
  /** @type {Record<string, string>} */
  let links = {};
  const name = await askName("What is this tablet called?", "Next", "", async (name) => {
    links = await api("POST", "tablets", { name });
  });
  if (!name) return;
  /**
   * @param {string} link
   * @param {string} advice
   */
  const step = (link, advice) => [
    el("p", {}, advice),
    el("img", { className: "qr", src: links[`${link}_qr`], alt: "QR code" }),
    el("p", "quiet", links[link]),
  ];
  const trust = "Scan this with the tablet, and install the certificate in its settings, so that it trusts this server.";
  if (links.certificate && !(await ask("First, the certificate", step("certificate", trust), "Next"))) return;
  await ask(`Pair ${name}`, step("pair", "Scan this with the tablet. It works once, within ten minutes."), "Done");
}
