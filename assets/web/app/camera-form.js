/** The form that adds or changes a camera. */
import { api, path, Refusal, request } from "./api.js";
import { Connection } from "./camera-connection.js";
import { Picture } from "./camera-picture.js";
import { ask, confirmLoss } from "./dialogs.js";
import { button, el, sentence, toast } from "./dom.js";
import { cameras } from "./feed.js";
import { Form, same } from "./form.js";
import { choiceField, numberField, strictnesses, textField } from "./form-fields.js";

/** The plain settings, by their keys in the API. One that is added here is shown, loaded and saved. */
const plainFields = () => ({
  rotate: choiceField(
    "Rotation",
    [
      [null, "Automatic"],
      [0, "None"],
      [90, "90° clockwise"],
      [180, "180°"],
      [270, "90° anticlockwise"],
    ],
    "If the picture is not upright, set this before you draw areas.",
  ),
  min_face: numberField("Smallest face, in pixels", "Narrower faces are ignored, which saves work.", "Automatic"),
  strictness: choiceField("Strictness", [[null, "As in Settings"], ...strictnesses]),
  blur: choiceField("Blur", [
    [null, "As the server does"],
    ["none", "Nobody"],
    ["strangers", "Strangers"],
    ["all", "Everybody"],
  ]),
  clips: choiceField("Clips", [
    [null, "As the server does"],
    [true, "Keep one of each visit"],
    [false, "Keep none"],
  ]),
  clip_sound: choiceField(
    "Sound in clips",
    [
      [null, "As the server does"],
      [true, "With sound"],
      [false, "Silent"],
    ],
    "Recording sound needs consent in many places.",
  ),
  role: choiceField("Role", [
    ["watch", "Watch: store sightings"],
    ["kiosk", "Kiosk: check people in and out"],
  ]),
});

/**
 * Returns a name that a camera may have, and that none has.
 * @param {string} wish
 */
function freeName(wish) {
  const words = wish.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*/gu) ?? ["Camera"];
  const base = [...words.join(" ")].slice(0, 60).join("").trim();
  let name = base;
  for (let n = 2; cameras?.some((camera) => camera.name === name); n++) name = `${base} ${n}`;
  return name;
}

