/** Takes appearances out of the app: as a sheet, subtitles, an editor's timeline, or sidecars. */
import { api, send } from "./api.js";
import { ask } from "./dialogs.js";
import { button, el, toast } from "./dom.js";
import { count } from "./format.js";

const formats = [
  ["csv", "A sheet (CSV)", "For Excel, with a row for each appearance"],
  ["vtt", "Subtitles (WebVTT)", "Names whoever is on screen"],
  ["fcpxml", "Final Cut Pro or Resolve (FCPXML)", "A timeline of the appearances, with markers"],
  ["xmeml", "Premiere or Resolve (XML)", "A timeline of the appearances, with markers"],
  ["edl", "Any editor (EDL)", "The same, for files of one frame rate"],
  ["xmp", "Photo libraries (XMP sidecars)", "Writes the names in a file beside each video or photo, on the server's disk"],
];

/**
 * A button that offers every kind of export.
 * @param {{person: string} | {file: string}} of a person everywhere, or everybody in a file
 */
export function exportMenu(of) {
  const query = new URLSearchParams(of);
  return button("Export…", async () => {
    const offered = formats.filter(([format]) => format !== "vtt" || "file" in of); // subtitles go with one video
    const choices = offered.map(([value, label, hint]) => el("button", { value }, label, el("span", "quiet", hint)));
    const list = el("div", { className: "choices", onclick: (event) => event.detail < 2 }, ...choices);
    const format = await ask("Export", [list]);
    if (format === "xmp") await writeSidecars(query);
    else if (format) await download(`appearances.${format}?${query}&dates=true`);
  });
}

/**
 * Fetches first, so that a refusal is shown as a message and not saved as a file.
 * @param {string} route
 */
async function download(route) {
  const response = await send("GET", route);
  const [, name] = /filename\*=utf-8''(.+)/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  const link = el("a", { href: URL.createObjectURL(await response.blob()), download: decodeURIComponent(name ?? "") });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {URLSearchParams} query */
async function writeSidecars(query) {
  const consequence =
    "The names go into an .xmp file beside each video or photo, where anybody who can read that folder can see them. " +
    "What a sidecar already holds is kept. Erasing a person does not change the sidecars.";
  if (!(await ask("Write XMP sidecars?", [el("p", {}, consequence)], "Write sidecars"))) return;
  /** @type {{written: number, unchanged: number, failures: string[]}} */
  const { written, unchanged, failures } = await api("POST", `sidecars?${query}`);
  toast(`Wrote ${count(written, "sidecar")}${unchanged ? `; ${unchanged} had the names already` : ""}.`);
  if (failures.length > 0) toast(`${count(failures.length, "file")} failed. The first: ${failures[0]}.`, "failure");
}
