import type { Figure, Pose } from "../../../generated/brawler";
import type { Mood } from "./faces";
import { type Acting, arms, between, CROUCH, GUARD, type Stance, stride, UPRIGHT } from "./stance";
import { striking } from "./strikes";

/** What a pose may depend on. `wave(n)` swings from -1 to 1, n times a second. */
interface Moment {
  figure: Figure;
  ticks: number;
  /** Advances with the ground covered, so that feet do not skate. */
  gait: number;
  wave(perSecond: number): number;
}

const TO_CAMERA = { spin: -1, turn: 0 };
const FLAT: Stance = {
  ...UPRIGHT,
  tumble: -1.57,
  spin: 0.2,
  turn: -1,
  ...arms(0.1, 1.3, 0.5),
  spread: 0.3,
  leadLeg: 0.5,
  leadKnee: 0.9,
};
const SEATED: Stance = {
  ...UPRIGHT,
  ...TO_CAMERA,
  leadLeg: 1.45,
  leadKnee: 1.45,
  rearLeg: 1.5,
  rearKnee: 1.3,
  spread: -0.04,
  ...arms(0.5, 0.1, 0.6),
};
const HOLDING_UP = arms(2.9, 0.35, 0.3);

function flying({ figure, ticks, wave }: Moment): Stance {
  if (figure.position[1] <= 0 && ticks > 2) return FLAT;
  const tumble = -Math.min(1.7, 0.5 + ticks * 0.07);
  return {
    ...FLAT,
    tumble,
    lean: 0.3,
    ...arms(1.6 + wave(5) * 0.5, 0.7, 0.3),
    leadLeg: 0.9,
    rearLeg: 0.5,
    rearKnee: 0.6,
  };
}

function flailing({ wave }: Moment): Stance {
  return {
    ...UPRIGHT,
    tumble: -1.45,
    lean: 0.15 * wave(2),
    turn: -1,
    leadArm: 2 + wave(4),
    rearArm: 2 - wave(4),
    leadLeg: 0.3 + 0.6 * wave(5),
    rearLeg: 0.3 - 0.6 * wave(5),
    leadKnee: 0.8,
    rearKnee: 0.8,
  };
}

function taunting({ figure, wave }: Moment): Stance {
  const taunts: Partial<Stance>[] = [
    {
      ...TO_CAMERA,
      ...arms(0, 1.5, 0),
      leadArm: 1.5,
      rearArm: 1.5,
      leadElbow: 1.6 + 0.5 * wave(3),
      rearElbow: 1.6 + 0.5 * wave(3),
      lean: -0.2,
      spread: 0.35,
    },
    {
      spin: -2.9 + 0.5 * wave(4),
      turn: 1.3,
      lean: 0.8,
      nod: -0.6,
      ...arms(-0.6, 0.5, 1),
      leadLeg: 0.4,
      rearLeg: 0.4,
      leadKnee: 0.6,
      rearKnee: 0.6,
    },
    {
      lean: -0.35 + 0.1 * wave(6),
      nod: -0.35,
      turn: -0.5,
      leadArm: 1.3,
      leadElbow: 0,
      rearArm: 0.3,
      rearElbow: 1.7,
      hop: 0.04 * (1 + wave(6)),
    },
  ];
  return { ...UPRIGHT, ...taunts[figure.id % taunts.length] };
}

function standing({ figure, wave }: Moment): Stance {
  if (figure.look === "partner") return { ...UPRIGHT, turn: -0.4, lean: 0.03 * wave(0.6) };
  const bounce = figure.look === "fast" ? wave(3.2) : wave(1.3) * 0.6;
  return { ...between(GUARD, CROUCH, 0.09 + 0.09 * bounce), leadArm: 0.95 + 0.15 * bounce };
}

