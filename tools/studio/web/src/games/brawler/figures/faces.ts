import type { BufferGeometry } from "three";
import { Clay } from "../clay";
import { INK } from "../paint";

export type Mood = "fierce" | "glad" | "hurt" | "shocked" | "weeping";

const SIDES = [-1, 1];

function eyes(clay: Clay, height: number, browTilt: number): Clay {
  for (const side of SIDES) {
    clay.ball("#ffffff", [0.068, height, 0.045], [side * 0.088, 0.045, 0.218], [0, side * 0.3, 0]);
    clay.slab(INK, [0.13, 0.03, 0.03], [side * 0.09, 0.05 + height, 0.24], [0, side * 0.3, side * browTilt]);
  }
  return clay;
}

function gape(clay: Clay, width: number, height: number): Clay {
  return clay.ball("#5c1020", [width, height, 0.035], [0, -0.145, 0.2], [0.55, 0, 0]);
}

function crosses(): Clay {
  const clay = new Clay();
  for (const side of SIDES) {
    clay.ball("#ffffff", [0.07, 0.07, 0.04], [side * 0.088, 0.045, 0.218], [0, side * 0.3, 0]);
    for (const tilt of [-0.8, 0.8])
      clay.slab(INK, [0.13, 0.024, 0.02], [side * 0.098, 0.045, 0.255], [0, side * 0.3, tilt]);
  }
  return gape(clay, 0.07, 0.04).ball("#ff7a90", [0.035, 0.06, 0.02], [0.03, -0.19, 0.225]);
}

const grin = (clay: Clay): Clay => gape(clay, 0.085, 0.04).ball("#ffffff", [0.068, 0.018, 0.02], [0, -0.138, 0.224]);

function smile(clay: Clay): Clay {
  for (const side of SIDES)
    clay.ball("#5c1020", [0.055, 0.017, 0.025], [side * 0.065, -0.122, 0.207], [0.4, side * 0.35, side * 0.65]);
  return gape(clay, 0.062, 0.036).ball("#ffffff", [0.05, 0.012, 0.02], [0, -0.128, 0.228]);
}

export const FACES: Record<Mood, BufferGeometry> = {
  fierce: grin(eyes(new Clay(), 0.052, 0.4)).fire(),
  glad: smile(eyes(new Clay(), 0.07, -0.1)).fire(),
  hurt: crosses().fire(),
  shocked: gape(eyes(new Clay(), 0.11, -0.3), 0.05, 0.07).fire(),
  weeping: gape(eyes(new Clay(), 0.03, -0.5), 0.09, 0.06).fire(),
};

export const PUPILS = SIDES.reduce(
  (clay, side) => clay.ball(INK, [0.027, 0.03, 0.02], [side * 0.09, 0.04, 0.256]),
  new Clay(),
).fire();
