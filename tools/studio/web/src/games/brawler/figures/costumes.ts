import type { Look } from "../../../generated/brawler";
import type { Clay } from "../clay";

/** A figure's build and clothes. Lengths are metres before `size`; the figure faces +z. */
export interface Costume {
  size: number;
  /** Radii. */
  chest: number;
  belly: number;
  arm: number;
  fist: number;
  /** Of the thigh, and of the shin. */
  leg: number;
  skin: string;
  /** The skin's colour, or the hood's. */
  face: string;
  shirt: string;
  sleeve: string;
  glove: string;
  trousers: string;
  belt: string;
  shoes: string;
  /** Radius of the trousers at the ankle. */
  flare: number;
  /** Adds to the head, which is a ball of radius 0.25 at the origin. */
  headgear(head: Clay): void;
  /** Adds to the torso, whose origin is the waist. */
  trimmings?(torso: Clay): void;
}

const [HAIR, GOLD, CREAM, RED] = ["#38222e", "#ffc933", "#fff3d6", "#e6392f"];

/** A sack, tied at the neck, with a corner that flops. */
function hood(colour: string, cord: string): (head: Clay) => void {
  return (head) =>
    head
      .drum(colour, 0.15, 0.25, 0.1, [0, -0.25, -0.01])
      .drum(cord, 0.17, 0.17, 0.04, [0, -0.2, 0])
      .ball(colour, [0.075, 0.075, 0.15], [0, 0.17, -0.25], [-0.6, 0, 0])
      .ball("#1d0f14", [0.2, 0.09, 0.06], [0, 0.04, 0.175]);
}

function thug(colour: string, skin: string, changes: Partial<Costume>): Costume {
  return {
    size: 1,
    chest: 0.27,
    belly: 0.23,
    arm: 0.075,
    fist: 0.12,
    leg: 0.36,
    flare: 0.11,
    skin,
    face: colour,
    shirt: colour,
    sleeve: skin,
    glove: skin,
    trousers: "#39405e",
    belt: "#2a1c22",
    shoes: "#4a2c22",
    headgear: hood(colour, "#e0c184"),
    ...changes,
  };
}

