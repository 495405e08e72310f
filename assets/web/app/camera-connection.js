/** The part of a camera's form that says where the camera is: finding it, its address, its user and its streams. */
import { api, Refusal } from "./api.js";
import { button, el, fill, sentence } from "./dom.js";
import { passwordField, textField } from "./form-fields.js";

/**
 * @typedef {{name: string, source: string, codec?: string, width?: number, height?: number}} Stream
 * @typedef {{webcams: {name: string, source: string, problem?: string}[], cameras: {name: string, address: string}[]}} Found
 */

/**
 * Reports whether an address is a bare host or an ONVIF service, and so must be asked for its streams.
 * @param {string} address
 */
const isONVIF = (address) =>
  /^https?:\/\/[^/]+(\/|\/onvif\/device_service)?$/i.test(address) ||
  (/^([\w.-]+|\[[\da-f:]+\])(:\d+)?\/?$/i.test(address) && !/^(\d+|whip)$/i.test(address));

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // its % is a plain one
  }
}

/** @param {string} address */
const hostOf = (address) => (address.split("/")[2] ?? address).replace(/.*@/, "").replace(/:\d*$/, "");

export class Connection {
  fields = {
    source: textField("Address", "A stream’s address, or just the host of an ONVIF camera, such as 192.0.2.10.", {
      required: true,
      placeholder: "rtsp://192.0.2.10/stream",
    }),
    username: textField("User"),
    password: passwordField(),
    substream: textField("Substream", "Optional: the same camera’s small stream. With it, an empty room costs far less."),
  };
  #found = el("ul", "stack found");
  #note = el("p", { className: "quiet", role: "status" });
  #streams = el("select");
  #streamsLabel = el("label", { hidden: true }, "Stream", this.#streams);
  /** The address of the ONVIF camera that was last chosen, which may have any form. */
  #chosen = "";
  #preview;
  #suggest;

  /**
   * @param {() => Promise<void>} preview
   * @param {(name: string) => void} suggest is told what a chosen camera calls itself
   */
  constructor(preview, suggest) {
    this.#preview = preview;
    this.#suggest = suggest;
    const { source, username, password } = this.fields;
    source.input.onchange = () => {
      this.#takeCredentials();
      this.#dropOthersSubstream();
    };
    source.input.oninput = (event) => {
      this.#streamsLabel.hidden = true;
      if (event instanceof InputEvent && event.inputType.startsWith("insertFrom")) this.#takeCredentials();
    };
    this.#streams.onchange = () => {
      this.#takeStream();
      preview();
    };
    for (const { input } of [source, username, password])
      input.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault(); // the picture comes before saving
        preview();
      };
    const finder = button("Find cameras", () => this.#find());
    this.element = el(
      "div",
      "stack",
      el("div", "row", finder),
      this.#note,
      this.#found,
      source.element,
      el("div", "fields", username.element, password.element),
      this.#streamsLabel,
      this.fields.substream.element,
    );
  }

  values() {
    const { source, username, password } = this.fields;
    return { source: source.get(), username: username.get(), password: password.get() };
  }

  /**
   * Makes the address a stream's: the largest, if it is an ONVIF camera's.
   * @param {AbortSignal} signal
   */
  async resolve(signal) {
    this.#takeCredentials();
    const { source: address, username, password } = this.values();
    if (!address || (address !== this.#chosen && !isONVIF(address))) return;
    /** @type {Stream[]} */
    const streams = await api("POST", "discovery/streams", { address, username, password }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.field === "address") error.field = "source";
      if (error.field === "password" && !(username && password)) error.message = "type the camera’s user and password";
      throw error;
    });
    signal.throwIfAborted();
    if (address !== this.fields.source.get()) throw new Error("the address has changed meanwhile; press Preview again");
    const options = streams.map(({ name, source, codec, width, height }) => {
      const value = source.replaceAll("=***", `=${encodeURIComponent(password ?? "")}`);
      return el("option", { value }, [name, width && `${width} × ${height}`, codec].filter(Boolean).join(" · "));
    });
    fill(this.#streams, ...options);
    this.#streamsLabel.hidden = false;
    this.#takeStream();
  }

  /** The streams are listed largest first, so the last is the substream of any other. */
  #takeStream() {
    const { value, options } = this.#streams;
    const smallest = options[options.length - 1].value;
    this.fields.source.set(value);
    this.fields.substream.set(smallest === value ? "" : smallest);
  }

  /** Another camera's substream would leave this one asleep while people pass. */
  #dropOthersSubstream() {
    const { source, substream } = this.fields;
    if (hostOf(source.get()) !== hostOf(substream.get() ?? "")) substream.set("");
  }

  #takeCredentials() {
    const { source, username, password } = this.fields;
    const [, scheme = "", user, secret, rest] = source.get().match(/^(\w+:\/\/)?([^:/?]*)(?::(?!\/\/)(.*))?@([^@]+)$/) ?? [];
    if (!rest || /^\d+[/?].*=/.test(secret ?? "")) return; // that is a port, and an @ in the query
    source.set(scheme + rest);
    username.set(decoded(user));
    if (secret) password.input.value = decoded(secret);
  }

  async #find() {
    this.#note.textContent = "Looking for webcams, and for cameras on the network…";
    /** @type {Found} */
    const { webcams, cameras } = await api("POST", "discovery").finally(() => fill(this.#note));
    fill(
      this.#found,
      ...cameras.map((c) => this.#choice(c.name, c.address, c.address.split("/")[2], true)),
      ...webcams.map((w) =>
        w.problem
          ? el("li", {}, el("strong", {}, w.name), el("p", "warn", sentence(w.problem)))
          : this.#choice(w.name, w.source, "Webcam", false),
      ),
    );
    if (!cameras.length)
      this.#note.textContent = `No ${webcams.length ? "network " : ""}camera answered. Turn ONVIF on in the camera’s own settings. If it is on another network, or facelive runs in a container, type its host below.`;
  }

  /**
   * @param {string} name
   * @param {string} address
   * @param {string} detail
   * @param {boolean} onvif
   */
  #choice(name, address, detail, onvif) {
    const choice = button(name, async () => {
      const { source, username, password } = this.fields;
      // A password that was typed for one camera is not sent to another.
      if (source.get() && hostOf(source.get()) !== hostOf(address)) password.input.value = "";
      this.#chosen = onvif ? address : "";
      this.#streamsLabel.hidden = true;
      source.set(address);
      this.#dropOthersSubstream();
      this.#suggest(name);
      await this.#preview();
      if (onvif && password.input.ariaInvalid && !username.get()) username.input.focus();
    });
    choice.append(el("span", "quiet", detail));
    return el("li", {}, choice);
  }
}
