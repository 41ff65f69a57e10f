import type { JSX } from "preact";
import type { Figure, Look, Pose, Scene } from "../../generated/brawler";
import { Photograph } from "../../shell/Photograph";
import { photograph } from "../../shell/viewport";
import { Theatre } from "./theatre";

const [WIDTH, HEIGHT] = [1100, 560];

function posed([look, pose, x, y, z, facing]: [Look, Pose, number, number, number, number], id: number): Figure {
  const strike = { animation: "flyingKick", startup: 0, active: 30, recovery: 0, reach: 1 } as const;
  return {
    id,
    look,
    pose,
    facing,
    position: [x, y, z],
    poseTicks: 8,
    strike: pose === "strike" ? strike : null,
    title: "",
    health: 1,
    fullHealth: 1,
    frozen: false,
    shielded: false,
    carrying: false,
    gaze: null,
  };
}

function takeView(): string | undefined {
  const cast: Parameters<typeof posed>[0][] = [
    ["hero", "strike", -0.8, 0.75, 1.6, 1],
    ["partner", "sit", -5, 0, -2.4, 1],
    ["standard", "thrown", 1.25, 0.8, 1.6, -1],
    ["boss", "stand", 3.5, 0, 0, -1],
    ["fast", "astonished", -2.3, 0, 0.9, 1],
  ];
  const scene: Scene = {
    stage: { halfWidth: 9, halfDepth: 2.4, entranceX: 5.5, entranceWidth: 2.6, porch: 2, benchX: -5 },
    figures: cast.map(posed),
    cues: [{ tick: 0, kind: "knockDown", who: 2, by: 0, position: [0.95, 0.1, 1.6], amount: 1, points: 0 }],
    mode: "classic",
    wave: 0,
    score: 0,
    combo: 0,
    demolished: 0,
    power: 0,
    wake: 0,
    bottle: null,
    lastHit: null,
    partnerGone: false,
    lost: false,
  };
  const theatre = new Theatre().show(scene, 4, 1, WIDTH / HEIGHT, null);
  theatre.camera.position.set(0, 2.2, 10);
  theatre.camera.lookAt(0, 1.55, 0);
  return photograph([theatre], WIDTH, HEIGHT)[0];
}

export function Cover(): JSX.Element {
  return <Photograph take={takeView} label="A flying kick lands in the gym" />;
}
