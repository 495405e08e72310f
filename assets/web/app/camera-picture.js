/** A camera's preview, with its areas and its smallest face over it. It is turned here, so that turning needs no new picture. */

import { Areas } from "./camera-areas.js";
import { el } from "./dom.js";

export class Picture {
  areas = new Areas();
  /** @type {ImageBitmap | undefined} as the camera sends it */
  #image;
  #degrees = 0;
  #smallest = 0;
  #canvas = el("canvas", { role: "img", ariaLabel: "The camera’s picture" });
  #face = el("span", "smallest", el("span"));
  #stage = el("div", "stage", this.#canvas, this.#face, this.areas.layer);
  #blank = el("p", "blank quiet", "Press Preview to see the picture and draw areas on it.");
  element = el("div", "stack", this.#blank, this.#stage, this.areas.tools);

  constructor() {
    this.#draw();
  }

  /** @param {Blob | undefined} jpeg */
  async show(jpeg) {
    this.#image = jpeg && (await createImageBitmap(jpeg));
    this.#draw();
  }

  /**
   * @param {number} degrees clockwise
   * @param {number} smallest a face's width in pixels, or 0 for the default
   */
  adjust(degrees, smallest) {
    if (degrees !== this.#degrees) this.areas.turn((degrees - this.#degrees + 360) % 360);
    [this.#degrees, this.#smallest] = [degrees, smallest];
    this.#draw();
  }

  #draw() {
    const [image, canvas] = [this.#image, this.#canvas];
    this.#blank.hidden = Boolean(image);
    this.#stage.hidden = this.areas.tools.hidden = !image;
    if (!image) return;
    [canvas.width, canvas.height] = this.#degrees % 180 ? [image.height, image.width] : [image.width, image.height];
    const context = canvas.getContext("2d");
    context?.translate(canvas.width / 2, canvas.height / 2);
    context?.rotate((this.#degrees * Math.PI) / 180);
    context?.drawImage(image, -image.width / 2, -image.height / 2);
    this.#stage.style.setProperty("--shape", String(canvas.width / canvas.height));
    this.#face.hidden = !this.#smallest;
    this.#face.style.width = `${Math.min(100, (100 * this.#smallest) / canvas.width)}%`;
    this.#face.children[0].textContent = `Smallest face, ${this.#smallest} px`;
  }
}
