import type { Cue, Scene, Weapon } from "../../generated/deathmatch";
import { type Note, play } from "../../shell/audio";
import { settings } from "../../shell/settings";

/** The distance at which a sound is half as loud. */
const NEAR = 420;

function note(wave: Note["wave"], from: number, to: number, seconds: number, gain: number, delay = 0): Note {
  return { wave, from, to, seconds, gain, delay };
}

const SHOTS: Record<Weapon, Note[]> = {
  shield_gun: [note("sine", 320, 50, 0.25, 0.6), note("noise", 900, 200, 0.15, 0.4)],
  assault_rifle: [note("noise", 2400, 500, 0.09, 0.55), note("square", 150, 70, 0.04, 0.1)],
  bio_rifle: [note("sine", 140, 520, 0.12, 0.4), note("noise", 500, 250, 0.12, 0.3)],
  shock_rifle: [note("sawtooth", 1500, 110, 0.32, 0.2), note("sine", 220, 60, 0.3, 0.4)],
  link_gun: [note("square", 950, 260, 0.11, 0.1)],
  minigun: [note("noise", 1900, 700, 0.06, 0.5), note("square", 110, 80, 0.04, 0.08)],
  flak_cannon: [
    note("noise", 1300, 120, 0.3, 1),
    note("sine", 130, 40, 0.22, 0.7),
    note("square", 900, 700, 0.04, 0.05, 0.45),
  ],
  rocket_launcher: [note("noise", 300, 1400, 0.45, 0.7), note("sine", 95, 45, 0.2, 0.6)],
  lightning_gun: [note("noise", 6000, 300, 0.45, 0.9), note("sawtooth", 90, 55, 0.35, 0.25)],
};

function notesOf({ event, seat }: Cue, listener: number): Note[] {
  const isOwn = seat === listener;
  if ("fired" in event) return SHOTS[event.fired.weapon];
  if ("burst" in event) {
    const size = event.burst.radius / 160;
    return size > 0 ? [note("noise", 1100, 50, 0.7 * size, size), note("sine", 110, 28, 0.5 * size, 0.7 * size)] : [];
  }
  if ("hurt" in event) return isOwn ? [note("sawtooth", 150, 70, 0.12, 0.22)] : [];
  if ("parried" in event) return [note("sine", 1500, 1900, 0.1, 0.1)];
  if ("died" in event) return [note("sawtooth", 260, 35, 0.55, 0.25), note("noise", 700, 90, 0.4, 0.5)];
  if ("took" in event) return [note("triangle", 620, 620, 0.09, 0.25), note("triangle", 930, 930, 0.16, 0.25, 0.06)];
  if ("jumped" in event) return [note("noise", 350, 700, 0.09, 0.16)];
  if ("landed" in event) return [note("sine", 95, 45, 0.1, 0.3)];
  if ("moved" in event) return [note("sawtooth", 62, 88, 0.6, 0.16), note("noise", 260, 420, 0.55, 0.22)];
  if ("launched" in event) return [note("sine", 110, 620, 0.35, 0.4)];
  return [note("triangle", 200, 1500, 0.35, 0.16)];
}

/** What tells the listener that their own shot landed, however far away. */
function feedback({ event, seat }: Cue, listener: number): Note[] {
  if (seat === listener) return [];
  if ("hurt" in event && event.hurt.by === listener) return [note("triangle", 1250, 1100, 0.06, 0.2)];
  if (!("died" in event && event.died.by === listener)) return [];
  return [784, 1047, 1568].map((pitch, at) => note("triangle", pitch, pitch, 0.22, 0.28, at * 0.06));
}

export class Ears {
  private heard = Number.POSITIVE_INFINITY;

  hear({ cues, players }: Scene, listener: number): void {
    const [x = 0, y = 0, z = 0] = players[listener]?.position ?? [];
    const yaw = players[listener]?.yaw ?? 0;
    // A burst of pellets is one sound, not nine.
    const kinds = new Set<string>();
    for (const cue of cues.filter(({ id }) => id > this.heard && settings.sound.value)) {
      const kind = `${cue.seat}${Object.keys(cue.event)}`;
      if (kinds.has(kind) || "traced" in cue.event) continue;
      kinds.add(kind);
      const [east, north] = [cue.at[0] - x, cue.at[1] - y];
      const distance = Math.hypot(east, north, cue.at[2] - z);
      const pan = (east * Math.sin(yaw) - north * Math.cos(yaw)) / Math.max(distance, 80);
      const placed = notesOf(cue, listener).map((it) => ({
        ...it,
        pan,
        gain: it.gain / (1 + (distance / NEAR) ** 1.5),
      }));
      play([...placed.filter(({ gain }) => gain > 0.01), ...feedback(cue, listener)]);
    }
    this.heard = cues.at(-1)?.id ?? (Number.isFinite(this.heard) ? this.heard : 0);
  }
}
