import type { Cue, Scene } from "../../generated/dungeon";
import { type Note, play } from "../../shell/audio";
import { Live } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { character } from "./cast";

const LINES_KEPT = 7;

const ring = (pitches: number[], step: number, seconds: number): Note[] =>
  pitches.map((from, index) => ({ wave: "triangle", from, seconds, gain: 0.22, delay: index * step }));

const SOUNDS = {
  step: [{ wave: "noise", from: 320, to: 140, seconds: 0.07, gain: 0.5 }],
  bump: [{ wave: "sine", from: 90, to: 50, seconds: 0.12, gain: 0.5 }],
  sprang: [
    { wave: "noise", from: 5000, to: 1500, seconds: 0.16, gain: 0.7 },
    { wave: "square", from: 260, to: 110, seconds: 0.2, gain: 0.1, delay: 0.05 },
  ],
  disarmed: ring([1320, 1760], 0.06, 0.06),
  attacked: [{ wave: "noise", from: 3200, to: 300, seconds: 0.35, gain: 1 }, ...ring([1245, 1865], 0, 0.6)],
  healed: ring([659, 880, 1319], 0.07, 0.3),
  died: [{ wave: "sawtooth", from: 196, to: 49, seconds: 1.1, gain: 0.14, delay: 0.15 }],
  ended: ring([294, 392, 440, 587], 0.22, 0.9),
} satisfies Record<string, Note[]>;

export function sound(name: keyof typeof SOUNDS): void {
  if (settings.sound.value) play(SOUNDS[name]);
}

export interface Line {
  key: string;
  seat: number;
  text: string;
}

function tell({ what, tick, seat }: Cue, scene: Scene): [text: string, sound: keyof typeof SOUNDS] | null {
  if (what === "sprang") {
    const loss = scene.cues.find(
      (cue) => cue.tick === tick && cue.seat === seat && typeof cue.what === "object" && "changed" in cue.what,
    )?.what;
    return [`springs a trap${typeof loss === "object" && "changed" in loss ? `, for ${-loss.changed}` : ""}`, "sprang"];
  }
  if (what === "disarmed") return ["disarms a trap", "disarmed"];
  if (what === "died") return ["is dead", "died"];
  if ("attacked" in what) return [`attacks the ${character(what.attacked).name}`, "attacked"];
  return what.changed > 0 ? [`gains ${what.changed}`, "healed"] : null;
}

/** Tells each cue once: as a line, a sound, and to whoever watches `latest`. */
export class Chronicle {
  /** Newest first. */
  readonly lines = new Live<Line[]>([]);
  readonly latest = new Live<Cue | null>(null);

  /** Returns a function that stops it. */
  listen(studio: Studio): () => void {
    let [heard, living] = [studio.frame.value?.tick ?? 0, (studio.frame.value?.scene as Scene | undefined)?.living];
    return studio.frame.watch((frame) => {
      if (!frame) return;
      const scene = frame.scene as Scene;
      if (frame.tick < heard) this.lines.set([]);
      const fresh = scene.cues.filter(({ tick }) => tick > heard);
      for (const cue of fresh) {
        this.latest.set(cue);
        const told = tell(cue, scene);
        if (told) this.add(cue.tick, cue.seat, ...told);
      }
      scene.living.forEach((lives, seat) => {
        const isUntold = !fresh.some((cue) => cue.seat === seat && cue.what === "died");
        if (living?.[seat] && !lives && isUntold) this.add(frame.tick, seat, "dies, somewhere in the dark", "died");
      });
      if (frame.outcome && frame.tick > heard) sound("ended");
      [heard, living] = [frame.tick, scene.living];
    });
  }

  private add(tick: number, seat: number, text: string, noise: keyof typeof SOUNDS): void {
    this.lines.set([{ key: `${tick} ${seat} ${text}`, seat, text }, ...this.lines.value].slice(0, LINES_KEPT));
    sound(noise);
  }
}
