import type { Mood } from "./faces";

/**
 * Every joint at rest, in radians unless it says otherwise. `lead` is the side away from the camera. An arm
 * or leg swings forward from hanging straight down.
 */
export const UPRIGHT = {
  lean: 0,
  twist: 0,
  nod: 0,
  turn: 0,
  /** The whole body, about the vertical; -1.2 faces the camera. */
  spin: 0,
  /** The whole body, head first; below 0 it falls on its back. */
  tumble: 0,
  /** Metres up from the floor, and forward. */
  hop: 0,
  shift: 0,
  leadArm: 0,
  leadOut: 0.2,
  leadElbow: 0.2,
  rearArm: 0,
  rearOut: 0.2,
  rearElbow: 0.2,
  leadLeg: 0,
  leadKnee: 0,
  rearLeg: 0,
  rearKnee: 0,
  spread: 0.08,
  /** How much a limb swells as it strikes; 1 is not at all. */
  leadFist: 1,
  rearFist: 1,
  rearFoot: 1,
};

export type Stance = typeof UPRIGHT;

export interface Acting {
  stance: Stance;
  mood: Mood;
}

const JOINTS = Object.keys(UPRIGHT) as (keyof Stance)[];

export const GUARD: Stance = {
  ...UPRIGHT,
  lean: 0.14,
  nod: -0.1,
  turn: -0.35,
  leadArm: 0.95,
  leadElbow: 1.4,
  rearArm: 0.25,
  rearOut: 0.35,
  rearElbow: 1.9,
  leadLeg: 0.6,
  leadKnee: 0.6,
  rearLeg: -0.15,
  rearKnee: 0.45,
  spread: 0.14,
};

export const CROUCH: Stance = {
  ...GUARD,
  lean: 0.6,
  nod: -0.5,
  leadLeg: 1.45,
  leadKnee: 2.1,
  rearLeg: 0.9,
  rearKnee: 2.1,
};

export function arms(arm: number, out: number, elbow: number): Partial<Stance> {
  return { leadArm: arm, rearArm: arm, leadOut: out, rearOut: out, leadElbow: elbow, rearElbow: elbow };
}

/** Part of the way from one stance to another; `share` is held between 0 and 1. */
export function between(from: Stance, to: Stance, share: number): Stance {
  const held = Math.min(1, Math.max(0, share));
  const stance = { ...from };
  for (const joint of JOINTS) stance[joint] += (to[joint] - from[joint]) * held;
  return stance;
}

/** The legs of a walk; a stride is 2π of `phase`. */
export function stride(phase: number): Partial<Stance> {
  const [swing, lift] = [Math.sin(phase), Math.cos(phase)];
  return {
    leadLeg: 0.2 + 0.65 * swing,
    leadKnee: 0.3 + Math.max(0, lift),
    rearLeg: 0.2 - 0.65 * swing,
    rearKnee: 0.3 + Math.max(0, -lift),
  };
}
