import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Euler,
  Float32BufferAttribute,
  LatheGeometry,
  Matrix4,
  MeshMatcapMaterial,
  SphereGeometry,
  Vector2,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { block, disc, INK, painting } from "./paint";

export type Triple = [number, number, number];

const OUTLINE_METRES = 0.018;
/** Smaller parts than this get no outline, which would swallow them. */
const LEAST_OUTLINED = 0.062;

/** Comic shading in three tones, looked up by the direction that a surface faces. No lights are needed. */
const TONES = painting(128, 128, (brush) => {
  block(brush, "#9a86a0", 0, 0, 128, 128);
  disc(brush, "#dcd3d2", 56, 50, 58);
  disc(brush, "#fffdf5", 50, 40, 38);
});

export function clayMaterial(): MeshMatcapMaterial {
  return new MeshMatcapMaterial({ matcap: TONES, vertexColors: true });
}

/** Builds one geometry, and so one draw call, from coloured shapes with ink outlines. */
export class Clay {
  private readonly parts: BufferGeometry[] = [];

  /** Coarse shapes have a quarter of the triangles, which is what counts without a GPU. */
  constructor(private readonly isFine = false) {}

  ball(colour: string, size: number | Triple, at: Triple, turn?: Triple): this {
    const [x, y, z] = typeof size === "number" ? [size, size, size] : size;
    const around = this.facets(Math.max(x, y, z));
    const shape = new SphereGeometry(1, around, Math.ceil(around * 0.6)).scale(x, y, z);
    return this.add(colour, shape, at, turn, Math.min(x, y, z) >= LEAST_OUTLINED);
  }

  /** Hangs down from `at`, and is round at both ends. */
  limb(colour: string, top: number, bottom: number, length: number, at: Triple = [0, 0, 0]): this {
    const outline = [
      [0, -length - bottom * 0.8],
      [bottom, -length],
      [top, 0],
      [top * 0.7, top * 0.7],
      [0, top],
    ];
    return this.add(
      colour,
      new LatheGeometry(
        outline.map(([x, y]) => new Vector2(x, y)),
        this.facets(top),
      ),
      at,
      undefined,
      true,
    );
  }

  drum(colour: string, top: number, bottom: number, height: number, at: Triple, turn?: Triple): this {
    const widest = Math.max(top, bottom);
    const shape = new CylinderGeometry(top, bottom, height, this.facets(widest));
    return this.add(colour, shape, at, turn, widest >= LEAST_OUTLINED);
  }

  slab(colour: string, size: Triple, at: Triple, turn?: Triple): this {
    return this.add(colour, new BoxGeometry(...size), at, turn, false);
  }

  fire(): BufferGeometry {
    return mergeGeometries(this.parts);
  }

  private facets(radius: number): number {
    return (radius > 0.2 ? 10 : 6) * (this.isFine ? 2 : 1);
  }

  private add(colour: string, shape: BufferGeometry, at: Triple, turn: Triple | undefined, isOutlined: boolean): this {
    shape.deleteAttribute("uv");
    shape.applyMatrix4(new Matrix4().makeRotationFromEuler(new Euler(...(turn ?? [0, 0, 0]))).setPosition(...at));
    if (isOutlined) this.parts.push(coloured(hull(shape), INK));
    this.parts.push(coloured(shape, colour));
    return this;
  }
}

/** A slightly larger copy, inside out, so that only its rim shows. */
function hull(shape: BufferGeometry): BufferGeometry {
  const copy = shape.clone();
  const normals = copy.getAttribute("normal").array;
  const positions = copy.getAttribute("position").array;
  for (const [index, normal] of normals.entries()) positions[index] = (positions[index] ?? 0) + normal * OUTLINE_METRES;
  copy.index?.array.reverse();
  return copy;
}

function coloured(shape: BufferGeometry, colour: string): BufferGeometry {
  const channels = new Color(colour).toArray();
  const each = Array.from({ length: shape.getAttribute("position").count }, () => channels);
  return shape.setAttribute("color", new Float32BufferAttribute(each.flat(), 3));
}