export class CameraForm {
  #picture = new Picture();
  #connection = new Connection(
    () => this.#preview(),
    (name) => this.#suggest(name),
  );
  #name = textField("Name", "", { required: true, maxLength: 64, autocapitalize: "sentences" });
  #plain = plainFields();
  #progress = el("span", { className: "quiet", role: "status" });
  #previewing = new AbortController();
  /** @type {object | undefined} the connection that gave the picture */
  #proven;
  #suggested = "";
  /** How far automatic rotation turns the picture now. */
  #noticed;
  #camera;
  #form;

  /**
   * @param {import("./api.js").Camera & {rotate: number, clips_problem?: string}} [camera] or none, for a new one
   * @param {import("./form.js").Values} settings its own
   */
  constructor(camera, settings = {}) {
    const { areas } = this.#picture;
    const drawn = { watch: areas.field("watch"), ignore: areas.field("ignore") };
    const fields = { name: this.#name, ...this.#connection.fields, ...drawn, ...this.#plain };
    const form = new Form(fields, () => this.#save(), camera ? "Save" : "Add camera");
    this.#camera = camera;
    this.#form = form;
    this.#noticed = camera && settings.rotate == null ? camera.rotate : 0;
    this.#picture.adjust(settings.rotate ?? this.#noticed, settings.min_face ?? 0);
    this.#suggested = camera ? "" : freeName("Camera");
    form.load({ name: this.#suggested, ...settings });
    this.isDirty = form.isDirty;
    if (camera?.clips_problem) this.#plain.clips.element.append(el("p", "problem", sentence(camera.clips_problem)));

    const adjust = () => this.#picture.adjust(Number(this.#plain.rotate.get() ?? this.#noticed), this.#plain.min_face.get());
    this.#plain.rotate.input.onchange = this.#plain.min_face.input.oninput = adjust;
    form.addActions(button("Cancel", () => this.#cancel()));
    // A second press starts afresh, so that a mistyped address need not be waited for.
    const preview = el("button", { type: "button", onclick: (event) => event.detail < 2 && this.#preview() }, "Preview");
    const where = el("section", "card padded stack", this.#connection.element, el("div", "row", preview, this.#progress));
    const view = el("section", "card padded stack", this.#picture.element, drawn.watch.element, drawn.ignore.element);
    const rest = [this.#name, ...Object.values(this.#plain)].map((field) => field.element);
    this.element = form.show(
      el("h1", {}, camera?.name ?? "Add a camera"),
      el("div", "camera-form", where, view, el("section", "card padded fields", ...rest)),
    );
    if (camera?.state === "online") this.#preview();
  }

  /** @param {string} name replaces any that the user did not type */
  #suggest(name) {
    if (this.#name.get() && this.#name.get() !== this.#suggested) return;
    this.#suggested = freeName(name);
    this.#name.set(this.#suggested);
  }

  async #preview() {
    if (this.#connection.fields.source.input.reportValidity()) await this.#form.attempt(() => this.#fetchPicture());
  }

  async #fetchPicture() {
    this.#previewing.abort();
    this.#previewing = new AbortController();
    const { signal } = this.#previewing;
    this.#progress.textContent = "Connecting…";
    try {
      await this.#connection.resolve(signal);
      const connection = this.#connection.values();
      const body = JSON.stringify({ ...connection, blur: this.#plain.blur.get(), rotate: 0 });
      const address = path`api/preview?camera=${this.#camera?.name ?? ""}`;
      const response = await request(address, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
      await this.#picture.show(await response.blob());
      this.#proven = connection;
    } catch (error) {
      if (signal.aborted) return;
      this.#proven = undefined;
      await this.#picture.show(undefined);
      if (error instanceof Refusal && error.status === 422 && !error.field) throw new NoPicture(error);
      throw error;
    } finally {
      if (!signal.aborted) this.#progress.textContent = "";
    }
  }

  /** Tries an address that is new, and reports whether to save it. */
  async #isWanted() {
    const connection = this.#connection.values();
    const changed = Object.keys(connection).some((key) => key in this.#form.changes());
    if (!changed || same(connection, this.#proven) || /^whip$/i.test(connection.source)) return true;
    this.#form.say("Trying the camera…");
    try {
      await this.#fetchPicture();
      return same(this.#connection.values(), this.#proven);
    } catch (error) {
      if (!(error instanceof NoPicture) || !this.element.isConnected) throw error;
      const content = [el("p", {}, sentence(error.message)), el("p", "quiet", "Once it is saved, facelive keeps trying it.")];
      if (await ask("This camera gives no picture", content, "Save anyway")) return true;
      throw error;
    } finally {
      this.#form.say("");
    }
  }

  async #save() {
    if (!(await this.#isWanted())) return;
    const [form, camera] = [this.#form, this.#camera];
    const values = form.values();
    if (!camera) await api("POST", "cameras", values);
    else if (form.isDirty()) await api("PATCH", path`cameras/${camera.name}`, form.changes());
    toast(camera ? `${values.name} is saved.` : `${values.name} is added. Click a face to name it.`);
    this.#leave(camera ? "#/cameras" : "#/");
  }

  async #cancel() {
    if (!this.isDirty() || (await confirmLoss("Discard your changes?", "They have not been saved.", "Discard")))
      this.#leave("#/cameras");
  }

  /** @param {string} href */
  #leave(href) {
    this.#previewing.abort();
    this.#form.saved = this.#form.values();
    if (this.element.isConnected) location.hash = href;
  }
}

/** Settings that are in order, of a camera that does not answer to them. */
class NoPicture extends Refusal {
  /** @param {Refusal} refusal */
  constructor({ status, message }) {
    super(status, { error: message, field: /password/.test(message) ? "password" : "source" });
  }
}
