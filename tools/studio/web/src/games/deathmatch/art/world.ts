import { Color, Matrix4, PerspectiveCamera, Scene as Stage, Vector3 } from "three";
import type { Awareness, Figure, Scene, Scenery } from "../../../generated/deathmatch";
import { colourOf, EYE_HEIGHT, TICKS_PER_SECOND } from "../armoury";
import { drawAwareness } from "./awareness";
import { drawFittings, drawPlayer } from "./cast";
import { drawCue, drawProjectiles } from "./effects";
import { Kit, point, pose, WHITE } from "./kit";
import { FLASHES, LevelArt } from "./level";

/** Degrees from top to bottom: about 103 across, on a wide screen. */
const [FIELD, ZOOMED, OVERHEAD] = [70, 24, 38];
/** The gun in hand is drawn small and near, inside the player's box, so that it never enters a wall. */
const GUN_SIZE = 0.27;
/** How quickly a drawn position catches up with the real one, a second: across, and up. Slower upward smooths stairs. */
const [KEEN, SOFT] = [45, 18];
const CUT_ABOVE_FEET = 100;

export interface Viewpoint {
  seat: number;
  isOverhead: boolean;
  /** Yaw and pitch, when they are known better than the scene has them. */
  aim: [number, number] | null;
  isZoomed: boolean;
  awareness: Awareness | null;
}

export class World {
  readonly scene = new Stage();
  readonly camera = new PerspectiveCamera(FIELD, 1, 1.5, 12000);
  private readonly level: LevelArt;
  private readonly kit = new Kit();
  private readonly feet: Vector3[] = [];
  private readonly focus = new Vector3(Number.NaN);

  constructor(
    private readonly scenery: Scenery,
    highDetail: boolean,
  ) {
    this.level = new LevelArt(scenery, highDetail);
    this.scene.add(this.level, this.kit).background = new Color("#0b0a12");
    this.camera.up.set(0, 0, 1);
  }

  /** `ahead` is the game's seconds since the scene's tick, and `seconds` the display's since the last picture. */
  show(scene: Scene, tick: number, ahead: number, seconds: number, aspect: number, viewpoint: Viewpoint): void {
    const { kit, camera, level } = this;
    const time = tick / TICKS_PER_SECOND + ahead;
    const places = scene.players.map((figure, seat) => this.follow(figure, seat, ahead, seconds));
    const [star, feet] = [scene.players[viewpoint.seat], places[viewpoint.seat]];
    if (!star || !feet) return;
    const [yaw, pitch] = viewpoint.aim ?? [star.yaw, star.pitch];
    if (viewpoint.isOverhead) this.lookDown(feet, seconds);
    else this.lookOut(star, feet, yaw, pitch, time);
    camera.fov = viewpoint.isOverhead ? OVERHEAD : viewpoint.isZoomed ? ZOOMED : FIELD;
    [camera.aspect, camera.near] = [aspect, viewpoint.isOverhead ? 200 : 1.5];
    camera.updateProjectionMatrix();
    level.time.value = time;
    level.unproject.value.makeRotationFromQuaternion(camera.quaternion).multiply(camera.projectionMatrixInverse);
    const ceiling = viewpoint.isOverhead ? this.focus.z + CUT_ABOVE_FEET : null;
    level.cutAt(ceiling);
    level.shift(scene.movers);

    kit.reset();
    kit.facing.copy(camera.quaternion);
    const ageOf = (moment: number): number => Math.max(0, time - moment / TICKS_PER_SECOND);
    const since = (seat: number, kind: string): number =>
      ageOf(scene.cues.findLast((cue) => cue.seat === seat && kind in cue.event)?.tick ?? -999);
    const inside = viewpoint.isOverhead ? null : viewpoint.seat;
    const muzzles = scene.players.map((figure, seat) => {
      const at = places[seat] ?? feet;
      if (seat === inside) return this.drawGun(figure, yaw, pitch, time, since(seat, "fired"), viewpoint.isZoomed);
      drawPlayer(kit, figure, seat, at, time, Math.max(0, 1 - since(seat, "hurt") * 7));
      if (viewpoint.isOverhead && figure.diedAt === null)
        kit.halos.place(pose(at.clone().setZ(at.z + 3), 0, 0, 70), new Color(colourOf(seat)));
      return new Vector3(34, -6, 0).applyMatrix4(pose(at.clone().setZ(at.z + 38), figure.yaw, figure.pitch));
    });
    drawFittings(kit, this.scenery, scene, time, ceiling ?? Number.POSITIVE_INFINITY);
    drawProjectiles(kit, scene, ahead, camera.position);
    for (const cue of scene.cues) drawCue(kit, cue, ageOf(cue.tick), muzzles[cue.seat] ?? feet, cue.seat === inside);
    if (viewpoint.isOverhead && viewpoint.awareness && star.diedAt === null)
      drawAwareness(kit, viewpoint.awareness, star, viewpoint.seat, feet);
    for (let at = 0; at < FLASHES; at++) {
      const [place, colour, reach] = kit.flashes[at] ?? [feet, new Color(0), 1];
      level.flashAt[at]?.set(place.x, place.y, place.z, reach);
      level.flashColour[at]?.setFromColor(colour);
    }
  }

