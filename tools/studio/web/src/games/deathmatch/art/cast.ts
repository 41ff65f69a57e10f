/** The players, and what lies about. Times are seconds of the match. */

import { Color, type Matrix4, Vector3 } from "three";
import type { Figure, Scene, Scenery } from "../../../generated/deathmatch";
import { colourOf, TICKS_PER_SECOND } from "../armoury";
import { type Kit, point, pose, WHITE } from "./kit";
import { isWeapon, tintOf } from "./models";

const [GUARD, POWER, PORTAL, PAD] = ["#7dffb0", "#d65cff", "#a879ff", "#6dffa0"].map((it) => new Color(it)) as [
  Color,
  Color,
  Color,
  Color,
];

export function drawPlayer(kit: Kit, figure: Figure, seat: number, feet: Vector3, time: number, flinch: number): void {
  const colour = new Color(colourOf(seat)).lerp(WHITE, flinch);
  const { yaw, pitch, velocity, grounded, diedAt } = figure;
  if (diedAt !== null) {
    drawRemains(kit, colour, feet, yaw, time - diedAt / TICKS_PER_SECOND);
    return;
  }
  const speed = Math.min(1, Math.hypot(velocity[0], velocity[1]) / 320);
  const course = Math.atan2(velocity[1], velocity[0]) - yaw;
  const stride = grounded ? Math.sin(time * 15 + seat) * speed * 0.8 : 0.5;
  const hips = pose(feet.clone().setZ(feet.z + 25.5 - Math.abs(stride) * 2), yaw);
  const from = (joint: Matrix4, x: number, y: number, z: number, tilt: number, roll = 0): Matrix4 =>
    joint.clone().multiply(pose(new Vector3(x, y, z), 0, tilt, 1, roll));
  for (const side of [1, -1])
    kit.legs.place(
      from(hips, 0, 4.6 * side, 0, stride * side * Math.cos(course), stride * side * Math.sin(course) * 0.5),
      colour,
      1.15,
    );
  const chest = from(hips, 0, 0, 0, pitch * 0.3 - speed * Math.cos(course) * 0.12);
  const head = from(chest, 0, 0, 19.5, pitch * 0.6);
  kit.torsos.place(chest, colour, 1.25);
  kit.heads.place(head, colour, 1.25);
  kit.visors.place(head, WHITE);
  kit.model(figure.weapon).place(from(chest, 11, -6, 12, pitch * 0.7), WHITE);

  const waist = feet.clone().setZ(feet.z + 28);
  if (figure.protected) kit.balls.place(pose(waist, time * 3, 0, 36), WHITE, 0.09);
  if (figure.doubled > 0) kit.flare(waist, POWER, 60, 0.8);
  if (figure.guarding) kit.halos.place(from(chest, 30, 0, 8, Math.PI / 2).scale(new Vector3(34, 34, 34)), GUARD, 0.9);
}

/** The suit flies apart, and shrinks away. */
function drawRemains(kit: Kit, colour: Color, feet: Vector3, yaw: number, age: number): void {
  const flown = Math.min(age, 0.75);
  [kit.heads, kit.torsos, kit.legs, kit.legs].forEach((batch, at) => {
    const [way, height] = [yaw + at * 2.1, 46 - at * 9 + (210 - at * 25) * flown - 345 * flown * flown];
    const place = new Vector3(Math.cos(way) * 60 * flown, Math.sin(way) * 60 * flown, Math.max(5, height)).add(feet);
    batch.place(pose(place, way, flown * (6 + at), Math.max(0, Math.min(1, (1.5 - age) * 3))), colour, 0.8);
  });
}

export function drawFittings(
  kit: Kit,
  { items, gates }: Scenery,
  { stocked, dropped }: Scene,
  time: number,
  ceiling: number,
): void {
  items.forEach(([goods, floor], at) => {
    if (floor[2] + 40 > ceiling) return;
    const tint = new Color(tintOf(goods));
    kit.rings.place(pose(point(floor, 1), 0, 0, isWeapon(goods) ? 22 : 13), tint, stocked[at] ? 0.8 : 0.18);
    if (!stocked[at]) return;
    const hover = pose(point(floor, 24 + 3 * Math.sin(time * 2 + at)), time * 1.6 + at, 0, isWeapon(goods) ? 1.5 : 1);
    kit.model(goods).place(isWeapon(goods) ? hover.multiply(pose(new Vector3(-10, 0, 0))) : hover, WHITE, 1.15);
    kit.halos.place(pose(point(floor, 1.5), 0, 0, isWeapon(goods) ? 44 : 26), tint, 0.4);
  });
  for (const [weapon, at] of dropped)
    if (at[2] < ceiling) kit.model(weapon).place(pose(point(at, 4), at[0], 0, 1.2, 1.2), WHITE);

  for (const [isTeleporter, low, high] of gates.filter(([, low]) => low[2] < ceiling)) {
    const middle = point(low).lerp(point(high), 0.5);
    if (isTeleporter) kit.flare(middle, PORTAL, 70, 0.9);
    for (const ring of [0, 1, 2]) {
      const rise = (time * 0.8 + ring / 3) % 1;
      kit.rings.place(
        pose(middle.clone().setZ(low[2] + 4 + rise * 80), 0, 0, 28 - 8 * rise),
        isTeleporter ? PORTAL : PAD,
        1 - rise,
      );
    }
  }
}
