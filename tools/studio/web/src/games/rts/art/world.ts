import { CanvasTexture, Color, MathUtils, Scene as Stage, Vector3 } from "three";
import type { Cell, Kind, Scene, Structure } from "../../../generated/rts";
import { feederOf, figuresOf, structureAt, TICKS_PER_SECOND } from "../board";
import { drawEvent } from "./effects";
import { Ground, grain } from "./ground";
import { Kit } from "./kit";
import { Lens } from "./lens";
import { hull, MODELS, NO, neon, spot, WHITE, YES } from "./shapes";
import { paintSky } from "./sky";

const UNLIT = new Color(0.16, 0.16, 0.2);
const AMBER = new Color(1, 0.8, 0.25);
const VIOLET = new Color(0.85, 0.6, 1);
const RISE_SECONDS = 0.35;

export interface Ghost {
  kind: Kind;
  cell: Cell;
  state: "legal" | "illegal" | "queued";
}

/** What the page adds to the game's own picture. */
export interface Marks {
  ghosts: Ghost[];
  selected: Structure | undefined;
  hasSectors: boolean;
}

/** Where each third of a side begins, and the last ends, as the agent divides it. */
export function thirds(length: number): number[] {
  const outer = Math.floor((length + 1) / 3);
  return [0, outer, length - outer, length];
}

export class World {
  readonly scene = new Stage();
  readonly lens = new Lens();
  readonly camera = this.lens.camera;
  private readonly kit = new Kit();
  private readonly sky = new CanvasTexture(paintSky());
  private readonly ground: Ground;
  /** Which way each gun last pointed. */
  private readonly headings = new Map<number, number>();

  constructor(first: Scene) {
    this.ground = new Ground(first);
    this.sky.generateMipmaps = false;
    this.scene.background = this.sky;
    this.scene.add(this.ground, this.kit);
    this.lens.frame(first);
  }

  /** `tick` has a fraction, for the time since the last one. */
  show(scene: Scene, tick: number, aspect: number, marks: Marks): this {
    this.lens.aim(aspect);
    const wide = (aspect * this.sky.image.height) / this.sky.image.width;
    this.sky.repeat.set(Math.min(1, wide), Math.min(1, 1 / wide));
    this.sky.offset.set((1 - this.sky.repeat.x) / 2, (1 - this.sky.repeat.y) / 2);
    this.ground.show(scene);
    this.kit.reset();
    const byId = new Map(scene.structures.map((structure) => [structure.id, structure]));
    for (const structure of scene.structures)
      this.drawStructure(scene, structure, byId.get(structure.target ?? 0), tick);
    for (const event of scene.events) drawEvent(this.kit, scene, event, (tick - event.tick) / TICKS_PER_SECOND);
    this.drawMarks(scene, marks);
    return this;
  }

  private drawStructure(scene: Scene, structure: Structure, target: Structure | undefined, tick: number): void {
    const { kit } = this;
    const { id, kind, side, cell, feeder, health } = structure;
    const [seconds, figures] = [tick / TICKS_PER_SECOND, figuresOf(scene, kind)];
    const birth = scene.events.find(
      (event) =>
        typeof event.what === "object" && "built" in event.what && event.cell.x === cell.x && event.cell.y === cell.y,
    );
    const rise = birth ? MathUtils.smoothstep((tick - birth.tick) / TICKS_PER_SECOND, -0.1, RISE_SECONDS) : 1;
    if (target) this.headings.set(id, Math.atan2(target.cell.x - cell.x, target.cell.y - cell.y));
    const heading = this.headings.get(id) ?? Math.PI * (0.25 + side);
    const turn = kind === "attack" ? heading : id + (feeder ? seconds * 0.9 : 0);
    kit.structure(kind, spot(cell), {
      hull: hull(side),
      glow: feeder ? neon(side) : UNLIT,
      brightness: feeder ? 1 : 0.45,
      rise,
      turn,
    });
    if (health < figures.health)
      this.drawHealth(spot(cell, MODELS[kind].top), health / figures.health, kind === "base" ? 1.4 : 0.7);
    if (!feeder) return;

    kit.pools.stand(spot(cell, 0.02), neon(side), 0.4, kind === "base" ? 2 : 0.75);
    if (kind === "defence")
      kit.fences.stand(spot(cell), neon(side), tick < scene.late ? 0.3 : 0.14, figures.radius + 0.44, 0.4);
    if (kind === "base" && tick >= scene.late) this.drawStorm(cell, seconds);
    if (kind === "base") return;
    const [from, to] = [
      spot(feeder, MODELS[structureAt(scene, feeder)?.kind ?? kind].heart),
      spot(cell, MODELS[kind].heart),
    ];
    const isTrunk = kind === "collector";
    kit.beams.span(from, to, neon(side), rise * (isTrunk ? 0.42 : 0.16), isTrunk ? 0.04 : 0.025);
    if (isTrunk) kit.sparks.stand(from.lerp(to, (seconds * 0.8 + id * 0.37) % 1), WHITE, 0.6, 0.055);
  }