  private follow({ position, velocity, diedAt }: Figure, seat: number, ahead: number, seconds: number): Vector3 {
    const real = point(position).addScaledVector(point(velocity), diedAt === null ? ahead : 0);
    const drawn = this.feet[seat];
    if (drawn && drawn.distanceTo(real) < 90) {
      const height = real.z + (drawn.z - real.z) * Math.exp(-seconds * (velocity[2] === 0 ? SOFT : KEEN));
      real.lerp(drawn, Math.exp(-seconds * KEEN)).setZ(Math.min(height, real.z + 5));
    }
    this.feet[seat] = real;
    return real;
  }

  private lookOut({ diedAt }: Figure, feet: Vector3, yaw: number, pitch: number, time: number): void {
    const fallen = diedAt === null ? 0 : Math.min(1, (time - diedAt / TICKS_PER_SECOND) * 3);
    const eye = feet.clone().setZ(feet.z + EYE_HEIGHT - 36 * fallen);
    this.camera.position.copy(eye);
    this.camera.lookAt(new Vector3(100, 0, 0).applyMatrix4(pose(eye, yaw, pitch)));
    this.camera.rotateZ(0.5 * fallen);
  }

  private lookDown(feet: Vector3, seconds: number): void {
    const isFar = !(this.focus.distanceTo(feet) < 900);
    if (isFar) this.focus.copy(feet);
    this.focus.lerp(feet, 1 - Math.exp(-seconds * 4));
    this.camera.position.set(0, -800, 1750).add(this.focus);
    this.camera.lookAt(this.focus);
  }

  /** Returns where its muzzle is. */
  private drawGun(
    figure: Figure,
    yaw: number,
    pitch: number,
    time: number,
    sinceShot: number,
    isZoomed: boolean,
  ): Vector3 {
    const { weapon, velocity, grounded, kit: own, diedAt } = figure;
    const sway = grounded ? Math.min(1, Math.hypot(velocity[0], velocity[1]) / 320) : 0;
    const kick = Math.exp(-sinceShot * 13) * (weapon === "minigun" || weapon === "assault_rifle" ? 0.35 : 1);
    const [lowered, shiver] = [own?.drawing ?? 0, (own?.charge ?? 0) * Math.sin(time * 70) * 0.08];
    const offset = new Vector3(
      7.2 - kick * 1.3,
      -3.2 + Math.sin(time * 7.5) * 0.14 * sway + shiver,
      -3.3 + Math.sin(time * 15) * 0.08 * sway - lowered * 3,
    );
    const eye = pose(this.camera.position, yaw, pitch);
    const hand = new Matrix4().multiplyMatrices(eye, pose(offset, 0.05, kick * 0.13 - lowered * 0.7, GUN_SIZE));
    if (diedAt === null && !isZoomed)
      this.kit.model(weapon).place(hand, figure.doubled > 0 ? new Color(1.3, 0.75, 1.6) : WHITE, 1.1);
    if (figure.guarding) this.kit.flare(new Vector3(14, 0, 0).applyMatrix4(eye), new Color("#7dffb0"), 14, 0.35);
    return new Vector3(25, 0, 0).applyMatrix4(hand);
  }
}
