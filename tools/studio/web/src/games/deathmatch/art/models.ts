/** Every model faces along x, with z up. Its shading is baked in, and white takes a player's colour. */

import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  OctahedronGeometry,
  TorusGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Goods, Weapon } from "../../../generated/deathmatch";
import { ARMOURY } from "../armoury";

type Triple = [number, number, number];

const KEY_LIGHT = new Vector3(-0.25, 0.45, 0.85).normalize();
const [DARK, STEEL, PALE] = ["#3a3f4d", "#8b95a8", "#dfe5ee"];

function part(shape: BufferGeometry, colour: string, at: Triple = [0, 0, 0], glows = false): BufferGeometry {
  const flat = (shape.index ? shape.toNonIndexed() : shape).translate(...at).deleteAttribute("uv");
  flat.computeVertexNormals();
  const [normals, base, normal] = [flat.getAttribute("normal"), new Color(colour), new Vector3()];
  const shade = (vertex: number): number =>
    glows ? 1 : 0.72 + 0.36 * normal.fromBufferAttribute(normals, vertex).dot(KEY_LIGHT);
  const colours = Array.from({ length: normals.count }, (_, vertex) =>
    base.clone().multiplyScalar(shade(vertex)).toArray(),
  );
  return flat.deleteAttribute("normal").setAttribute("color", new Float32BufferAttribute(colours.flat(), 3));
}

function box(size: Triple, colour: string, at?: Triple, glows = false): BufferGeometry {
  return part(new BoxGeometry(...size), colour, at, glows);
}

/** Along x; `front` is the radius at its far end. */
function tube(
  length: number,
  radius: number,
  colour: string,
  at: Triple,
  glows = false,
  front = radius,
): BufferGeometry {
  return part(new CylinderGeometry(front, radius, length, 8).rotateZ(-Math.PI / 2), colour, at, glows);
}

function around(count: number, radius: number, make: (y: number, z: number) => BufferGeometry): BufferGeometry[] {
  const turn = (2 * Math.PI) / count;
  return Array.from({ length: count }, (_, at) => make(radius * Math.sin(at * turn), radius * Math.cos(at * turn)));
}

const BARRELS: Record<Weapon, (tint: string) => BufferGeometry[]> = {
  shield_gun: (tint) => [
    tube(10, 3.4, STEEL, [6, 0, 0]),
    tube(4, 3, DARK, [13, 0, 0], false, 5.4),
    tube(1, 5.6, tint, [15, 0, 0], true),
    tube(1.2, 3.6, tint, [5, 0, 0], true),
    ...around(3, 5.6, (y, z) => box([8, 1.2, 1.2], PALE, [16, y, z])),
  ],
  assault_rifle: (tint) => [
    box([15, 3, 3.8], STEEL, [7, 0, 0]),
    tube(10, 0.8, DARK, [19, 0, 0.5]),
    tube(8, 1.3, DARK, [15, 0, -2]),
    box([3, 2, 6], DARK, [7, 0, -4]),
    box([7, 1.2, 1], DARK, [6, 0, 2.4]),
    box([0.8, 0.5, 2], tint, [20, 0, 2], true),
    box([5, 3.2, 0.6], tint, [6, 0, 0.6], true),
  ],
  bio_rifle: (tint) => [
    tube(15, 3, "#55683f", [7, 0, 0]),
    tube(7, 2.6, DARK, [18, 0, 0], false, 1.4),
    tube(1, 1.8, tint, [22, 0, 0], true),
    ...[-3.2, 3.2].flatMap((y) => [
      tube(8, 1.9, tint, [7, y, 1.8]),
      tube(1.4, 2.2, STEEL, [3, y, 1.8]),
      tube(1.4, 2.2, STEEL, [11, y, 1.8]),
    ]),
  ],
  shock_rifle: (tint) => [
    box([12, 3.6, 4.4], "#5b5486", [5, 0, 0]),
    tube(17, 0.9, tint, [18, 0, 0], true),
    box([17, 2, 1], PALE, [19, 0, 2]),
    box([15, 2, 1], STEEL, [18, 0, -2]),
    ...[3, 6, 9].map((x) => box([1, 4, 4.8], tint, [x, 0, 0], true)),
  ],
  link_gun: (tint) => [
    tube(13, 3.2, "#9c9463", [6, 0, 0], false, 2.4),
    tube(6, 1.5, tint, [15, 0, 0], true),
    box([8, 1.2, 1], tint, [5, 0, 3], true),
    ...around(3, 2.8, (y, z) => box([12, 1.1, 1.1], PALE, [17, y, z])),
  ],
  minigun: (tint) => [
    tube(9, 3.8, DARK, [4, 0, 0]),
    tube(1.4, 4, tint, [6, 0, 0]),
    tube(1.4, 3.2, DARK, [21, 0, 0]),
    tube(1.4, 3.2, DARK, [14, 0, 0]),
    ...around(6, 2, (y, z) => tube(17, 0.8, PALE, [16, y, z])),
  ],
  flak_cannon: (tint) => [
    box([13, 7, 5.4], "#c98f2c", [6, 0, 0]),
    tube(8, 3.4, DARK, [16, 0, 0], false, 4.2),
    box([12, 5, 1], STEEL, [13, 0, 3.8]),
    ...[2, 4, 6].map((x) => box([1, 5.4, 0.6], DARK, [x, 0, 2.8])),
    box([4, 7.3, 1], tint, [8, 0, 0.6], true),
  ],
  rocket_launcher: (tint) => [
    tube(11, 4, "#8f3b34", [5, 0, 0]),
    tube(2, 4.8, DARK, [19, 0, 0]),
    box([6, 1, 1.4], tint, [5, 0, 4.2], true),
    ...around(3, 2.3, (y, z) => tube(14, 2.1, STEEL, [16, y, z])),
  ],
  lightning_gun: (tint) => [
    box([14, 3, 3.6], "#4a6285", [6, 0, 0]),
    tube(18, 0.8, PALE, [21, 0, 0]),
    tube(8, 1.3, DARK, [6, 0, 3.2]),
    tube(0.4, 1, tint, [1.9, 0, 3.2], true),
    ...[15, 18, 21, 24].map((x) => tube(1, 2.2, tint, [x, 0, 0], true)),
  ],
};

