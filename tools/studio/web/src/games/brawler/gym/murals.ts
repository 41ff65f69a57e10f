import type { Texture } from "three";
import { type Brush, block, bolt, disc, fade, INK, letter, painting, polygon, scatter, star } from "../paint";

export const WALL_HEIGHT = 6;
const STRIPES = ["#f7b32b", "#ee7724", "#c8372d", "#6b2737"];
const CREAM = "#fbe8bd";

/** Paints in centimetres, with x = 0 in the middle and y = 0 at the given share of the way down. */
function mural(
  width: number,
  height: number,
  down: number,
  pixels: [number, number],
  paint: (brush: Brush) => void,
): Texture {
  return painting(...pixels, (brush) => {
    brush.translate(pixels[0] / 2, pixels[1] * down);
    brush.scale(pixels[0] / (width * 100), pixels[1] / (height * 100));
    paint(brush);
  });
}

function panelling(brush: Brush, half: number): void {
  block(brush, fade(brush, -600, 0, "#1f4a52", "#2f7d78", "#37897c"), -half, -600, half * 2, 600);
  for (const [index, colour] of STRIPES.entries()) block(brush, colour, -half, -178 + index * 17, half * 2, 17);
  block(brush, fade(brush, -110, 0, "#6e3f28", "#48271d"), -half, -110, half * 2, 110);
  for (let x = -half; x < half; x += 42) block(brush, "#0003", x, -110, 3, 110);
  block(brush, "#331b17", -half, -14, half * 2, 14);
}

function dusk(brush: Brush, half: number): void {
  block(brush, fade(brush, -600, -400, "#140d1a", "#140d1a00"), -half, -600, half * 2, 200);
}

function skyline(brush: Brush, left: number, top: number, width: number, height: number): void {
  block(brush, fade(brush, top, top + height, "#1d1447", "#7a2f6d", "#f0734a"), left, top, width, height);
  for (let x = 0; x + 30 <= width; x += 30) {
    const tall = height * (0.25 + 0.4 * scatter(left + x));
    block(brush, "#171028", left + x, top + height - tall, 30, tall);
    for (let y = 8; y < tall - 6; y += 13) {
      if (scatter(x * 3 + y) > 0.45)
        block(brush, "#ffd873", left + x + 6 + 11 * Math.round(scatter(y + x)), top + height - tall + y, 5, 6);
    }
  }
}

function window(brush: Brush, x: number): void {
  block(brush, "#48271d", x - 99, -369, 198, 158);
  skyline(brush, x - 90, -360, 180, 140);
  block(brush, "#48271d", x - 3, -360, 6, 140);
  block(brush, "#48271d", x - 90, -305, 180, 5);
}

function poster(brush: Brush, x: number, colour: string, top: string, bottom: string): void {
  brush.save();
  brush.translate(x, -275);
  brush.rotate((scatter(x) - 0.5) * 0.14);
  block(brush, "#0004", -46, -62, 100, 134);
  block(brush, CREAM, -50, -67, 100, 134);
  block(brush, colour, -44, -61, 88, 122);
  polygon(brush, "#ffd23a", star(0, 0, 11, 33, 21));
  polygon(brush, INK, bolt(0, 0, 19));
  letter(brush, top, 0, -46, { size: 17, colour: CREAM, width: 78 });
  letter(brush, bottom, 0, 47, { size: 17, colour: CREAM, width: 78 });
  brush.restore();
}

function sign(brush: Brush): void {
  for (const [index, colour] of [...STRIPES].reverse().entries()) {
    brush.fillStyle = colour;
    brush.beginPath();
    brush.arc(0, -178, 208 - index * 17, Math.PI, 0);
    brush.fill();
  }
  polygon(brush, "#fff0b8", bolt(0, -275, 92));
  letter(brush, "THUNDER", 0, -282, { size: 62, colour: CREAM, width: 350, outline: "#6b2737" });
  letter(brush, "GYM", 0, -218, { size: 52, colour: CREAM, width: 350, outline: "#6b2737" });
}

