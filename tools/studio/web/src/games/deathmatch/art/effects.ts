/** Shots and blasts. Each is drawn from its age alone, so that pausing and seeking need no care. */

import { Color, Vector3 } from "three";
import type { Cue, Scene, Weapon } from "../../../generated/deathmatch";
import { ARMOURY, colourOf } from "../armoury";
import { type Kit, point, pose, WHITE } from "./kit";

const FIRE = new Color("#ff8a2a");

function tintOf(weapon: Weapon): Color {
  return new Color(ARMOURY[weapon][1]);
}

/** Directions that are spread evenly, and differ with the seed. */
function scatter(seed: number, count: number): Vector3[] {
  return Array.from({ length: count }, (_, at) =>
    new Vector3()
      .setFromSphericalCoords(1, Math.acos(1 - (2 * at + 1) / count), at * 2.4 + seed)
      .applyAxisAngle(new Vector3(1, 0, 0), seed),
  );
}

function sparks(kit: Kit, at: Vector3, colour: Color, seed: number, count: number, reach: number, life: number): void {
  if (life >= 1) return;
  for (const way of scatter(seed, count)) {
    const along = (share: number): Vector3 => at.clone().addScaledVector(way, reach * Math.sqrt(share));
    kit.beams.span(along(life * 0.6), along(life + 0.05), colour, 1.4 * (1 - life), 1.4);
  }
}

/** `ahead` is the seconds since the scene. */
export function drawProjectiles(kit: Kit, { projectiles }: Scene, ahead: number, eye: Vector3): void {
  for (const [weapon, secondary, position, moving] of projectiles) {
    const [velocity, tint] = [point(moving), tintOf(weapon)];
    const at = point(position).addScaledVector(velocity, ahead);
    if (at.distanceTo(eye) < 40) continue;
    const behind = (length: number): Vector3 =>
      at.clone().addScaledVector(velocity.clone().normalize(), -Math.min(length, at.distanceTo(eye) - 30));
    if (weapon === "rocket_launcher") {
      kit.rockets.place(pose(at, Math.atan2(velocity.y, velocity.x), Math.asin(velocity.z / velocity.length())), WHITE);
      for (const puff of [0, 1, 2, 3, 4])
        kit.flare(behind(10 + puff * 20), puff ? FIRE : WHITE, 15 - puff, 1 - puff / 5);
      kit.flashes.push([at, FIRE, 170]);
    } else if (weapon === "bio_rifle" || secondary) {
      kit.blobs.place(
        pose(at, at.x, at.y, weapon === "shock_rifle" ? 9 : 6),
        weapon === "shock_rifle" ? WHITE : tint,
        1.3,
      );
      kit.flare(at, tint, weapon === "shock_rifle" ? 42 : 20);
    } else {
      kit.beams.span(at, behind(weapon === "link_gun" ? 46 : 30), tint, 1.3, weapon === "link_gun" ? 4 : 1.8);
      if (weapon === "link_gun") kit.flare(at, tint, 15);
    }
  }
}

function drawTrace(kit: Kit, weapon: Weapon, from: Vector3, to: Vector3, seed: number, age: number): void {
  const [tint, life] = [tintOf(weapon), age / 0.4];
  if (weapon === "shock_rifle" && life < 1) {
    kit.beams.span(from, to, tint, 1 - life, 3.5 * (1 - life));
    kit.beams.span(from, to, WHITE, 1 - life, 0.9);
  } else if (weapon === "lightning_gun" && life < 1) {
    const kinks = scatter(seed, 14).map((way, at) =>
      from
        .clone()
        .lerp(to, ((at + 1) / 15) ** 1.6)
        .addScaledVector(way.multiplyScalar(at % 2 ? 1 : -1), 2 + at * 0.7),
    );
    [...kinks, to].forEach((kink, at) => {
      kit.beams.span(kinks[at - 1] ?? from, kink, tint, 1.6 * (1 - life), 1.6);
    });
  } else if (weapon !== "shield_gun" && age < 0.07) {
    kit.beams.span(from.clone().lerp(to, 0.04 + age * 8), from.clone().lerp(to, 0.35 + age * 9), tint, 0.9, 0.8);
  }
  sparks(kit, to, tint, seed, 4, 18, age / 0.22);
  if (age < 0.15) kit.flare(to.clone().lerp(from, 6 / from.distanceTo(to)), tint, 14, 1 - age / 0.15);
}

/** `muzzle` is where the cue's player's gun ends. `isSeenFromInside` is true of the player whose eyes are the camera. */
export function drawCue(
  kit: Kit,
  { id, event, at: place, seat }: Cue,
  age: number,
  muzzle: Vector3,
  isSeenFromInside: boolean,
): void {
  const [at, life] = [point(place), Math.min(1, age / 0.5)];
  if ("fired" in event && age < 0.07) {
    kit.flare(muzzle, tintOf(event.fired.weapon), isSeenFromInside ? 3.2 : 20, 1.6);
    kit.flashes.push([muzzle, tintOf(event.fired.weapon).multiplyScalar(0.6), 190]);
  } else if ("traced" in event) {
    const to = point(event.traced.to);
    drawTrace(
      kit,
      event.traced.weapon,
      isSeenFromInside ? muzzle.clone().lerp(at, -2).lerp(to, 0.01) : muzzle,
      to,
      id,
      age,
    );
  } else if ("burst" in event) {
    const { weapon, radius } = event.burst;
    const tint = weapon === "rocket_launcher" ? FIRE : tintOf(weapon);
    sparks(kit, at, tint, id, radius ? 14 : 3, radius || 16, radius ? life : life * 2.5);
    if (radius === 0) return;
    kit.flare(at, tint, radius * (0.45 + 0.4 * life), 1.5 * (1 - life));
    kit.flare(at, WHITE, radius * 0.4 * (1 - life), 1.3 * (1 - life));
    kit.rings.place(pose(at, 0, 0, radius * Math.sqrt(life)), tint, (1 - life) ** 2);
    kit.flashes.unshift([at, tint.clone().multiplyScalar(1.6 * (1 - life)), radius * 2]);
  } else if (isSeenFromInside) return;
  else if ("hurt" in event) sparks(kit, at, new Color(colourOf(seat)), id, 6, 26 + event.hurt.damage / 2, life * 1.5);
  else if ("died" in event) sparks(kit, point(place, 30), new Color(colourOf(seat)), id, 22, 110, life);
  else if ("parried" in event) kit.balls.place(pose(at, 0, 0, 38), WHITE, 0.15 * (1 - life));
  else if ("spawned" in event || "teleported" in event)
    for (const ring of [0, 1, 2])
      kit.rings.place(pose(point(place, 4 + ring * 20 + life * 20), 0, 0, 34 - 20 * life), WHITE, 1 - life);
}
