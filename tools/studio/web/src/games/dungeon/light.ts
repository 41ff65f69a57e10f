import type { Cell } from "../../generated/dungeon";
import { grain, isWall, torches } from "./masonry";

type Colour = [number, number, number];

const GLOOM: Colour = [0.36, 0.32, 0.46];
/** What is out of a player's sight is only a memory of the map. */
const UNSEEN: Colour = [0.2, 0.2, 0.34];
const FLAME: Colour = [1.0, 0.66, 0.28];
const LANTERN: Colour = [0.8, 0.68, 0.42];
const TORCH_REACH = 5;
const LANTERN_REACH = 4;

/** The cells that a light reaches, each with its share. Light lands on a wall, and stops there. */
function spill(rows: string[], from: Cell, reach: number): [x: number, y: number, share: number][] {
  const lit: [number, number, number][] = [];
  const [centreX, centreY] = [Math.round(from.x), Math.round(from.y)];
  for (let y = centreY - reach; y <= centreY + reach; y++) {
    for (let x = centreX - reach; x <= centreX + reach; x++) {
      const steps = Math.max(Math.abs(x - centreX), Math.abs(y - centreY));
      let share = Math.max(0, 1 - Math.hypot(x - from.x, y - from.y) / reach) ** 1.4;
      for (let step = 1; step < steps && share > 0; step++) {
        const along = (start: number, end: number): number => Math.round(start + ((end - start) * step) / steps);
        if (isWall(rows, along(centreX, x), along(centreY, y))) share = 0;
      }
      if (share > 0) lit.push([x, y, share]);
    }
  }
  return lit;
}

/** One pixel for each cell, to be stretched over the dungeon and multiplied with it. */
export class Light {
  readonly canvas = document.createElement("canvas");
  readonly torches: Cell[];
  private readonly spills: ReturnType<typeof spill>[];

  constructor(rows: string[]) {
    [this.canvas.width, this.canvas.height] = [(rows[0]?.length ?? 0) + 2, rows.length + 2];
    this.torches = torches(rows);
    this.spills = this.torches.map(({ x, y }) => spill(rows, { x, y: y + 0.6 }, TORCH_REACH));
  }

  shine(rows: string[], lanterns: Cell[], seconds: number): HTMLCanvasElement {
    const { width, height } = this.canvas;
    const image = new ImageData(width, height);
    const add = (x: number, y: number, colour: Colour, share: number): void => {
      if (x < -1 || x > width - 2 || y < -1 || y > height - 2) return;
      const at = 4 * ((y + 1) * width + x + 1);
      colour.forEach((part, channel) => {
        image.data[at + channel] = (image.data[at + channel] ?? 0) + 255 * part * share;
      });
      image.data[at + 3] = 255;
    };
    for (let y = -1; y < height - 1; y++) {
      for (let x = -1; x < width - 1; x++) add(x, y, isSeen(rows, x, y) ? GLOOM : UNSEEN, 1);
    }
    const pour = (cells: ReturnType<typeof spill>, colour: Colour, strength: number): void => {
      for (const [x, y, share] of cells) if (isSeen(rows, x, y)) add(x, y, colour, share * strength);
    };
    this.spills.forEach((cells, index) => {
      pour(
        cells,
        FLAME,
        0.88 + 0.08 * Math.sin(seconds * 9 + index * 2) + 0.07 * grain(index, Math.floor(seconds * 11)),
      );
    });
    for (const lantern of lanterns) pour(spill(rows, lantern, LANTERN_REACH), LANTERN, 1);
    this.canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
    return this.canvas;
  }
}

/** A wall is seen with the floor beside it. */
export function isSeen(rows: string[], x: number, y: number): boolean {
  if (!isWall(rows, x, y)) return rows[y]?.[x] === ".";
  return [-1, 0, 1].some((down) => rows[y + down]?.slice(Math.max(0, x - 1), x + 2).includes("."));
}
