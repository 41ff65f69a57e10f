import type { AgentId, Geometry } from "../generated/core";
import type { Pixel, Projection } from "./camera";
import { LABEL_FONT, LABEL_HEIGHT, placeLabels } from "./labels";
import { markers } from "./markers";
import { Outline } from "./outlines";
import type { Picture } from "./paint";

/** Pixels by which a click may miss. */
const REACH = 6;

/** The agent at a pixel: the nearest that stands there, or else the owner of the topmost shape. */
export function pick(canvas: CanvasRenderingContext2D, { content, view }: Picture, pixel: Pixel): AgentId | null {
  let [nearest, least]: [AgentId | null, number] = [null, Infinity];
  for (const { agent, at, radius } of markers(content, view)) {
    const distance = Math.hypot(at[0] - pixel[0], at[1] - pixel[1]);
    if (distance <= radius + REACH && distance < least) [nearest, least] = [agent, distance];
  }
  if (nearest !== null) return nearest;
  canvas.save();
  canvas.resetTransform();
  [canvas.lineWidth, canvas.font] = [REACH, LABEL_FONT];
  const label = placeLabels(canvas, content, view).findLast(
    ({ agent, at, width }) =>
      agent !== null && Math.abs(at[0] - pixel[0]) <= width / 2 && Math.abs(at[1] - pixel[1]) <= LABEL_HEIGHT / 2,
  );
  const shapes = content.layers.flatMap((layer) => layer.shapes);
  const hit =
    label ?? shapes.findLast(({ agent, geometry }) => agent !== null && covers(canvas, geometry, view, pixel));
  canvas.restore();
  return hit?.agent ?? null;
}

function covers(canvas: CanvasRenderingContext2D, geometry: Geometry, view: Projection, pixel: Pixel): boolean {
  const { areas, lines } = new Outline().add(geometry, view);
  return canvas.isPointInPath(areas, ...pixel) || canvas.isPointInStroke(lines, ...pixel);
}
