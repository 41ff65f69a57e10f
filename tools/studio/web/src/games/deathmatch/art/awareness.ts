import { Color, Vector3 } from "three";
import type { Awareness, Figure } from "../../../generated/deathmatch";
import { colourOf } from "../armoury";
import { type Kit, point, pose, WHITE } from "./kit";

const CONE = 420;
const SPOKES = 18;
const FORGETS_AFTER_SECONDS = 5;

/** A bot's field of view, its route, and where it last saw each enemy. */
export function drawAwareness(
  kit: Kit,
  { view, route, enemies, target }: Awareness,
  { yaw }: Figure,
  seat: number,
  feet: Vector3,
): void {
  const [colour, eye] = [new Color(colourOf(seat)), feet.clone().setZ(feet.z + 50)];
  const rim = Array.from({ length: SPOKES + 1 }, (_, at) => {
    const way = yaw + view * (at / SPOKES - 0.5);
    return new Vector3(Math.cos(way), Math.sin(way), 0).multiplyScalar(CONE).add(eye);
  });
  rim.forEach((end, at) => {
    kit.beams.span(eye, end, colour, at % SPOKES ? 0.14 : 0.8, 3);
    if (at > 0) kit.beams.span(rim[at - 1] ?? end, end, colour, 0.4, 3);
  });
  for (const step of route) kit.balls.place(pose(point(step, 8), 0, 0, 5), WHITE, 0.5);
  for (const [enemy, place, age] of enemies) {
    const [tint, freshness] = [new Color(colourOf(enemy)), 1.2 - age / FORGETS_AFTER_SECONDS];
    kit.rings.place(pose(point(place, 30), 0, 0, 44 + age * 14), tint, freshness);
    if (age > 0) kit.balls.place(pose(point(place, 30), 0, 0, 18), tint, freshness / 2);
    if (enemy === target) kit.beams.span(eye, point(place, 30), tint, 0.8, 3);
  }
}
