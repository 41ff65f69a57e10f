import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Awareness, Scene, Scenery } from "../../generated/deathmatch";
import { useLive } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { runViewport } from "../../shell/viewport";
import { TICKS_PER_SECOND } from "./armoury";
import { World } from "./art/world";
import { camera } from "./choices";
import type { Controls } from "./controls";

/** After a change, a still picture is drawn for this much longer, so that what glides can arrive. */
const SETTLE_SECONDS = 0.7;

export function seatInView(studio: Studio): number {
  return studio.match.value?.person ?? studio.selected.value ?? 0;
}

/** The level and all that moves in it. */
export function Sight({
  studio,
  controls,
  scenery,
}: {
  studio: Studio;
  controls: Controls | null;
  scenery: Scenery;
}): JSX.Element {
  const highDetail = useLive(settings.highDetail);
  const host = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!host.current) return;
    const world = new World(scenery, highDetail);
    let [drawn, still, ahead, lastTick] = [[] as unknown[], 0, 0, -1];
    return runViewport(host.current, highDetail, (seconds, aspect, isBlank) => {
      const frame = studio.frame.value;
      if (!frame) return null;
      const [scene, seat] = [frame.scene as Scene, seatInView(studio)];
      const passed = frame.paused || frame.outcome ? 0 : seconds * frame.speed;
      ahead = frame.tick === lastTick ? Math.min(ahead + passed, 2 / TICKS_PER_SECOND) : 0;
      lastTick = frame.tick;

      const kit = scene.players[seat]?.kit;
      const aim: [number, number] | null = controls && kit ? [controls.heading(kit), controls.pitch] : null;
      const isOverhead = !controls && camera.value === "above";
      const mind = studio.mind.value;
      const latest = [frame, seat, isOverhead, mind, ...(aim ?? [])];
      still = !isBlank && latest.every((part, index) => part === drawn[index]) ? still + seconds : 0;
      drawn = latest;
      if (still > SETTLE_SECONDS) return null;

      const awareness = mind?.agent === seat ? ((mind.mind?.overlay ?? null) as Awareness | null) : null;
      world.show(scene, frame.tick, ahead, seconds, aspect, {
        seat,
        isOverhead,
        aim,
        isZoomed: controls?.isZoomed ?? false,
        awareness,
      });
      return world;
    });
  }, [highDetail, scenery, controls]);

  return <div class="sight" role="img" aria-label={scenery.title} ref={host} />;
}
