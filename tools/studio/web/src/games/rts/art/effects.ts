import { Color, Vector3 } from "three";
import type { Cell, Event, Scene } from "../../../generated/rts";
import { structureAt } from "../board";
import { grain } from "./ground";
import type { Kit } from "./kit";
import { MODELS, NO, neon, spot, WHITE } from "./shapes";

const FIRE = new Color(1, 0.72, 0.3);
const SHOT_SECONDS = 0.35;

/** Draws an event as it looks `age` seconds on. Effects keep no state, so a replay can be scrubbed through them. */
export function drawEvent(kit: Kit, scene: Scene, { side, cell, what }: Event, age: number): void {
  const heart = (at: Cell): Vector3 => spot(at, MODELS[structureAt(scene, at)?.kind ?? "attack"].heart);
  const wave = (colour: Color, reach: number, seconds: number): void => {
    const share = age / seconds;
    if (share < 1) kit.waves.stand(spot(cell), colour, 1 - share, 0.3 + reach * Math.sqrt(share), 0.3);
  };
  if (what === "clashed") burst(kit, heart(cell), WHITE, 10, 0.8, age / 0.5);
  else if ("built" in what) {
    wave(neon(side), 0.8, 0.6);
    if (age < 0.5) kit.fences.stand(spot(cell), neon(side), 1 - 2 * age, 0.45, 3.5);
  } else if ("scrapped" in what) burst(kit, heart(cell), neon(side), 10, 0.7, age / 0.7);
  else if ("darkened" in what) wave(NO, 2.2, 0.9);
  else if ("reconnected" in what) wave(neon(side), 2.2, 0.9);
  else if ("destroyed" in what) {
    const size = what.destroyed === "base" ? 3.5 : 1;
    wave(FIRE, 1.7 * size, 0.8);
    if (age < 0.55) kit.bubbles.stand(spot(cell, 0.35), FIRE, 2.6 * (1 - age / 0.55), size * (0.3 + Math.sqrt(age)));
    if (age < 0.9) kit.pools.stand(spot(cell, 0.03), FIRE, 1 - age / 0.9, 2.2 * size);
    burst(kit, heart(cell), FIRE, 16 * size, 1.6 * size, age / 0.9);
  } else if (age < SHOT_SECONDS) {
    const [{ at, shield }, fade] = [what.fired, 1 - age / SHOT_SECONDS];
    const [gun, target] = [heart(cell), heart(at)];
    const way = target.clone().sub(gun).normalize();
    gun.addScaledVector(way, 0.55);
    if (shield) {
      kit.bubbles.stand(spot(at, 0.35), neon(1 - side), 0.9 * fade, 0.66);
      kit.beams.span(target, heart(shield), neon(1 - side), fade, 0.07);
      target.addScaledVector(way, -0.4);
    }
    kit.beams.span(gun, target, neon(side), fade, 0.17 * fade);
    kit.beams.span(gun, target, WHITE, fade, 0.05);
    kit.sparks.stand(gun, WHITE, fade, 0.18 * fade);
    burst(kit, target, shield ? WHITE : FIRE, 5, 0.55, 1 - fade);
  }
}

/** Sparks that fly out and fall; `share` is how much of their life has gone. */
function burst(kit: Kit, from: Vector3, colour: Color, count: number, reach: number, share: number): void {
  for (let spark = 0; spark < count && share < 1; spark++) {
    const [angle, speed] = [7 * grain(spark, from.x), 0.4 + grain(spark, from.z + 9)];
    const way = new Vector3(Math.cos(angle) * speed, 1.5 * grain(spark, 3) - share * 0.7, Math.sin(angle) * speed);
    kit.sparks.stand(way.multiplyScalar(reach * Math.sqrt(share)).add(from), colour, 1.4 - share, 0.1 * (1 - share));
  }
}
