/** A kiosk's tablets: pairing them, and whether each is online. */
import { api, path } from "./api.js";
import { ask, askName, confirmLoss } from "./dialogs.js";
import { button, el } from "./dom.js";
import { when } from "./format.js";
import { liveList, say } from "./live-list.js";

/** @typedef {{id: string, name: string, created: string, paired: boolean, online: boolean, last_seen?: string}} Tablet */

/** @param {() => Promise<unknown>} redraw */
export function tablets(redraw) {
  const list = liveList(
    (/** @type {Tablet} */ t) => t.id,
    (t) => tablet(t, redraw),
  );
  const [add, note] = [
    button("Pair a tablet", () => pair().then(redraw), "primary"),
    el("p", { className: "quiet", role: "status" }),
  ];
  const unreachable = el(
    "p",
    "quiet",
    "Only this computer can reach the server. For tablets, start it with ",
    el("code", {}, "--listen :8420 --tls"),
    ".",
  );
  const head = el("div", "row", el("div", "grow", el("h2", {}, "Tablets"), note), add);
  const element = el("section", { className: "card padded stack", ariaLabel: "Tablets" }, head, unreachable, list.element);
  /**
   * @param {Tablet[]} all
   * @param {import("./kiosk-page.js").KioskSettings} settings
   */
  const show = (all, { running, can_pair }) => {
    list.show(all.map((t) => (t.online ? { ...t, last_seen: undefined } : t))); // or its row would be drawn anew each time
    const paired = all.filter((t) => t.paired);
    say(note, paired.length ? `${paired.filter((t) => t.online).length} of ${paired.length} online.` : "None is paired.");
    element.hidden = !running && !all.length;
    add.hidden = !running || !can_pair;
    unreachable.hidden = can_pair;
  };
  return { element, show };
}

/**
 * @param {Tablet} t
 * @param {() => Promise<unknown>} redraw
 */
function tablet(t, redraw) {
  const revoke = async () => {
    if (await confirmLoss(`Revoke ${t.name}?`, "It stops being a kiosk at once.", "Revoke"))
      await api("DELETE", path`tablets/${t.id}`).then(redraw);
  };
  const seen = t.last_seen ? `last seen ${when(t.last_seen)}` : "not seen since the server started";
  const facts = t.paired ? `Paired ${when(t.created)}${t.online ? "" : ` · ${seen}`}` : "Not scanned yet";
  return el(
    "li",
    "entry row",
    el("div", "grow", el("strong", {}, t.name), el("p", "quiet", facts)),
    t.paired && el("span", `badge ${t.online ? "good" : "bad"}`, t.online ? "online" : "offline"),
    Object.assign(button("Revoke", revoke, "small danger"), { ariaLabel: `Revoke ${t.name}` }),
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
