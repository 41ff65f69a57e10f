import { type Note, play } from "../../shell/audio";
import { settings } from "../../shell/settings";

function run(wave: Note["wave"], pitches: number[], step: number, gain: number): Note[] {
  return pitches.map((from, index) => ({ wave, from, seconds: 2.5 * step, gain, delay: index * step }));
}

function blast(seconds: number): Note[] {
  return [
    { wave: "noise", from: 1400, to: 60, seconds, gain: 1 },
    { wave: "sine", from: 120, to: 30, seconds, gain: 0.7 },
  ];
}

const SOUNDS = {
  built: run("triangle", [392, 587, 784], 0.05, 0.25),
  builtAfar: [{ wave: "sine", from: 147, to: 196, seconds: 0.2, gain: 0.12 }],
  scrapped: [{ wave: "noise", from: 500, to: 2600, seconds: 0.25, gain: 0.35 }],
  refused: run("square", [155, 131], 0.07, 0.08),
  fired: [{ wave: "sawtooth", from: 1300, to: 180, seconds: 0.13, gain: 0.05 }],
  shielded: [{ wave: "sine", from: 1760, to: 1480, seconds: 0.2, gain: 0.06 }],
  destroyed: blast(0.6),
  baseDestroyed: blast(2.4),
  darkened: [{ wave: "sawtooth", from: 330, to: 40, seconds: 0.9, gain: 0.16 }],
  reconnected: [{ wave: "triangle", from: 110, to: 660, seconds: 0.5, gain: 0.25 }],
  alarm: run("square", [660, 494, 660, 494], 0.14, 0.07),
  won: run("triangle", [392, 494, 587, 784, 988], 0.2, 0.3),
  lost: run("triangle", [392, 349, 311, 233], 0.3, 0.3),
} satisfies Record<string, Note[]>;

export type Cue = keyof typeof SOUNDS;

export function sound(cue: Cue): void {
  if (settings.sound.value) play(SOUNDS[cue]);
}
