import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cue, Scene, Scenery } from "../../../generated/deathmatch";
import type { Clip } from "../../../generated/messages";
import { useLive } from "../../../shell/live";
import { settings } from "../../../shell/settings";
import { runViewport } from "../../../shell/viewport";
import { TICKS_PER_SECOND } from "../armoury";
import { World } from "../art/world";
import { Reticle, Vitals } from "../Hud";
import { Ears } from "../sounds";

/** The last picture stays for this many ticks before the clip begins again. */
const HOLD = 45;
/** The displays are drawn once in so many ticks. */
const DISPLAY_EVERY = 6;
const VIEWPOINT = { seat: 0, isOverhead: false, aim: null, isZoomed: false, awareness: null };

/** A person is usually in the first seat, so the colours of the others would give a bot away. */
function seenFromFirstSeat(scene: Scene, seat: number): Scene {
  const swap = (other: number): number => (other === seat ? 0 : other === 0 ? seat : other);
  const swapIn = (cue: Cue): Cue => {
    const parts = Object.entries(cue.event).map(([kind, part]) => [
      kind,
      "by" in part ? { ...part, by: swap(Number(part.by)) } : part,
    ]);
    return { ...cue, seat: swap(cue.seat), event: Object.fromEntries(parts) };
  };
  const players = scene.players.map((figure, at) => scene.players[swap(at)] ?? figure);
  return { ...scene, players, cues: scene.cues.map(swapIn), feed: [] };
}

/** Plays a clip over and over, through its player's eyes. */
export function Projector({ clip }: { clip: Clip }): JSX.Element {
  const highDetail = useLive(settings.highDetail);
  const host = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState(0);
  const reel = useMemo(
    () => ({
      first: clip.first,
      scenes: (clip.scenes as Scene[]).map((scene) => seenFromFirstSeat(scene, clip.seat)),
      played: 0,
      ears: new Ears(),
    }),
    [clip],
  );
  const latest = useRef(reel);
  latest.current = reel;
  // Most clips are of the same level, which is slow to build again.
  const level = useMemo(() => JSON.stringify(clip.scenery), [clip]);

  useLayoutEffect(() => {
    if (!host.current) return;
    const world = new World(clip.scenery as Scenery, highDetail);
    return runViewport(host.current, highDetail, (seconds, aspect) => {
      const now = latest.current;
      now.played += seconds * TICKS_PER_SECOND;
      if (now.played > now.scenes.length + HOLD) Object.assign(now, { played: 0, ears: new Ears() });
      const at = Math.min(Math.floor(now.played), now.scenes.length - 1);
      const scene = now.scenes[at];
      if (!scene) return null;
      now.ears.hear(scene, 0);
      world.show(scene, now.first + at, 0, seconds, aspect, VIEWPOINT);
      setShown(at - (at % DISPLAY_EVERY));
      return world;
    });
  }, [level, highDetail]);

  const scene = reel.scenes[shown];
  const own = scene && { scene, tick: reel.first + shown, seat: 0, names: scene.players.map(() => "") };
  return (
    <div class="deathmatch">
      <div class="sight" role="img" aria-label="A clip, through its player's eyes" ref={host} />
      {own && <Reticle {...own} />}
      {own && <Vitals {...own} />}
      <progress aria-label="Clip" max={reel.scenes.length - DISPLAY_EVERY} value={shown} />
    </div>
  );
}
