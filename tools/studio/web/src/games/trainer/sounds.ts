import type { Cue, CueKind } from "../../generated/trainer";
import { type Note, play } from "../../shell/audio";
import { settings } from "../../shell/settings";

const SOUNDS: Record<CueKind, Note[]> = {
  began: [],
  landed: [{ wave: "triangle", from: 420, to: 160, seconds: 0.08, gain: 0.25 }],
  threw: [
    { wave: "sawtooth", from: 200, to: 900, seconds: 0.22, gain: 0.18 },
    { wave: "noise", from: 1800, to: 90, seconds: 0.6, gain: 1.1, delay: 0.2 },
    { wave: "sine", from: 140, to: 36, seconds: 0.5, gain: 0.9, delay: 0.2 },
  ],
  shielded: [1047, 1568, 2093].map((from) => ({ wave: "sine", from, seconds: 0.7, gain: 0.18, delay: 0.2 })),
  entered: [523, 784].map((from, index) => ({ wave: "triangle", from, seconds: 0.18, gain: 0.3, delay: index * 0.09 })),
  fainted: [{ wave: "square", from: 500, to: 70, seconds: 0.7, gain: 0.12, delay: 0.5 }],
};

export function sound({ kind }: Cue): void {
  if (settings.sound.value) play(SOUNDS[kind]);
}

/** Rises as a move is charged; `share` is from 0 to 1. */
export function chime(share: number): void {
  if (settings.sound.value) play([{ wave: "triangle", from: 330 * 2 ** (share * 1.6), seconds: 0.14, gain: 0.3 }]);
}