  /** A bolt a second, as often as a base decays. */
  private drawStorm(cell: Cell, seconds: number): void {
    const fade = Math.max(0, 1 - 2.5 * (seconds % 1));
    const kink = (step: number): Vector3 => {
      const [x, z] = [1, 2].map((axis) => (grain(step * axis, Math.floor(seconds)) - 0.5) * Math.min(step, 1.3));
      return new Vector3(x, step * 0.8, z).add(spot(cell, MODELS.base.top - 0.2));
    };
    for (let step = 0; step < 8; step++)
      this.kit.beams.span(kink(step), kink(step + 1), VIOLET, fade * (1 - step / 8), 0.08);
    this.kit.pools.stand(spot(cell, 0.03), VIOLET, 0.6 * fade, 3);
  }

  private drawHealth(at: Vector3, share: number, width: number): void {
    const right = new Vector3(Math.cos(this.lens.turn), 0, -Math.sin(this.lens.turn));
    const along = (part: number): Vector3 => at.clone().addScaledVector(right, (part - 0.5) * width);
    this.kit.bars.span(along(0), along(share), share > 0.5 ? YES : share > 0.25 ? AMBER : NO, 1, 0.07);
    this.kit.bars.span(along(share), along(1), UNLIT, 0.5, 0.07);
  }

  private drawMarks(scene: Scene, { ghosts, selected, hasSectors }: Marks): void {
    const { kit } = this;
    const outline = (cell: Cell, kind: Kind, colour: Color): void => {
      kit.fences.stand(spot(cell), colour, 0.9, 0.5, 0.35);
      kit.fences.stand(spot(cell), colour, 0.45, figuresOf(scene, kind).radius + 0.5, 0.25);
    };
    if (selected) outline(selected.cell, selected.kind, WHITE);
    for (const { kind, cell, state } of ghosts) {
      const colour = { legal: YES, illegal: NO, queued: WHITE }[state];
      kit.structure(kind, spot(cell, 0.02), {
        hull: colour,
        glow: colour,
        brightness: state === "queued" ? 0.5 : 0.9,
        rise: 1,
        turn: Math.PI / 4,
      });
      if (state !== "queued") outline(cell, kind, colour);
      const feeder = state === "legal" && feederOf(scene, 0, cell);
      if (feeder)
        kit.beams.span(spot(feeder.cell, MODELS[feeder.kind].heart), spot(cell, MODELS[kind].heart), YES, 0.5, 0.04);
    }
    if (!hasSectors) return;
    const rule = (from: Cell, to: Cell): void => kit.beams.span(spot(from, 0.03), spot(to, 0.03), WHITE, 0.16, 0.06);
    for (const x of thirds(scene.width).slice(1, 3))
      rule({ x: x - 0.5, y: -0.5 }, { x: x - 0.5, y: scene.height - 0.5 });
    for (const y of thirds(scene.height).slice(1, 3))
      rule({ x: -0.5, y: y - 0.5 }, { x: scene.width - 0.5, y: y - 0.5 });
  }
}