function bunting(brush: Brush, half: number): void {
  for (let x = -half, index = 0; x < half; x += 36, index++) {
    const sag = (at: number): number => -440 + 34 * Math.abs(Math.sin((at * Math.PI) / 480));
    polygon(brush, [CREAM, ...STRIPES][index % 4] ?? CREAM, [
      [x, sag(x)],
      [x + 34, sag(x + 34)],
      [x + 17, sag(x + 17) + 32],
    ]);
  }
}

export function backWall(width: number, entranceX: number, benchX: number): Texture {
  const half = width * 50;
  return mural(width, WALL_HEIGHT, 1, [2048, 640], (brush) => {
    panelling(brush, half);
    sign(brush);
    window(brush, benchX * 100);
    poster(brush, -300, "#c8372d", "THUNDER", "WINS!");
    poster(brush, 300, "#5b2390", "NO SHOES", "NO HOODS");
    poster(brush, half - 130, "#ee7724", "1ST CLASS", "FREE");
    for (let y = -330; y < -20; y += 26) block(brush, "#d9a05b", 90 - half, y, 150, 7);
    for (const x of [84, 236]) block(brush, "#a86a38", x - half, -345, 10, 345);
    block(brush, "#c8372d", entranceX * 100 - 165, -372, 330, 56);
    letter(brush, "GRAND OPENING", entranceX * 100, -342, { size: 34, colour: CREAM, width: 300 });
    bunting(brush, half);
    dusk(brush, half);
  });
}

export function sideWall(depth: number): Texture {
  return mural(depth, WALL_HEIGHT, 1, [256, 512], (brush) => {
    panelling(brush, depth * 50);
    dusk(brush, depth * 50);
    block(brush, "#140d1a55", -depth * 50, -600, depth * 100, 600);
  });
}

export function street(width: number, height: number): Texture {
  return mural(width, height, 1, [512, 256], (brush) => {
    skyline(brush, -width * 50, -height * 100, width * 100 + 30, height * 100 - 60);
    block(brush, "#171028", -width * 50, -62, width * 100, 62);
  });
}

/** `matDepth` and `matWidth` are of the part that can be walked on, which starts at the back wall. */
export function floor(width: number, depth: number, matWidth: number, matDepth: number): Texture {
  const [half, mat, middle] = [width * 50, matWidth * 50, matDepth * 50];
  return mural(width, depth, 0, [2048, 512], (brush) => {
    for (let y = 0; y < depth * 100; y += 32) {
      for (let x = -half - 240 * scatter(y); x < half; x += 240) {
        block(brush, "#7c4526", x, y, 240, 32);
        block(brush, `hsl(30 55% ${47 + 7 * scatter(x + y)}%)`, x + 2, y + 2, 238, 30);
      }
    }
    block(brush, "#9c2f2a", 130 - mat, 110, mat * 2 - 260, middle * 2 - 130);
    block(brush, "#dcb872", 150 - mat, 130, mat * 2 - 300, middle * 2 - 170);
    for (let x = 0; x < mat - 160; x += 190) {
      for (const side of [-1, 1]) block(brush, "#b8914f", side * x - 1, 130, 3, middle * 2 - 170);
    }
    for (const [index, colour] of ["#c8372d", "#e9983a", "#e6c47c"].entries())
      disc(brush, colour, 0, middle + 45, 165 - index * 17);
    polygon(brush, "#d9743a", bolt(0, middle + 45, 112));
    block(brush, fade(brush, 0, 70, "#140d1a88", "#140d1a00"), -half, 0, half * 2, 70);
    block(
      brush,
      fade(brush, middle * 2, middle * 2 + 260, "#140d1a00", "#140d1a"),
      -half,
      middle * 2,
      half * 2,
      depth * 100,
    );
  });
}
