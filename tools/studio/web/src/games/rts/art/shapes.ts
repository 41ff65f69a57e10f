import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  OctahedronGeometry,
  SphereGeometry,
  TorusGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Cell, Kind } from "../../../generated/rts";

const SUN = new Vector3(-0.55, 0.8, 0.1).normalize();

export const WHITE = new Color(1, 1, 1);
export const YES = new Color(0.35, 1, 0.55);
export const NO = new Color(1, 0.25, 0.3);
const NEON = [new Color(0.16, 0.86, 1), new Color(1, 0.47, 0.16)];
const HULL = [new Color(0.66, 0.8, 0.96), new Color(0.96, 0.72, 0.62)];

export function neon(side: number): Color {
  return NEON[side] ?? WHITE;
}

export function hull(side: number): Color {
  return HULL[side] ?? WHITE;
}

/** A cell's centre, at a height. */
export function spot({ x, y }: Cell, height = 0): Vector3 {
  return new Vector3(x, height, y);
}

/** Bakes a grey into each corner. No light is computed while drawing, which a machine without a GPU cannot afford. */
function painted(shape: BufferGeometry, grey: (position: Vector3, normal: Vector3) => number): BufferGeometry {
  const faceted = shape.index ? shape.toNonIndexed() : shape;
  faceted.computeVertexNormals();
  const [positions, normals] = [faceted.getAttribute("position"), faceted.getAttribute("normal")];
  const greys = Array.from({ length: positions.count }, (_, index) =>
    grey(new Vector3().fromBufferAttribute(positions, index), new Vector3().fromBufferAttribute(normals, index)),
  );
  return faceted.setAttribute(
    "color",
    new Float32BufferAttribute(
      greys.flatMap((value) => [value, value, value]),
      3,
    ),
  );
}

function metal(shape: BufferGeometry, shade = 1): BufferGeometry {
  return painted(shape, (_, normal) => shade * (0.5 + 0.45 * normal.dot(SUN)));
}

function lamp(shape: BufferGeometry): BufferGeometry {
  return painted(shape, (_, normal) => 1.15 + 0.5 * normal.dot(SUN));
}

function prism(sides: number, bottom: number, top: number, from: number, to: number): BufferGeometry {
  return new CylinderGeometry(top, bottom, to - from, sides).rotateY(Math.PI / sides).translate(0, (from + to) / 2, 0);
}

function block(width: number, height: number, depth: number, x: number, y: number, z: number): BufferGeometry {
  return new BoxGeometry(width, height, depth).translate(x, y, z);
}

function crystal(radius: number, y: number): BufferGeometry {
  return lamp(new OctahedronGeometry(radius).scale(1, 1.55, 1).translate(0, y, 0));
}

function ringOf(count: number, make: () => BufferGeometry): BufferGeometry[] {
  return Array.from({ length: count }, (_, index) => make().rotateY(((index + 0.5) * 2 * Math.PI) / count));
}

export interface Model {
  /** Stands still. */
  body: BufferGeometry;
  /** These two turn together; the glow has the side's colour. */
  head?: BufferGeometry;
  glow: BufferGeometry;
  /** Where links and shots meet it. */
  heart: number;
  top: number;
}

export const MODELS: Record<Kind, Model> = {
  base: {
    body: mergeGeometries([
      metal(prism(8, 0.66, 0.6, 0, 0.16), 0.6),
      metal(prism(8, 0.44, 0.34, 0.16, 0.5)),
      metal(prism(8, 0.2, 0.3, 0.5, 0.8), 0.75),
      ...ringOf(4, () => prism(4, 0.16, 0.03, 0, 1.35).rotateX(-0.05).translate(0, 0.1, 0.5)).map((fin) =>
        metal(fin, 1.15),
      ),
    ]),
    glow: mergeGeometries([
      crystal(0.33, 1.45),
      lamp(prism(8, 0.47, 0.45, 0.2, 0.28)),
      lamp(new TorusGeometry(0.62, 0.025, 3, 16).rotateX(1.25).translate(0, 1.45, 0)),
    ]),
    heart: 1.3,
    top: 2.1,
  },
  collector: {
    body: mergeGeometries([
      metal(prism(6, 0.27, 0.2, 0, 0.1), 0.65),
      metal(prism(6, 0.09, 0.06, 0.1, 0.36)),
      ...ringOf(3, () => block(0.07, 0.42, 0.04, 0, 0.21, 0).rotateX(0.5).translate(0, 0.2, 0.05)).map((claw) =>
        metal(claw, 1.2),
      ),
    ]),
    glow: crystal(0.16, 0.7),
    heart: 0.7,
    top: 1.05,
  },
  attack: {
    body: mergeGeometries([metal(prism(8, 0.38, 0.3, 0, 0.14), 0.55), metal(prism(8, 0.17, 0.17, 0.14, 0.3), 0.4)]),
    head: mergeGeometries([
      metal(prism(4, 0.32, 0.23, 0.28, 0.54), 1.2),
      ...[-0.1, 0.1].map((x) => metal(block(0.09, 0.09, 0.42, x, 0.42, 0.34), 0.95)),
    ]),
    glow: mergeGeometries([
      ...[-0.1, 0.1].map((x) => lamp(block(0.11, 0.11, 0.08, x, 0.42, 0.56))),
      lamp(block(0.1, 0.04, 0.3, 0, 0.55, 0)),
      lamp(prism(8, 0.29, 0.27, 0.14, 0.18)),
    ]),
    heart: 0.42,
    top: 0.85,
  },
  defence: {
    body: mergeGeometries([
      metal(prism(4, 0.56, 0.48, 0, 0.3), 0.8),
      ...ringOf(4, () =>
        prism(4, 0.14, 0.1, 0, 0.48)
          .rotateY(Math.PI / 4)
          .translate(0, 0, 0.45),
      ).map((post) => metal(post, 1.15)),
    ]),
    glow: lamp(new SphereGeometry(0.28, 8, 3, 0, 2 * Math.PI, 0, Math.PI / 2).translate(0, 0.3, 0)),
    heart: 0.5,
    top: 0.85,
  },
};

export const ROCK = mergeGeometries([
  metal(new IcosahedronGeometry(0.56).rotateZ(0.4).translate(0, 0.16, 0)),
  metal(prism(5, 0.26, 0.05, 0, 0.95).rotateZ(0.18).translate(0.22, 0, 0.1), 1.2),
]);
export const BAR = painted(new BoxGeometry(), () => 1);
export const SPARK = painted(new OctahedronGeometry(1), () => 1);
/** Flat, and bright in the middle. */
export const POOL = painted(new CircleGeometry(1, 10).rotateX(-Math.PI / 2), (at) => 1 - at.length());
/** A square wall of side 2 that fades upward. */
export const FENCE = painted(
  new CylinderGeometry(Math.SQRT2, Math.SQRT2, 1, 4, 1, true).rotateY(Math.PI / 4).translate(0, 0.5, 0),
  (at) => 1 - at.y,
);
export const WAVE = painted(new CylinderGeometry(1, 0.9, 1, 20, 1, true).translate(0, 0.5, 0), (at) => 1 - at.y);
export const BUBBLE = painted(new IcosahedronGeometry(1, 1), (_, normal) => 0.35 + 0.3 * Math.abs(normal.dot(SUN)));
/** The underside of the field, for a top of side 1. */
export const KEEL = mergeGeometries([
  metal(prism(4, Math.SQRT1_2, Math.SQRT1_2, -0.45, -0.02)),
  metal(prism(4, 0.62, 0.69, -1.3, -0.45), 0.55),
]);
