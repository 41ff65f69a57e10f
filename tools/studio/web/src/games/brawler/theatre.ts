import { Color, MathUtils, Mesh, PerspectiveCamera, Vector2, type Vector3, Scene as World } from "three";
import type { BottleSize, CueKind, Scene } from "../../generated/brawler";
import type { Shot } from "../../shell/viewport";
import { Clay, clayMaterial } from "./clay";
import { Effects } from "./effects";
import { Actor } from "./figures/actor";
import { Gym, MARGIN } from "./gym";

const [CAMERA_HEIGHT, CAMERA_BACK, LOOK_HEIGHT] = [4.3, 12.2, 1.35];
/** Metres in sight at the middle of the floor, whatever the window's shape. */
const [LEAST_WIDTH, LEAST_HEIGHT] = [9.8, 6.6];
const BOTTLE_SCALES: Record<BottleSize, number> = { small: 0.8, medium: 1.15, large: 1.6 };
/** How far each event jolts the camera, in metres. */
const JOLTS: Partial<Record<CueKind, number>> = { hit: 0.025, knockDown: 0.08, crash: 0.04, shockWave: 0.18 };
const JOLT_TICKS = 12;
const PREFERS_CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** Turns the game's scenes into something to draw. */
export class Theatre implements Shot {
  readonly scene = new World();
  readonly camera = new PerspectiveCamera(30, 1, 1, 60);
  private readonly actors = new Map<number, Actor>();
  private readonly effects = new Effects();
  private readonly bottle = new Mesh(
    new Clay()
      .drum("#3fd47c", 0.1, 0.1, 0.26, [0, -0.08, 0])
      .drum("#3fd47c", 0.04, 0.1, 0.16, [0, 0.13, 0])
      .drum("#fff3d6", 0.104, 0.104, 0.11, [0, -0.07, 0])
      .drum("#e6392f", 0.05, 0.05, 0.05, [0, 0.23, 0])
      .fire(),
    clayMaterial(),
  );
  private built: { plan: string; gym: Gym } | null = null;
  private cameraX: number | null = null;

  /** Whether figures are smooth, at four times the triangles. */
  isFine = true;

  constructor() {
    this.scene.background = new Color("#140d1a");
    this.scene.add(this.effects, this.bottle);
  }

  show(scene: Scene, tick: number, seconds: number, aspect: number, selected: number | null): this {
    const plan = JSON.stringify(scene.stage);
    if (this.built?.plan !== plan) {
      this.built?.gym.demolish();
      this.built = { plan, gym: new Gym(scene.stage) };
      this.scene.add(this.built.gym);
    }
    this.cast(scene, tick, seconds);
    this.placeBottle(scene, tick);
    this.effects.show(scene, tick, this.actors, selected);
    this.aim(scene, tick, seconds, aspect);
    return this;
  }

  /** Where the space above a figure's head is in the picture, from 0 to 1 across and down. */
  above(id: number): Vector2 | null {
    const head = this.actors.get(id)?.headPosition;
    return head ? this.project(head.setY(head.y + 0.95)) : null;
  }

  /** The figure at a point of the picture, if there is one near. */
  figureAt(point: Vector2): number | null {
    const away = ({ position, headPosition }: Actor): number =>
      this.project(headPosition.lerp(position, 0.4)).distanceTo(point);
    const [nearest] = [...this.actors.values()].sort((a, b) => away(a) - away(b));
    return nearest && away(nearest) < 0.16 ? nearest.figure.id : null;
  }

  private project(point: Vector3): Vector2 {
    point.project(this.camera);
    return new Vector2((1 + point.x) / 2, (1 - point.y) / 2);
  }

  private cast(scene: Scene, tick: number, seconds: number): void {
    for (const [id, { rig }] of this.actors) {
      if (rig.isFine === this.isFine && scene.figures.some((figure) => figure.id === id && figure.look === rig.look))
        continue;
      rig.root.removeFromParent();
      rig.material.dispose();
      this.actors.delete(id);
    }
    for (const figure of scene.figures) {
      const actor = this.actors.get(figure.id) ?? new Actor(figure, this.isFine);
      if (!actor.rig.root.parent) this.scene.add(actor.rig.root);
      this.actors.set(figure.id, actor);
      actor.act(figure, scene, tick, seconds);
    }
  }

  private placeBottle({ bottle }: Scene, tick: number): void {
    this.bottle.visible = bottle !== null;
    if (!bottle) return;
    const [[x, y, z], scale] = [bottle.position, BOTTLE_SCALES[bottle.size]];
    this.bottle.position.set(x, y + 0.22 * scale, z);
    this.bottle.scale.setScalar(scale);
    this.bottle.rotation.z = bottle.landed ? 0.12 * Math.sin(tick / 7) : tick / 3;
  }

  private aim({ stage, figures, cues }: Scene, tick: number, seconds: number, aspect: number): void {
    const back = CAMERA_BACK + stage.halfDepth - 2.4;
    const height = Math.max(LEAST_HEIGHT, LEAST_WIDTH / aspect);
    // The front of the floor is nearest and so looks widest: stop where its corner is just in sight.
    const sight = ((height * aspect) / 2) * ((back - stage.halfDepth) / back);
    const reach = Math.max(0, stage.halfWidth + MARGIN - sight);
    const goal = MathUtils.clamp(figures[0]?.position[0] ?? 0, -reach, reach);
    this.cameraX = MathUtils.damp(this.cameraX ?? goal, goal, 9, seconds);

    const jolts = cues.map((cue) => (JOLTS[cue.kind] ?? 0) * (1 - (tick - cue.tick) / JOLT_TICKS));
    const jolt = PREFERS_CALM.matches ? 0 : Math.max(0, ...jolts);
    const [x, y] = [this.cameraX + jolt * Math.sin(tick * 2.3), jolt * Math.cos(tick * 3.1)];
    this.camera.position.set(x, CAMERA_HEIGHT + y, back);
    this.camera.lookAt(x, LOOK_HEIGHT + y, 0);
    this.camera.aspect = aspect;
    this.camera.fov = MathUtils.radToDeg(2 * Math.atan(height / 2 / Math.hypot(back, CAMERA_HEIGHT - LOOK_HEIGHT)));
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