export const COSTUMES: Record<Look, Costume> = {
  hero: {
    size: 1.02,
    chest: 0.31,
    belly: 0.19,
    arm: 0.088,
    fist: 0.135,
    leg: 0.39,
    flare: 0.17,
    skin: "#b9733f",
    face: "#b9733f",
    shirt: CREAM,
    sleeve: "#b9733f",
    glove: "#b9733f",
    trousers: RED,
    belt: HAIR,
    shoes: CREAM,
    headgear: (head) =>
      head
        .ball(HAIR, [0.35, 0.29, 0.32], [0, 0.22, -0.11])
        .drum(RED, 0.255, 0.268, 0.06, [0, 0.14, 0.005], [-0.3, 0, 0])
        .ball(RED, [0.02, 0.045, 0.17], [0.03, -0.03, -0.42], [-0.5, 0, 0])
        .ball(HAIR, [0.04, 0.12, 0.065], [0.225, -0.04, 0.04])
        .ball(HAIR, [0.04, 0.12, 0.065], [-0.225, -0.04, 0.04])
        .ball("#a86232", [0.055, 0.042, 0.05], [0, -0.035, 0.255])
        .ball(HAIR, [0.075, 0.024, 0.035], [0.06, -0.088, 0.225], [0, 0.3, -0.35])
        .ball(HAIR, [0.075, 0.024, 0.035], [-0.06, -0.088, 0.225], [0, -0.3, 0.35]),
    trimmings: (torso) =>
      torso
        .ball("#b9733f", [0.13, 0.17, 0.06], [0, 0.43, 0.19], [-0.35, 0, 0])
        .drum(GOLD, 0.06, 0.06, 0.03, [0, 0.35, 0.27], [Math.PI / 2, 0, 0]),
  },
  partner: {
    size: 0.95,
    chest: 0.2,
    belly: 0.14,
    arm: 0.052,
    fist: 0.07,
    leg: 0.4,
    flare: 0.17,
    skin: "#e8a877",
    face: "#e8a877",
    shirt: "#ff5fa2",
    sleeve: "#ff5fa2",
    glove: "#e8a877",
    trousers: "#19bfb0",
    belt: GOLD,
    shoes: GOLD,
    headgear: (head) => {
      head.ball("#d9531e", [0.3, 0.26, 0.27], [0, 0.13, -0.11]).ball("#d9531e", 0.15, [0, 0.4, -0.12]);
      head.drum(GOLD, 0.12, 0.13, 0.05, [0, 0.35, -0.11]).ball("#dc9464", 0.03, [0, -0.04, 0.25]);
      for (const side of [-1, 1]) {
        head.ball("#d9531e", [0.12, 0.19, 0.14], [side * 0.23, -0.11, -0.11]);
        head.ball(GOLD, [0.015, 0.06, 0.05], [side * 0.25, -0.16, 0.06]);
        head.ball("#f4807c", [0.045, 0.03, 0.02], [side * 0.15, -0.07, 0.185], [0, side * 0.7, 0]);
      }
    },
  },
  standard: thug("#7d5bd6", "#e3a679", {
    shirt: "#f0e4cc",
    trimmings: (torso) =>
      torso.drum("#4b3691", 0.268, 0.262, 0.06, [0, 0.33, 0]).drum("#4b3691", 0.235, 0.24, 0.06, [0, 0.15, 0.01]),
  }),
  fast: thug("#ffd23a", "#8f5632", {
    size: 0.9,
    chest: 0.21,
    belly: 0.15,
    arm: 0.055,
    fist: 0.165,
    leg: 0.41,
    flare: 0.07,
    shirt: "#8f5632",
    glove: RED,
    trousers: "#2d8ef0",
    belt: CREAM,
    shoes: CREAM,
  }),
  heavy: thug("#58b947", "#f2bb94", {
    size: 1.12,
    chest: 0.34,
    belly: 0.46,
    arm: 0.11,
    fist: 0.14,
    leg: 0.28,
    flare: 0.13,
    shirt: "#f2bb94",
    trousers: "#2f6b3a",
    trimmings: (torso) => torso.ball("#b9775a", 0.03, [0, 0.1, 0.47]),
  }),
  muscle: thug("#8c9bb0", "#d48c58", {
    size: 1.12,
    chest: 0.42,
    belly: 0.2,
    arm: 0.145,
    fist: 0.17,
    leg: 0.3,
    flare: 0.075,
    shirt: "#b8402f",
    trousers: "#b8402f",
    belt: GOLD,
  }),
  acrobat: thug("#ff6fc0", "#f0bd96", {
    size: 0.92,
    chest: 0.19,
    belly: 0.14,
    arm: 0.052,
    fist: 0.1,
    leg: 0.45,
    flare: 0.06,
    sleeve: "#39e0d0",
    glove: CREAM,
    trousers: "#39e0d0",
    belt: GOLD,
    shoes: "#ff6fc0",
    headgear: (head) => {
      hood("#ff6fc0", CREAM)(head);
      head.ball(GOLD, 0.07, [0, 0.08, -0.42]);
    },
  }),
  martialArtist: thug("#2f7fe0", "#e6b27e", {
    chest: 0.25,
    belly: 0.18,
    leg: 0.41,
    flare: 0.13,
    shirt: "#2b2d48",
    sleeve: "#2b2d48",
    trousers: "#2b2d48",
    belt: GOLD,
    shoes: "#e6b27e",
    headgear: (head) => {
      hood("#2f7fe0", GOLD)(head);
      head.drum("#e5c06b", 0.02, 0.42, 0.17, [0, 0.27, -0.02], [-0.15, 0, 0]);
    },
  }),
  boss: {
    size: 1.38,
    chest: 0.44,
    belly: 0.33,
    arm: 0.14,
    fist: 0.19,
    leg: 0.31,
    flare: 0.12,
    skin: "#e39a72",
    face: "#e39a72",
    shirt: "#e39a72",
    sleeve: "#e39a72",
    glove: "#35243c",
    trousers: "#5b2390",
    belt: GOLD,
    shoes: GOLD,
    headgear: (head) =>
      head
        .ball("#e39a72", [0.2, 0.12, 0.17], [0, -0.19, 0.07])
        .ball("#d67f5c", [0.06, 0.05, 0.055], [0, -0.03, 0.26])
        .ball(RED, [0.04, 0.15, 0.24], [0, 0.24, -0.03])
        .ball(HAIR, [0.028, 0.12, 0.03], [0.125, -0.17, 0.22], [0, 0, 0.2])
        .ball(HAIR, [0.028, 0.12, 0.03], [-0.125, -0.17, 0.22], [0, 0, -0.2])
        .ball(HAIR, [0.13, 0.026, 0.035], [0, -0.085, 0.235]),
    trimmings: (torso) =>
      torso
        .ball("#7a2fc0", [0.46, 0.5, 0.1], [0, 0.15, -0.37], [0.12, 0, 0])
        .ball(HAIR, [0.13, 0.1, 0.03], [0, 0.38, 0.36])
        .drum(GOLD, 0.14, 0.14, 0.04, [0, 0.02, 0.35], [Math.PI / 2, 0, 0]),
  },
};