function gun(weapon: Weapon): BufferGeometry {
  return mergeGeometries([
    ...BARRELS[weapon](ARMOURY[weapon][1]),
    box([3, 2.2, 6], DARK, [1, 0, -4]),
    box([5, 2.6, 3], DARK, [-3, 0, -0.5]),
  ]);
}

function cross(size: number, colour: string, depth: number): BufferGeometry[] {
  return [box([depth, size, size / 3], colour, undefined, true), box([depth, size / 3, size], colour, undefined, true)];
}

function crest(size: number, colour: string): BufferGeometry[] {
  const plate = (radius: number, depth: number): BufferGeometry =>
    new CylinderGeometry(radius, radius, depth, 5).rotateZ(Math.PI / 2).rotateX(Math.PI);
  return [part(plate(size, 3), PALE), part(plate(size * 0.75, 5), colour, undefined, true)];
}

function carton(colour: string): BufferGeometry[] {
  return [
    box([14, 10, 8], DARK),
    box([5, 10.4, 8.4], colour, undefined, true),
    ...[-4, 0, 4].map((x) => box([2, 2, 5], colour, [x, 0, 6])),
  ];
}

const SUPPLIES: Record<Exclude<Goods, Weapon>, [colour: string, parts: (colour: string) => BufferGeometry[]]> = {
  vial: ["#5cc4ff", (colour) => [part(new OctahedronGeometry(5).scale(1, 1, 1.8), colour)]],
  health_pack: ["#5cc4ff", (colour) => [box([8, 18, 15], PALE), ...cross(12, colour, 9)]],
  keg: [
    "#5cc4ff",
    (colour) => [...cross(26, colour, 7), part(new TorusGeometry(17, 1.6, 4, 12).rotateY(Math.PI / 2), PALE)],
  ],
  shield: ["#ffd24d", (colour) => crest(12, colour)],
  super_shield: ["#ff9b2e", (colour) => crest(18, colour)],
  double_damage: [
    "#d65cff",
    (colour) => [-7, 7].map((y) => part(new OctahedronGeometry(8).scale(0.6, 1, 2.2), colour, [0, y, 0])),
  ],
  shells: [ARMOURY.flak_cannon[1], carton],
  spikes: [ARMOURY.minigun[1], carton],
  rockets: [ARMOURY.rocket_launcher[1], carton],
  cells: [ARMOURY.lightning_gun[1], carton],
};

export function isWeapon(goods: Goods): goods is Weapon {
  return goods in ARMOURY;
}

export function modelOf(goods: Goods): BufferGeometry {
  return isWeapon(goods) ? gun(goods) : mergeGeometries(SUPPLIES[goods][1](SUPPLIES[goods][0]));
}

export function tintOf(goods: Goods): string {
  return isWeapon(goods) ? ARMOURY[goods][1] : SUPPLIES[goods][0];
}

const [SUIT, JOINT] = ["#ffffff", "#4d4d57"];

/** Each part hangs from its own joint. */
export const TROOPER = {
  torso: mergeGeometries([
    box([12, 19, 13], SUIT, [0, 0, 12]),
    box([9, 13, 8], JOINT, [0, 0, 2]),
    box([6, 13, 14], JOINT, [-8, 0, 11]),
    ...[-12.5, 12.5].map((y) => box([10, 7, 7], SUIT, [0, y, 16])),
    box([13, 4.5, 4.5], JOINT, [5, -11, 9]),
    part(new BoxGeometry(20, 4.5, 4.5).rotateZ(-0.85), JOINT, [9, 4, 9]),
  ]),
  head: mergeGeometries([
    box([10, 10, 9.5], SUIT, [0, 0, 5]),
    box([7, 2, 3], JOINT, [-1, 0, 10.5]),
    box([3, 10.4, 4.6], "#15151c", [4, 0, 5]),
  ]),
  visor: box([1, 8, 2], "#ffffff", [5.4, 0, 5.4], true),
  leg: mergeGeometries([
    box([7, 6.5, 12], SUIT, [0, 0, -6]),
    box([5.5, 5.5, 11], JOINT, [0, 0, -16]),
    box([11, 7, 5], SUIT, [1.5, 0, -23]),
  ]),
};

export const ROCKET = mergeGeometries([
  tube(14, 2.4, PALE, [0, 0, 0]),
  tube(5, 2.4, "#ff5540", [9.5, 0, 0], false, 0.3),
]);
export const BALL = part(new IcosahedronGeometry(1, 1), "#ffffff", undefined, true);
export const BLOB = part(new IcosahedronGeometry(1, 0), "#ffffff");
export const BAR = box([1, 1, 1], "#ffffff", undefined, true);
export const RING = part(new TorusGeometry(1, 0.07, 3, 20), "#ffffff", undefined, true);
