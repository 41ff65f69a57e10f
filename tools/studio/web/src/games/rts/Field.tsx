import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Vector2 } from "three";
import type { Scene, Structure } from "../../generated/rts";
import { useLive } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { runViewport } from "../../shell/viewport";
import type { Lens } from "./art/lens";
import { MODELS } from "./art/shapes";
import { type Ghost, World } from "./art/world";
import { earnings, isOnMap, objection, structureAt, TICKS_PER_SECOND } from "./board";
import type { Command } from "./command";
import { placeSectors, Sectors, showSectors } from "./Sectors";
import { Steering } from "./steering";

/** From the highest down, so that what stands in front is found first. */
const PICKING_HEIGHTS = [1.7, 1.3, 0.9, 0.6, 0.3, 0];

function structureUnder(scene: Scene, lens: Lens, point: Vector2): Structure | undefined {
  const hit = (height: number): Structure[] => {
    const structure = structureAt(scene, lens.cellAt(point, height));
    return structure && height < MODELS[structure.kind].top - 0.2 ? [structure] : [];
  };
  return PICKING_HEIGHTS.flatMap(hit)[0];
}

/** The map and all that stands on it, for one match. */
export function Field({ studio, command, first }: { studio: Studio; command: Command; first: Scene }): JSX.Element {
  const highDetail = useLive(settings.highDetail);
  const world = useMemo(() => new World(first), []);
  const steering = useMemo(() => new Steering(world.lens), []);
  const host = useRef<HTMLDivElement>(null);
  const hint = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    if (!host.current) return;
    return steering.listen(host.current, (point, isSecondary) => {
      const [scene, tool] = [studio.frame.value?.scene as Scene | undefined, command.tool.value];
      if (isSecondary) command.cancel();
      else if (tool) command.order({ build: [tool, world.lens.cellAt(point)] });
      else if (scene) command.selected.set(structureUnder(scene, world.lens, point)?.id ?? null);
    });
  }, []);

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    let [drawn, lastTick, fraction] = [[] as unknown[], -1, 0];
    return runViewport(element, highDetail, (seconds, aspect, isBlank) => {
      const frame = studio.frame.value;
      if (!frame) return null;
      steering.advance(seconds, studio.match.value?.length === null);
      const passed = frame.paused ? 0 : seconds * TICKS_PER_SECOND * frame.speed;
      // After the last tick, time runs on until the last explosion has faded.
      fraction = frame.tick === lastTick ? Math.min(fraction + passed, frame.outcome ? TICKS_PER_SECOND : 1) : 0;
      lastTick = frame.tick;

      const [scene, tool, { pointer }] = [frame.scene as Scene, command.tool.value, steering];
      const hasSectors = showSectors.value && Boolean(studio.mind.value?.mind);
      const latest = [
        frame,
        fraction,
        steering.changes,
        tool,
        command.selected.value,
        command.pending.length,
        hasSectors,
      ];
      if (!isBlank && latest.every((part, index) => part === drawn[index])) return null;
      drawn = latest;

      const ghosts = command.pending.flatMap((action): Ghost[] =>
        action !== "wait" && "build" in action
          ? [{ kind: action.build[0], cell: action.build[1], state: "queued" }]
          : [],
      );
      const cell = pointer && world.lens.cellAt(pointer);
      const isAiming = tool && cell && isOnMap(scene, cell);
      const reason = isAiming ? objection(scene, 0, { build: [tool, cell] }) : null;
      if (isAiming) ghosts.push({ kind: tool, cell, state: reason ? "illegal" : "legal" });
      const selected = scene.structures.find(({ id }) => id === command.selected.value);
      world.show(scene, frame.tick + fraction, aspect, { ghosts, selected, hasSectors });
      const gain = isAiming && tool === "collector" ? `+${earnings(scene, 0, cell).toFixed(1)} a second` : null;
      if (hint.current) placeHint(hint.current, reason ?? gain, pointer);
      hint.current?.classList.toggle("gain", !reason);
      placeSectors(element, scene, world.lens);
      return world;
    });
  }, [highDetail]);

  return (
    <div class="field" role="img" aria-label="The field" ref={host}>
      <Sectors studio={studio} />
      <span class="hint" ref={hint} hidden />
    </div>
  );
}

function placeHint(hint: HTMLElement, text: string | null, at: Vector2 | null): void {
  hint.hidden = text === null;
  if (text === null || !at) return;
  if (hint.textContent !== text) hint.textContent = text;
  hint.style.translate = `calc(${at.x * 100}cqw - 50%) calc(${at.y * 100}cqh + 24px)`;
}
