import {
  type BufferGeometry,
  CircleGeometry,
  Color,
  Euler,
  Float32BufferAttribute,
  Group,
  type Material,
  Matrix4,
  Quaternion,
  Vector3,
} from "three";
import type { Goods } from "../../../generated/deathmatch";
import { Batch, LIGHT, SOLID } from "../../../shell/batch";
import { BALL, BAR, BLOB, modelOf, RING, ROCKET, TROOPER } from "./models";

export const WHITE = new Color(1, 1, 1);

export function point([x, y, z]: [number, number, number], rise = 0): Vector3 {
  return new Vector3(x, y, z + rise);
}

/** Turned to a yaw, then tilted up by a pitch. */
export function pose(at: Vector3, yaw = 0, pitch = 0, size = 1, roll = 0): Matrix4 {
  return new Matrix4().compose(
    at,
    new Quaternion().setFromEuler(new Euler(roll, -pitch, yaw, "ZYX")),
    new Vector3(size, size, size),
  );
}

/** A disc that fades from its middle to nothing. */
function halo(): BufferGeometry {
  const disc = new CircleGeometry(1, 14);
  const colours = Array.from({ length: 3 * disc.getAttribute("position").count }, (_, at) => Number(at < 3));
  return disc.setAttribute("color", new Float32BufferAttribute(colours, 3));
}

/** Everything that moves is drawn with these, afresh on each frame. */
export class Kit extends Group {
  readonly torsos = this.batch(TROOPER.torso, SOLID);
  readonly heads = this.batch(TROOPER.head, SOLID);
  readonly visors = this.batch(TROOPER.visor, SOLID);
  readonly legs = this.batch(TROOPER.leg, SOLID);
  readonly rockets = this.batch(ROCKET, SOLID);
  readonly blobs = this.batch(BLOB, SOLID);
  readonly balls = this.batch(BALL, LIGHT);
  readonly beams = this.batch(BAR, LIGHT);
  readonly rings = this.batch(RING, LIGHT);
  readonly halos = this.batch(halo(), LIGHT);
  /** The camera's turn, which flares face. */
  readonly facing = new Quaternion();
  /** What lights the walls now: a place, a colour and a reach. */
  flashes: [Vector3, Color, number][] = [];
  private readonly goods = new Map<Goods, Batch>();

  reset(): void {
    this.flashes = [];
    for (const child of this.children) if (child instanceof Batch) child.reset();
  }

  model(goods: Goods): Batch {
    const batch = this.goods.get(goods) ?? this.batch(modelOf(goods), SOLID);
    this.goods.set(goods, batch);
    return batch;
  }

  flare(at: Vector3, colour: Color, radius: number, brightness = 1): void {
    this.halos.place(new Matrix4().compose(at, this.facing, new Vector3(radius, radius, radius)), colour, brightness);
  }

  private batch(geometry: BufferGeometry, material: Material): Batch {
    const batch = new Batch(geometry, material);
    this.add(batch);
    return batch;
  }
}
