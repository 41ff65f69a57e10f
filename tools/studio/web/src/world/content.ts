import type { Geometry, Point } from "../generated/core";
import type { Dot, DrawnLayer, WorldScene } from "../generated/messages";

/** What is in the world at one tick. */
export interface Content {
  /** The lowest first. */
  layers: DrawnLayer[];
  dots: Dot[];
}

export interface Bounds {
  least: Point;
  most: Point;
}

export function merge(...scenes: (WorldScene | null | undefined)[]): Content {
  return {
    layers: scenes.flatMap((scene) => scene?.layers ?? []).sort((a, b) => a.order - b.order),
    dots: scenes.flatMap((scene) => scene?.dots ?? []).filter(({ at }) => isFinitePoint(at)),
  };
}

/** JSON has no NaN or infinity, so the game's arrive as null. */
export function isFinitePoint(point: Point): boolean {
  return Number.isFinite(point[0]) && Number.isFinite(point[1]) && Number.isFinite(point[2]);
}

/** The places that a view must take in. A cone counts only by its tip, so that turning round moves no view. */
export function anchors(geometry: Geometry): Point[] {
  if ("point" in geometry) return [geometry.point.at];
  if ("path" in geometry) return geometry.path.through;
  if ("cone" in geometry) return [geometry.cone.at];
  if ("label" in geometry) return [geometry.label.at];
  if ("box" in geometry) return [geometry.box.from, geometry.box.to];
  return [geometry.grid.from, geometry.grid.to];
}

export function boundsOf({ layers, dots }: Content): Bounds | null {
  const least: Point = [Infinity, Infinity, Infinity];
  const most: Point = [-Infinity, -Infinity, -Infinity];
  const include = (point: Point): void => {
    if (!isFinitePoint(point)) return;
    for (const axis of [0, 1, 2] as const) {
      least[axis] = Math.min(least[axis], point[axis]);
      most[axis] = Math.max(most[axis], point[axis]);
    }
  };
  for (const { at } of dots) include(at);
  for (const { shapes } of layers) for (const { geometry } of shapes) anchors(geometry).forEach(include);
  return least[0] <= most[0] ? { least, most } : null;
}
