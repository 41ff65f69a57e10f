import type { Geometry, Point } from "../generated/core";
import type { Pixel, Projection } from "./camera";
import { anchors, isFinitePoint } from "./content";
import { corners, cross, mix, unit } from "./vectors";

type Of<Kind extends string> = Extract<Geometry, Record<Kind, unknown>>[Kind];

/** Shapes as they are on the screen. */
export class Outline {
  readonly areas = new Path2D();
  readonly lines = new Path2D();

  /** Adds nothing for a label, or for a shape that has no place. */
  add(geometry: Geometry, view: Projection): this {
    if ("path" in geometry) this.addPath(geometry.path.through, view);
    else if (!anchors(geometry).every(isFinitePoint)) return this;
    else if ("point" in geometry) this.addDisc(view.at(geometry.point.at), discRadius(geometry.point.radius, view));
    else if ("cone" in geometry) this.addCone(geometry.cone, view);
    else if ("box" in geometry) this.addBox(geometry.box, view);
    else if ("grid" in geometry) this.addGrid(geometry.grid, view);
    return this;
  }

  addDisc([x, y]: Pixel, radius: number): void {
    // A crowd's dots are too small to look round, and squares are many times quicker.
    if (radius <= 2) this.areas.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      this.areas.moveTo(x + radius, y);
      this.areas.arc(x, y, radius, 0, 2 * Math.PI);
    }
  }

  private addPath(through: Point[], view: Projection): void {
    let isBroken = true;
    for (const point of through) {
      if (isFinitePoint(point)) this.lines[isBroken ? "moveTo" : "lineTo"](...view.at(point));
      isBroken = !isFinitePoint(point);
    }
  }

  /** Every area is wound the same way, since two that were not would cancel where they overlap. */
  private addArea(points: Point[], view: Projection): void {
    const pixels = points.map(view.at);
    const turn = pixels.reduce((sum, [x, y], index) => {
      const [nextX, nextY] = pixels[(index + 1) % pixels.length] as Pixel;
      return sum + x * nextY - nextX * y;
    }, 0);
    if (turn < 0) pixels.reverse();
    for (const [index, pixel] of pixels.entries()) this.areas[index ? "lineTo" : "moveTo"](...pixel);
  }

  private addCone({ at, towards, angle, reach }: Of<"cone">, view: Projection): void {
    const ahead = isFinitePoint(towards) ? unit(towards) : null;
    if (!ahead || !(angle > 0 && reach > 0)) return;
    const side = unit(cross(view.up, ahead)) ?? [1, 0, 0];
    const half = Math.min(angle / 2, Math.PI);
    const ray = (off: number, aside: Point): Point =>
      mix(at, 1, mix(ahead, Math.cos(off), aside, Math.sin(off)), reach);
    const steps = Math.ceil(half / 0.05);
    const arc = Array.from({ length: steps + 1 }, (_, step) => ray(half * ((2 * step) / steps - 1), side));
    this.addArea([at, ...arc], view);
    if (!view.isTilted) return;
    const over = cross(ahead, side);
    const rim = Array.from({ length: 25 }, (_, step) => {
      const round = (step * Math.PI) / 12;
      return ray(half, mix(side, Math.cos(round), over, Math.sin(round)));
    });
    this.addPath(rim, view);
    for (const step of [0, 6, 12, 18]) this.addPath([at, rim[step] as Point], view);
  }

  private addBox({ from, to }: Of<"box">, view: Projection): void {
    const all = corners(from, to);
    for (const face of FACES) {
      const round = [...face, face[0]].map((corner) => all[corner] as Point);
      this.addArea(round, view);
      this.addPath(round, view);
    }
  }

  private addGrid(grid: Of<"grid">, view: Projection): void {
    const { from, to, columns, cells } = grid;
    const rows = Math.ceil(cells.length / columns);
    if (!(columns > 0 && rows > 0)) return;
    const isAlongZ = Math.abs(to[2] - from[2]) > Math.abs(to[1] - from[1]);
    const [x, y] = view.at(from);
    const [rowEndX, rowEndY] = view.at([to[0], from[1], from[2]]);
    const [lastRowX, lastRowY] = view.at(isAlongZ ? [from[0], from[1], to[2]] : [from[0], to[1], from[2]]);
    const [a, b] = [(rowEndX - x) / columns, (rowEndY - y) / columns];
    const place = { a, b, c: (lastRowX - x) / rows, d: (lastRowY - y) / rows, e: x, f: y };
    const { areas, lines } = tiles(grid, rows);
    this.areas.addPath(areas, place);
    this.lines.addPath(lines, place);
  }
}

const FACES = [
  [0, 1, 3, 2],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 3, 7, 5],
] as const;

/** In pixels. A point stays in sight however far the view is zoomed out. */
export function discRadius(radius: number, view: Projection): number {
  return Math.max(1.5, radius * view.scale);
}

const tiled = new WeakMap<Of<"grid">, Outline>();

/** A grid's filled tiles and their outer edges, with a tile as the unit. Scenery is worked out only once. */
function tiles(grid: Of<"grid">, rows: number): Outline {
  const known = tiled.get(grid);
  if (known) return known;
  const { columns, cells } = grid;
  const outline = new Outline();
  const isFilled = (x: number, y: number): boolean => x >= 0 && x < columns && cells[y * columns + x] === true;
  const edge = (x: number, y: number, wide: number, tall: number): void => {
    outline.lines.moveTo(x, y);
    outline.lines.lineTo(x + wide, y + tall);
  };
  for (let y = 0; y < rows; y++) {
    let start = 0;
    for (let x = 0; x < Math.min(columns, cells.length); x++) {
      if (!isFilled(x, y)) continue;
      if (!isFilled(x, y - 1)) edge(x, y, 1, 0);
      if (!isFilled(x, y + 1)) edge(x, y + 1, 1, 0);
      if (!isFilled(x - 1, y)) {
        start = x;
        edge(x, y, 0, 1);
      }
      if (!isFilled(x + 1, y)) {
        outline.areas.rect(start, y, x + 1 - start, 1);
        edge(x + 1, y, 0, 1);
      }
    }
  }
  tiled.set(grid, outline);
  return outline;
}