const POSES: Record<Pose, [Mood, (moment: Moment) => Stance]> = {
  stand: ["fierce", standing],
  walk: [
    "fierce",
    (moment) => {
      const swing = Math.sin(moment.gait);
      const swinging = moment.figure.look === "partner" ? { leadArm: -0.6 * swing, rearArm: 0.6 * swing } : {};
      return { ...standing(moment), ...stride(moment.gait), twist: 0.2 * swing, ...swinging };
    },
  ],
  jump: [
    "fierce",
    () => ({ ...GUARD, ...arms(0.9, 1.1, 0.9), leadLeg: 1.6, leadKnee: 2, rearLeg: 0.3, rearKnee: 1.3 }),
  ],
  strike: ["fierce", ({ figure, ticks }) => (figure.strike ? striking(figure.strike, ticks) : GUARD)],
  power: [
    "fierce",
    ({ wave }) => ({
      ...between(GUARD, CROUCH, 0.5),
      ...TO_CAMERA,
      spread: 0.55,
      ...arms(-0.4, 0.6, 1.8),
      shift: 0.02 * wave(14),
      leadFist: 1.3,
      rearFist: 1.3,
    }),
  ],
  drink: [
    "glad",
    ({ wave }) => ({
      ...UPRIGHT,
      lean: -0.3,
      nod: -0.5 + 0.08 * wave(6),
      rearArm: 1.9,
      rearElbow: 1.5,
      leadOut: 0.8,
      leadElbow: 1.2,
    }),
  ],
  block: [
    "fierce",
    () => ({ ...between(GUARD, CROUCH, 0.3), nod: 0.3, ...arms(1.5, -0.25, 1.6), leadFist: 1.35, rearFist: 1.35 }),
  ],
  stunned: [
    "hurt",
    ({ ticks }) =>
      between(
        { ...GUARD, lean: -0.55, nod: -0.5, ...arms(0.9, 0.9, 0.4), leadLeg: 0.8, leadKnee: 0.2, shift: -0.12 },
        { ...GUARD, lean: 0.4, ...arms(0.3, 0.2, 0.8) },
        (ticks - 5) / 14,
      ),
  ],
  thrown: ["hurt", flying],
  demolished: ["hurt", flying],
  down: ["hurt", ({ ticks }) => ({ ...FLAT, rearLeg: Math.max(0, 1.2 - ticks * 0.1) })],
  outCold: ["hurt", ({ wave }) => ({ ...FLAT, lean: 0.05 + 0.05 * wave(0.8), rearLeg: 0.1 * Math.max(0, wave(3)) })],
  getUp: [
    "fierce",
    ({ ticks }) => (ticks < 12 ? between(FLAT, CROUCH, ticks / 12) : between(CROUCH, GUARD, ticks / 12 - 1)),
  ],
  taunt: ["glad", taunting],
  astonished: [
    "shocked",
    ({ ticks, wave }) => ({
      ...UPRIGHT,
      spin: -0.5,
      lean: -0.3,
      ...arms(0.5, 2.2 + 0.2 * wave(8), 0.6),
      spread: 0.35,
      leadKnee: 0.4,
      rearKnee: 0.4,
      hop: 0.4 * Math.max(0, Math.sin(Math.min(Math.PI, ticks / 5))),
    }),
  ],
  call: [
    "shocked",
    ({ wave }) => ({
      ...UPRIGHT,
      ...TO_CAMERA,
      nod: -0.4,
      spread: 0.3,
      leadOut: 2.5 + 0.4 * wave(3),
      rearArm: 1.3,
      rearOut: -0.2,
      rearElbow: 2,
    }),
  ],
  lift: [
    "glad",
    ({ ticks }) => between({ ...CROUCH, ...arms(1.5, 0.3, 0.3) }, { ...GUARD, ...HOLDING_UP }, ticks / 12 - 1.8),
  ],
  sit: ["glad", ({ wave }) => ({ ...SEATED, rearKnee: 1 + 0.25 * wave(1.7), lean: 0.04 * wave(0.85) })],
  toss: [
    "glad",
    ({ ticks }) =>
      between(
        { ...SEATED, rearArm: 3.3, rearElbow: 1, lean: -0.3 },
        { ...SEATED, rearArm: 1.3, rearElbow: 0, lean: 0.4 },
        (ticks - 16) / 5,
      ),
  ],
  cry: ["weeping", ({ wave }) => ({ ...SEATED, lean: 0.08 * wave(4), nod: -0.3, ...arms(1.1, 0.5, 2.2) })],
  carried: ["shocked", (moment) => flailing({ ...moment, wave: () => 0 })],
  struggle: ["shocked", flailing],
  gone: ["shocked", () => UPRIGHT],
};

export function acting(figure: Figure, tick: number, gait: number): Acting {
  const wave = (perSecond: number): number => Math.sin((tick / 60) * perSecond * 2 * Math.PI + figure.id * 1.7);
  const [mood, pose] = POSES[figure.pose];
  const stance = pose({ figure, ticks: figure.poseTicks, gait, wave });
  if (figure.carrying) return { mood: "glad", stance: { ...stance, ...HOLDING_UP, lean: 0.1 } };
  return { mood: figure.look === "partner" && mood === "fierce" ? "glad" : mood, stance };
}
