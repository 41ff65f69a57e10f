import { audioTime, type Note, play } from "../../shell/audio";

const SIXTEENTH = 60 / 108 / 4;
const LOW_E = 82.41;
const LOOK_AHEAD_SECONDS = 0.35;

// A character is a sixteenth: a dot rests, and a hex digit is that many semitones above the bar's root.
const ROOTS = [0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 0];
const BASS = "0..0..c.a.7.35.70..0..c..a7.5.32";
const FLUTE = "................................................7.a.c...f.c.a.7.....5.7.3...0...................";
const [KICK, SNARE, HAT, GUITAR] = ["x..x..x...x.....", "....x.......x..x", "x.xxx.x.x.xxx.x.", "..x..x.x..x..xx."];

function notesAt(step: number): Note[] {
  const at = (line: string): string => line[step % line.length] ?? ".";
  const root = ROOTS[Math.floor(step / 16) % ROOTS.length] ?? 0;
  const pitch = (digit: string, above: number): number => LOW_E * 2 ** ((Number.parseInt(digit, 16) + above) / 12);
  const band: [string, Note][] = [
    [KICK, { wave: "sine", from: 130, to: 42, seconds: 0.16, gain: 0.4 }],
    [SNARE, { wave: "noise", from: 1900, seconds: 0.13, gain: 0.22 }],
    [HAT, { wave: "noise", from: 9000, seconds: 0.04, gain: 0.09 }],
    [GUITAR, { wave: "noise", from: 500, to: 2400, seconds: 0.1, gain: 0.1 }],
    [BASS, { wave: "triangle", from: pitch(at(BASS), root), seconds: 0.26, gain: 0.35 }],
    [FLUTE, { wave: "sine", from: pitch(at(FLUTE), 24), seconds: 0.6, gain: 0.11 }],
  ];
  return band.filter(([line]) => at(line) !== ".").map(([, note]) => note);
}

/** Plays a twelve-bar funk until the returned function is called. */
export function startMusic(): () => void {
  let [step, due] = [0, 0];
  const timer = setInterval(() => {
    due = Math.max(due, audioTime());
    for (; due < audioTime() + LOOK_AHEAD_SECONDS; due += SIXTEENTH) play(notesAt(step++), due);
  }, 100);
  return () => clearInterval(timer);
}
