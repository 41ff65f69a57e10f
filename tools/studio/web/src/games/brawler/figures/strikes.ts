import type { Animation, Strike } from "../../../generated/brawler";
import { arms, between, CROUCH, GUARD, type Stance, stride } from "./stance";

const LUNGE = { leadLeg: 0.9, leadKnee: 0.8, rearLeg: -0.6, rearKnee: 0.1 };
const DRAWN_BACK = {
  lean: -0.2,
  twist: -0.8,
  turn: 0.3,
  rearArm: -1.1,
  rearOut: 0.7,
  rearElbow: 1.7,
  leadArm: 1.4,
  leadElbow: 0.4,
  shift: -0.1,
};
const OVERHEAD = { ...arms(3, 0.1, 0.7), lean: -0.4, nod: -0.1, leadFist: 1.3, rearFist: 1.3 };
const KNEE_UP = { lean: -0.1, rearLeg: 1.7, rearKnee: 2.1, leadLeg: 0, leadKnee: 0.2, ...arms(0.3, 1.3, 0.9) };
const SIDE_KICK = {
  tumble: -0.5,
  lean: 0.1,
  rearLeg: 1.25,
  rearKnee: 0,
  rearFoot: 1.5,
  leadLeg: -0.45,
  leadKnee: 0.15,
  rearArm: -0.7,
  rearElbow: 0.8,
  shift: 0.35,
};
const BALL = {
  ...CROUCH,
  lean: 1,
  nod: 0.6,
  leadLeg: 1.9,
  rearLeg: 1.9,
  leadKnee: 2.4,
  rearKnee: 2.4,
  ...arms(1, 0.1, 1.4),
};

