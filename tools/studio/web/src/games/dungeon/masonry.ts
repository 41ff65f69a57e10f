import type { Cell } from "../../generated/dungeon";

/** Pens here draw in cells: a unit is one cell. */
export type Pen = CanvasRenderingContext2D;

/** The share of a wall's cell that shows its face. */
const FACE = 0.48;

/** The same for a cell every time, from 0 to 1. */
export function grain(x: number, y: number, salt = 0): number {
  return Math.abs(Math.sin(x * 12.99 + y * 78.23 + salt * 37.7) * 43758.5) % 1;
}

export function isWall(rows: string[], x: number, y: number): boolean {
  return (rows[y]?.[x] ?? "#") === "#";
}

export function box(pen: Pen, colour: string, x: number, y: number, width: number, height: number, corner = 0): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, corner);
  pen.fill();
}

export function oval(pen: Pen, colour: string, x: number, y: number, across: number, down = across): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, Math.max(0, across), Math.max(0, down), 0, 0, 7);
  pen.fill();
}

/** Walls with floor below them, spread out, the outer wall included. */
export function torches(rows: string[]): Cell[] {
  const found: Cell[] = [];
  for (let y = -1; y < rows.length; y++) {
    for (let x = 0; x < (rows[0]?.length ?? 0); x++) {
      const isSeen = isWall(rows, x, y) && !isWall(rows, x, y + 1) && isWall(rows, x - 1, y);
      if (isSeen && x > 0 && found.every((other) => Math.hypot(other.x - x, other.y - y) > 3.5)) found.push({ x, y });
    }
  }
  return found;
}

function paintFloor(pen: Pen, rows: string[], x: number, y: number): void {
  box(pen, "#3d3540", x, y, 1, 1);
  const slabs = grain(x, y, 1) < 0.3 ? 2 : 1;
  for (let slab = 0; slab < slabs; slab++) {
    const stone = `hsl(${22 + 20 * grain(x, y, 2)} 11% ${47 + 9 * grain(x, y, slab)}%)`;
    box(pen, stone, x + 0.03, y + 0.03 + slab / slabs, 0.94, 1 / slabs - 0.06, 0.08);
  }
  const luck = grain(x, y, 4);
  for (let speck = 0; speck < 4 && (luck < 0.12 || luck > 0.85); speck++) {
    const colour = luck < 0.5 ? "rgb(84 122 58 / 0.55)" : "rgb(50 42 52 / 0.4)";
    oval(
      pen,
      colour,
      x + 0.2 + 0.6 * grain(x, speck, y),
      y + 0.2 + 0.6 * grain(speck, y, x),
      luck < 0.5 ? 0.12 : 0.045,
      0.04,
    );
  }
  if (isWall(rows, x, y - 1)) box(pen, "rgb(12 6 20 / 0.4)", x, y, 1, 0.16);
  if (isWall(rows, x - 1, y)) box(pen, "rgb(12 6 20 / 0.25)", x, y, 0.1, 1);
}

function paintWall(pen: Pen, rows: string[], x: number, y: number): void {
  const hasFace = !isWall(rows, x, y + 1);
  const top = hasFace ? 1 - FACE : 1;
  box(pen, "#231c30", x - 0.01, y - 0.01, 1.02, 1.02);
  box(pen, `hsl(262 22% ${16 + 4 * grain(x, y)}%)`, x + 0.08, y + 0.08, 0.84, top - 0.16, 0.08);
  const rim = "#9488b0";
  if (!isWall(rows, x, y - 1)) box(pen, rim, x, y, 1, 0.08);
  if (!isWall(rows, x - 1, y)) box(pen, rim, x, y, 0.08, top);
  if (!isWall(rows, x + 1, y)) box(pen, rim, x + 0.92, y, 0.08, top);
  if (!hasFace) return;
  box(pen, rim, x, y + top - 0.08, 1, 0.08);
  for (const [course, cuts] of [
    [0, 0.5, 1],
    [0, 0.25, 0.75, 1],
  ].entries()) {
    cuts.slice(1).forEach((end, index) => {
      const start = cuts[index] ?? 0;
      const brick = `hsl(14 24% ${38 - 7 * course + 9 * grain(x + start, y, course)}%)`;
      box(
        pen,
        brick,
        x + start + 0.015,
        y + top + (course * FACE) / 2 + 0.02,
        end - start - 0.03,
        FACE / 2 - 0.035,
        0.03,
      );
    });
  }
}

/** Floor and walls, with a ring of wall round them. */
export function paintMasonry(pen: Pen, rows: string[]): void {
  for (let y = -1; y <= rows.length; y++) {
    for (let x = -1; x <= (rows[0]?.length ?? 0); x++) (isWall(rows, x, y) ? paintWall : paintFloor)(pen, rows, x, y);
  }
}
