import { MathUtils, Vector3 } from "three";
import type { Figure, Scene } from "../../../generated/brawler";
import { COSTUMES } from "./costumes";
import { acting } from "./poses";
import { Rig } from "./rig";
import { between, type Stance } from "./stance";

const STRIDE_METRES = 1.9;
/** A figure that moved further than this between two frames was not walking: the replay has jumped. */
const LEAP_METRES = 1.5;

/** Plays one figure from frame to frame. */
export class Actor {
  readonly rig: Rig;
  private stance: Stance | null = null;
  private gait = 0;

  constructor(
    public figure: Figure,
    isFine: boolean,
  ) {
    this.rig = new Rig(figure.look, isFine);
    this.rig.root.position.set(...figure.position);
  }

  get position(): Vector3 {
    return this.rig.root.position;
  }

  get headPosition(): Vector3 {
    return this.rig.head.getWorldPosition(new Vector3());
  }

  /** `seconds` of real time have passed since the last call. */
  act(figure: Figure, scene: Scene, tick: number, seconds: number): void {
    this.figure = figure;
    this.move(scene, seconds);
    const { stance, mood } = acting(figure, tick, this.gait);
    const glance = figure.gaze
      ? MathUtils.clamp((figure.gaze[0] - figure.position[0]) * figure.facing * 0.25, -1, 1)
      : 0;
    if (figure.look === "partner" && figure.pose === "sit") stance.turn = glance * 0.8 - 0.2;

    // A blow is timed to the tick, so it is not eased into. Nor are whole turns, which would unwind.
    const ease = figure.pose === "strike" || figure.frozen ? 1 : 1 - Math.exp(-22 * seconds);
    this.stance = between(this.stance ?? stance, stance, ease);
    this.rig.pose({ stance: this.stance, mood }, glance);
    for (const joint of ["spin", "tumble"] as const)
      this.stance[joint] -= 2 * Math.PI * Math.round(this.stance[joint] / (2 * Math.PI));
    this.light(scene, tick);
  }

  private move(scene: Scene, seconds: number): void {
    const { position, facing, pose } = this.figure;
    const goal = new Vector3(...position);
    const carrier = scene.figures.find((other) => other.carrying);
    if (carrier && (pose === "carried" || pose === "struggle"))
      goal.y = carrier.position[1] + 1.78 * COSTUMES[carrier.look].size;
    const step = goal.clone().sub(this.position);
    // Ticks and the display's frames beat against each other; a little easing hides that.
    if (step.length() < LEAP_METRES) step.multiplyScalar(1 - Math.exp(-60 * seconds));
    this.position.add(step);
    const direction = step.x * facing < -0.001 ? -1 : 1;
    this.gait += (direction * Math.hypot(step.x, step.z) * 2 * Math.PI) / STRIDE_METRES;
    this.rig.root.scale.x = facing;
  }

  private light({ stage, cues }: Scene, tick: number): void {
    const { id, pose, poseTicks, position, shielded } = this.figure;
    const isStruck = cues.some(
      (cue) => cue.who === id && (cue.kind === "hit" || cue.kind === "knockDown") && tick - cue.tick < 4,
    );
    const outdoors = MathUtils.clamp((-position[2] - stage.halfDepth) / stage.porch, 0, 1);
    const blink = shielded && tick % 8 < 4 ? 1.45 : 1;
    this.rig.material.color.setScalar(isStruck ? 3.2 : blink * (1 - 0.95 * outdoors ** 1.5));
    this.rig.root.visible = !(pose === "demolished" && poseTicks > 34 && tick % 6 < 3);
  }
}
