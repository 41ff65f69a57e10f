import type { Cue, CueKind } from "../../generated/brawler";
import { type Note, play } from "../../shell/audio";
import { scatter } from "./paint";

const slide = (wave: Note["wave"], from: number, to: number, seconds: number, gain: number, delay = 0): Note => ({
  wave,
  from,
  to,
  seconds,
  gain,
  delay,
});
const tune = (wave: OscillatorType, gap: number, gain: number, ...pitches: number[]): Note[] =>
  pitches.map((pitch, index) => slide(wave, pitch, pitch, gap * 2.2, gain, index * gap));
/** Overtones that are out of tune with each other, as a gong's are. */
const gong = (pitch: number): Note[] =>
  [1, 1.47, 2.09, 2.76, 4.1].map((ratio) => slide("sine", pitch * ratio, pitch * ratio * 0.97, 2.4, 0.4 / ratio));

const SOUNDS: Record<CueKind, Note[]> = {
  swing: [slide("noise", 700, 2800, 0.13, 0.4)],
  hit: [slide("noise", 2200, 500, 0.11, 1), slide("triangle", 220, 60, 0.13, 0.9)],
  knockDown: [
    slide("noise", 3000, 250, 0.3, 1.2),
    slide("sine", 170, 38, 0.35, 1.2),
    slide("square", 420, 110, 0.09, 0.2),
  ],
  blocked: [slide("square", 820, 700, 0.07, 0.2), slide("triangle", 1270, 1200, 0.18, 0.3)],
  dodged: [slide("sine", 1300, 500, 0.2, 0.2)],
  jump: [slide("triangle", 220, 560, 0.17, 0.3)],
  land: [slide("noise", 300, 120, 0.09, 0.5)],
  crash: [slide("noise", 380, 70, 0.3, 1.1), slide("sine", 95, 35, 0.25, 0.8)],
  demolished: [slide("sine", 1500, 260, 0.6, 0.25, 0.08)],
  powerFull: tune("square", 0.05, 0.12, 659, 988, 1319),
  shockWave: [slide("noise", 2600, 60, 0.8, 1.4), slide("sawtooth", 150, 28, 0.6, 0.5), ...gong(98)],
  outCold: [0, 0.22, 0.44, 0.66].map((delay) => slide("sine", 2100, 2900, 0.12, 0.15, delay)),
  mash: [slide("square", 300, 420, 0.06, 0.12)],
  woke: tune("sawtooth", 0.07, 0.2, 330, 392, 494, 659),
  bottleThrown: [slide("sine", 600, 1500, 0.45, 0.18)],
  bottleLanded: tune("sine", 0.07, 0.25, 2350, 2900),
  healed: [0, 0.1, 0.2].map((delay) => slide("sine", 220 + delay * 700, 520 + delay * 900, 0.1, 0.5, delay)),
  taunt: [0, 0.13, 0.26].map((delay) => slide("sawtooth", 250 - delay * 130, 170, 0.12, 0.13, delay)),
  astonished: [slide("triangle", 300, 1100, 0.22, 0.18)],
  call: [slide("sine", 1500, 2500, 0.2, 0.3), slide("sine", 2500, 1400, 0.4, 0.3, 0.2)],
  cry: [0, 0.4].map((delay) => slide("triangle", 880, 560, 0.45, 0.22, delay)),
  lifted: [slide("sawtooth", 800, 1500, 0.5, 0.15)],
  dropped: tune("triangle", 0.08, 0.3, 523, 784),
  carriedOut: tune("sawtooth", 0.22, 0.2, 294, 277, 196),
  entered: [slide("noise", 200, 140, 0.1, 0.2)],
  wave: gong(131),
  lost: [...tune("sawtooth", 0.32, 0.22, 247, 233, 220, 165), ...gong(73)],
};

/** Each is pitched a little differently, so that a flurry does not sound like a machine. */
export function sound({ kind, tick }: Cue): void {
  const pitch = 0.93 + 0.14 * scatter(tick);
  play(SOUNDS[kind].map((note) => ({ ...note, from: note.from * pitch, to: (note.to ?? note.from) * pitch })));
}
