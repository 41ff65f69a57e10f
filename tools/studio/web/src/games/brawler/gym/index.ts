import {
  type BufferGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Shape,
  ShapeGeometry,
  type Texture,
  Vector2,
} from "three";
import type { Stage } from "../../../generated/brawler";
import { Clay, clayMaterial } from "../clay";
import { backWall, floor, sideWall, street, WALL_HEIGHT } from "./murals";

/** The walls stand this far beyond where a body's centre can go. */
export const MARGIN = 0.7;
const DOOR_HEIGHT = 2.9;
/** Floor in front of the stage, which fades into the dark. */
const APRON = 3;
const [WOOD, DARK_WOOD, BRASS, RED] = ["#b9763c", "#5e3324", "#f5bd3c", "#d43a2e"];

export class Gym extends Group {
  private readonly pieces: Mesh<BufferGeometry, MeshBasicMaterial | ReturnType<typeof clayMaterial>>[] = [];

  constructor(stage: Stage) {
    super();
    const { entranceX, entranceWidth, porch } = stage;
    const [side, back] = [stage.halfWidth + MARGIN, -stage.halfDepth - MARGIN];
    const depth = -2 * back + APRON;

    const [left, right] = [entranceX - entranceWidth / 2 - 0.2, entranceX + entranceWidth / 2 + 0.2];
    const outline = [
      [-side, 0],
      [left, 0],
      [left, DOOR_HEIGHT],
      [right, DOOR_HEIGHT],
      [right, 0],
      [side, 0],
      [side, WALL_HEIGHT],
      [-side, WALL_HEIGHT],
    ];
    const wall = backWall(2 * side, entranceX, stage.benchX);
    wall.repeat.set(1 / (2 * side), 1 / WALL_HEIGHT);
    wall.offset.x = 0.5;
    this.flat(new ShapeGeometry(new Shape(outline.map(([x, y]) => new Vector2(x, y)))).translate(0, 0, back), wall);

    const boards = new PlaneGeometry(2 * side, depth).rotateX(-Math.PI / 2).translate(0, 0, back + depth / 2);
    this.flat(boards, floor(2 * side, depth, 2 * side, -2 * back));
    for (const sign of [-1, 1]) {
      const end = new PlaneGeometry(depth, WALL_HEIGHT).rotateY((-sign * Math.PI) / 2);
      this.flat(end.translate(sign * side, WALL_HEIGHT / 2, back + depth / 2), sideWall(depth));
    }
    const across = entranceWidth + 2 * porch + 2;
    this.flat(new PlaneGeometry(across, 3.2).translate(entranceX, 1.6, back - porch - 0.2), street(across, 3.2));

    const props = new Clay().slab("#2b2142", [across, 0.02, porch + 0.2], [entranceX, -0.01, back - porch / 2 - 0.1]);
    doorFrame(props, left, right, back);
    bench(props, stage.benchX, -stage.halfDepth - 0.08);
    equipment(props, side, back);
    this.pieces.push(new Mesh(props.fire(), clayMaterial()));
    this.add(...this.pieces);
  }

  /** Frees what the graphics card holds for it. */
  demolish(): void {
    this.removeFromParent();
    for (const { geometry, material } of this.pieces) {
      for (const held of [geometry, material, material.map]) held?.dispose();
    }
  }

  private flat(geometry: BufferGeometry, map: Texture): void {
    // Drawn after the figures, so that the pixels behind them are skipped.
    this.pieces.push(Object.assign(new Mesh(geometry, new MeshBasicMaterial({ map })), { renderOrder: 1 }));
  }
}

function doorFrame(props: Clay, left: number, right: number, back: number): void {
  for (const x of [left, right]) {
    props.drum(RED, 0.13, 0.15, DOOR_HEIGHT, [x, DOOR_HEIGHT / 2, back]).drum(BRASS, 0.19, 0.2, 0.2, [x, 0.1, back]);
    const lanternX = x + (x === left ? -0.5 : 0.5);
    props
      .ball("#ff6a3c", [0.22, 0.26, 0.22], [lanternX, 2.5, back + 0.25])
      .drum(BRASS, 0.09, 0.09, 0.58, [lanternX, 2.5, back + 0.25]);
  }
  props.slab(DARK_WOOD, [right - left + 1.3, 0.2, 0.5], [(left + right) / 2, DOOR_HEIGHT, back + 0.05]);
}

function bench(props: Clay, x: number, z: number): void {
  props.slab(WOOD, [2.2, 0.08, 0.55], [x, 0.36, z]);
  for (const offset of [-0.9, 0.9]) props.slab(DARK_WOOD, [0.1, 0.34, 0.45], [x + offset, 0.17, z]);
  props.slab(RED, [0.6, 0.3, 0.4], [x - 1.55, 0.15, z - 0.2]);
  for (const offset of [-0.18, 0, 0.18]) props.drum("#59d98c", 0.025, 0.06, 0.3, [x - 1.55 + offset, 0.42, z - 0.2]);
  props.slab("#fff3d6", [0.4, 0.1, 0.35], [x + 0.75, 0.45, z]);
}

function equipment(props: Clay, side: number, back: number): void {
  const z = back + 0.22;
  const facing: [number, number, number] = [Math.PI / 2, 0, 0];
  props
    .drum(BRASS, 0.5, 0.5, 0.05, [-2.2, 0.85, z], facing)
    .ball("#d9931f", [0.17, 0.17, 0.06], [-2.2, 0.85, z + 0.03]);
  props.slab(RED, [1.55, 0.1, 0.12], [-2.2, 1.5, z]);
  for (const x of [-2.85, -1.55]) props.slab(DARK_WOOD, [0.09, 1.5, 0.09], [x, 0.75, z]);
  props.drum("#c9ccd8", 0.025, 0.025, 1.5, [2.3, 0.25, z], [0, 0, Math.PI / 2]);
  for (const x of [1.7, 2.9]) props.ball("#3d3a52", 0.25, [x, 0.25, z]);
  props
    .limb(RED, 0.27, 0.27, 1, [side - 0.45, 2, z + 0.2])
    .drum("#c9ccd8", 0.015, 0.015, 4, [side - 0.45, 4.2, z + 0.2]);
}
