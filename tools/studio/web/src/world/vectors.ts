import type { Point } from "../generated/core";

export function dot(a: Point, b: Point): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Point, b: Point): Point {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** `a * p + b * q`. */
export function mix(a: Point, p: number, b: Point, q: number): Point {
  return [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q];
}

/** Null if it has no direction. */
export function unit(a: Point): Point | null {
  const length = Math.hypot(...a);
  return length > 0 ? [a[0] / length, a[1] / length, a[2] / length] : null;
}

/** The eight corners of a block. Bits 0, 1 and 2 of an index say which end it is at in x, y and z. */
export function corners(from: Point, to: Point): Point[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [
    (bits & 1 ? to : from)[0],
    (bits & 2 ? to : from)[1],
    (bits & 4 ? to : from)[2],
  ]);
}