/** For each move, the wind-up and the blow, as changes to the guard. */
const KEYS: Record<Animation, [Partial<Stance>, Partial<Stance>]> = {
  jab: [
    { leadArm: 0.5, leadElbow: 2.1, twist: 0.3, lean: 0, shift: -0.05 },
    {
      ...LUNGE,
      twist: -0.55,
      turn: 0.2,
      lean: 0.25,
      leadArm: 1.8,
      leadOut: 0.75,
      leadElbow: 0,
      leadFist: 1.5,
      shift: 0.25,
    },
  ],
  cross: [
    DRAWN_BACK,
    {
      ...LUNGE,
      twist: 0.7,
      turn: -0.9,
      lean: 0.3,
      rearArm: 1.85,
      rearOut: 0.45,
      rearElbow: 0,
      rearFist: 1.6,
      leadArm: -0.3,
      leadElbow: 2,
      shift: 0.3,
    },
  ],
  hook: [
    {
      ...DRAWN_BACK,
      twist: -1.2,
      lean: -0.35,
      rearArm: -1.6,
      rearElbow: 0.9,
      rearFist: 1.4,
      leadLeg: 1.2,
      leadKnee: 1.4,
    },
    {
      ...LUNGE,
      twist: 1,
      turn: -1.1,
      lean: 0.45,
      rearArm: 2,
      rearOut: 0.9,
      rearElbow: 0.4,
      rearFist: 1.9,
      leadArm: -0.8,
      shift: 0.4,
    },
  ],
  uppercut: [
    { ...CROUCH, twist: -0.7, rearArm: -0.9, rearElbow: 1.2, rearFist: 1.3 },
    {
      lean: -0.2,
      twist: 0.6,
      nod: -0.4,
      rearArm: 2.2,
      rearElbow: 0.5,
      rearFist: 1.8,
      leadArm: -0.5,
      leadLeg: 1.2,
      leadKnee: 1.6,
      rearKnee: 0,
      hop: 0.25,
      shift: 0.45,
    },
  ],
  kick: [KNEE_UP, SIDE_KICK],
  sweep: [
    { ...CROUCH, rearLeg: -0.6, rearKnee: 1, spin: -0.8 },
    {
      ...CROUCH,
      lean: 0,
      leadLeg: 1.5,
      leadKnee: 2.6,
      rearLeg: 1.4,
      rearKnee: 0,
      rearFoot: 1.5,
      rearArm: -0.7,
      rearElbow: 0,
      shift: 0.5,
    },
  ],
  roundhouse: [KNEE_UP, { ...SIDE_KICK, tumble: -0.75, hop: 0.2, rearFoot: 1.7, shift: 0.5 }],
  flyingKick: [KNEE_UP, { ...SIDE_KICK, rearLeg: 0.95, leadLeg: 1.1, leadKnee: 2.4, shift: 0.1 }],
  shockWave: [
    BALL,
    {
      ...arms(0.2, 2.1, 0),
      spin: -1.1,
      turn: 0,
      lean: -0.25,
      nod: -0.3,
      spread: 0.6,
      leadLeg: 0,
      rearLeg: 0,
      leadKnee: 0,
      rearKnee: 0,
      leadFist: 1.6,
      rearFist: 1.6,
      hop: 0.3,
    },
  ],
  stomp: [
    { ...KNEE_UP, rearLeg: 2, rearKnee: 1.3, rearFoot: 1.3, nod: 0.4 },
    { rearLeg: 0.9, rearKnee: 0.4, leadLeg: -0.2, lean: 0.4, nod: 0.3, rearFoot: 1.5, shift: 0.35 },
  ],
  charge: [
    { ...CROUCH, lean: 0.9, nod: -0.8, ...arms(-0.8, 0.4, 0.8), shift: -0.2 },
    { lean: 1, nod: -0.5, ...arms(-1, 0.5, 0.2) },
  ],
  slam: [OVERHEAD, { ...LUNGE, ...arms(1.7, 0, 0), lean: 0.95, nod: -0.6, leadFist: 1.7, rearFist: 1.7, shift: 0.35 }],
  tumble: [BALL, BALL],
  throw: [
    { ...LUNGE, ...arms(1.7, 0.6, 0.3), lean: 0.5, leadFist: 1.4, rearFist: 1.4 },
    { ...OVERHEAD, lean: -0.9, ...arms(3.2, 0.2, 0) },
  ],
  duck: [CROUCH, { ...BALL, nod: -0.6, ...arms(2.4, 0.5, 1.8) }],
  backstep: [{}, { lean: -0.35, hop: 0.12, leadLeg: 0.8, leadKnee: 0.2, ...arms(0.9, 0.1, 2) }],
  quake: [
    { ...OVERHEAD, ...KNEE_UP, ...arms(2.6, 0.7, 0.5), hop: 0.7 },
    { ...CROUCH, spread: 0.5, ...arms(1.1, 0.4, 0), lean: 0.9, leadFist: 1.6, rearFist: 1.6 },
  ],
};

/** The last ticks of the start-up, in which the limb travels, so that it arrives as the move turns active. */
const SWING_TICKS = 2;

export function striking({ animation, startup, active, recovery }: Strike, ticks: number): Stance {
  const [windUp, blow] = [
    { ...GUARD, ...KEYS[animation][0] },
    { ...GUARD, ...KEYS[animation][1] },
  ];
  const drawn = startup - SWING_TICKS;
  const after = ticks - startup - active;
  let stance = blow;
  if (ticks < drawn) stance = between(GUARD, windUp, (ticks + 1) / (drawn * 0.6));
  else if (ticks < startup) stance = between(windUp, blow, (ticks - drawn + 0.5) / SWING_TICKS);
  else if (after > 0) stance = between(blow, GUARD, (after / Math.max(1, recovery) - 0.3) / 0.7);

  if (animation === "roundhouse" && ticks < startup) stance.spin = 2 * Math.PI * (ticks / startup) ** 2;
  if (animation === "tumble" && ticks >= startup && after < 0)
    stance.tumble = (4 * Math.PI * (ticks - startup)) / active;
  if (animation === "charge" && after < 0)
    Object.assign(stance, ticks < startup ? { rearLeg: 0.5 * Math.sin(ticks / 2) } : stride(ticks * 0.55));
  return stance;
}
