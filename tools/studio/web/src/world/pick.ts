import type { AgentId, Geometry } from "../generated/core";
import type { Pixel, Projection } from "./camera";
import { isFinitePoint } from "./content";
import { markers } from "./markers";
import { Outline } from "./outlines";
import { LABEL_FONT, type Picture } from "./paint";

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
  const shape = content.layers
    .flatMap(({ shapes }) => shapes)
    .findLast(({ agent, geometry }) => agent !== null && covers(canvas, geometry, view, pixel));
  canvas.restore();
  return shape?.agent ?? null;
}

function covers(canvas: CanvasRenderingContext2D, geometry: Geometry, view: Projection, pixel: Pixel): boolean {
  if ("label" in geometry) {
    const { at, text } = geometry.label;
    const [x, y] = view.at(at);
    const isLevel = isFinitePoint(at) && Math.abs(y - pixel[1]) <= 8;
    return isLevel && Math.abs(x - pixel[0]) <= canvas.measureText(text).width / 2;
  }
  const { areas, lines } = new Outline().add(geometry, view);
  return canvas.isPointInPath(areas, ...pixel) || canvas.isPointInStroke(lines, ...pixel);
}
