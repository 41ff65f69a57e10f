import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Scene } from "../../generated/dungeon";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import type { Chronicle } from "./chronicle";
import { Feet } from "./feet";
import { Painter } from "./painter";

/** The dungeon itself, and for a player the controls. */
export function Crypt({
  studio,
  chronicle,
  player,
}: {
  studio: Studio;
  chronicle: Chronicle;
  player: number | null;
}): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useMemo(() => new Painter(), []);
  const feet = useMemo(() => (player === null ? null : new Feet(studio, player)), []);
  useLayoutEffect(() => feet?.listen(), []);
  useLayoutEffect(() => chronicle.latest.watch((cue) => cue && painter.show(cue)), []);
  useLayoutEffect(() => {
    // The hint makes the browser draw with the processor, which is quicker than an emulated GPU.
    const pen = canvas.current?.getContext("2d", { alpha: false, willReadFrequently: !settings.highDetail.value });
    let before = performance.now();
    let request = requestAnimationFrame(function draw(now) {
      request = requestAnimationFrame(draw);
      const [frame, elapsed] = [studio.frame.value, Math.min(0.2, Math.max(0, now - before) / 1000)];
      before = now;
      if (!pen || !frame) return;
      const density = settings.highDetail.value ? Math.min(devicePixelRatio, 2) : 1;
      const [width, height] = [
        Math.round(pen.canvas.clientWidth * density),
        Math.round(pen.canvas.clientHeight * density),
      ];
      if (width !== pen.canvas.width || height !== pen.canvas.height) Object.assign(pen.canvas, { width, height });
      painter.paint(pen, frame.scene as Scene, elapsed, frame.outcome ? null : player);
    });
    return () => cancelAnimationFrame(request);
  }, []);
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The dungeon"
      onPointerDown={({ offsetX, offsetY, currentTarget }) => {
        const density = currentTarget.width / currentTarget.clientWidth;
        feet?.toward(painter.cellAt(offsetX * density, offsetY * density));
      }}
    />
  );
}
