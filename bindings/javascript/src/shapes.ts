/** What a game sends so that the studio can draw its world. */

import * as layouts from "./layouts.js";
import type { Native } from "./native.js";
import { wide } from "./values.js";

/** A place in the game's own units. */
export interface Point {
  x: number;
  y: number;
  z?: number;
}

/** `towards` is a direction, `angle` a cone's whole width in radians, and each `#` of a grid's `rows` a tile that is filled. */
export type Shape = (
  | { kind: "point"; at: Point; radius: number }
  | { kind: "path"; through: Point[] }
  | { kind: "cone"; at: Point; towards: Point; angle: number; reach: number }
  | { kind: "box"; from: Point; to: Point }
  | { kind: "label"; at: Point; text: string }
  | { kind: "grid"; from: Point; to: Point; rows: string[] }
) & {
  /** As `0xRRGGBB`. */
  colour?: number;
  /** Whom a click on it selects. */
  agent?: number;
};

const KINDS = ["point", "path", "cone", "box", "label", "grid"];

function partsOf(shape: Shape): { points: Point[]; size?: number; angle?: number; text?: string } {
  switch (shape.kind) {
    case "point":
      return { points: [shape.at], size: shape.radius };
    case "path":
      return { points: shape.through };
    case "cone":
      return { points: [shape.at, shape.towards], size: shape.reach, angle: shape.angle };
    case "box":
      return { points: [shape.from, shape.to] };
    case "label":
      return { points: [shape.at], text: shape.text };
    case "grid":
      return { points: [shape.from, shape.to], text: shape.rows.join("\n") };
  }
  throw new TypeError(`a shape's kind is one of ${KINDS.join(", ")}`);
}

export function lendShapes(native: Native, shapes: readonly Shape[]): number {
  return native.lendAll(layouts.Shape, shapes, (shape, address) => {
    const { points, size, angle, text } = partsOf(shape);
    native.write(layouts.Shape, address, {
      kind: KINDS.indexOf(shape.kind),
      colour: shape.colour,
      agent: wide(shape.agent ?? 0),
      has_agent: shape.agent !== undefined,
      points: native.lendBytes(Float32Array.from(points.flatMap(({ x, y, z }) => [x, y, z ?? 0]))),
      count: points.length,
      text: text === undefined ? 0 : native.lendText(text),
      size,
      angle,
    });
  });
}
