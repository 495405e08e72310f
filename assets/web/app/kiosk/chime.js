/** The sound of a record: rising for in, and falling for out. */
import { setup } from "./words.js";

/** @type {AudioContext | undefined} */
let audio;

/** A browser may allow sound only from a touch, so each touch asks. */
export function allowSound() {
  if (setup.silent) return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

/** @param {string} kind */
export function chime(kind) {
  const asked = Date.now();
  allowSound();
  if (setup.silent) return;
  audio?.resume().then(() => {
    // One that was held back would sound at the next touch, for nobody.
    if (!audio || Date.now() - asked > 1000) return;
    for (const [i, frequency] of (kind === "in" ? [659, 988] : [988, 659]).entries()) {
      const at = audio.currentTime + i * 0.12;
      const [tone, loudness] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
      loudness.gain.setTargetAtTime(0.25, at, 0.005).setTargetAtTime(0, at + 0.05, 0.09);
      tone.connect(loudness).connect(audio.destination);
      tone.start(at);
      tone.stop(at + 0.6);
    }
  });
}
