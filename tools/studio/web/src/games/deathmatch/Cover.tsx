import type { JSX } from "preact";
import { Color, PerspectiveCamera, Scene as Stage, Vector3 } from "three";
import type { Figure, Weapon } from "../../generated/deathmatch";
import { Photograph } from "../../shell/Photograph";
import { photograph } from "../../shell/viewport";
import { drawPlayer } from "./art/cast";
import { drawCue } from "./art/effects";
import { Kit, pose, WHITE } from "./art/kit";

const [WIDTH, HEIGHT] = [960, 540];

function fighter(weapon: Weapon, yaw: number, grounded: boolean): Figure {
  const state = { diedAt: null, protected: false, doubled: 0, guarding: false, submerged: false, kit: null };
  return {
    name: "",
    score: { frags: 0, deaths: 0 },
    position: [0, 0, 0],
    velocity: [0, 300, 0],
    yaw,
    pitch: 0.1,
    grounded,
    weapon,
    ...state,
  };
}

function take(): string | undefined {
  const [scene, camera, kit] = [new Stage(), new PerspectiveCamera(42, WIDTH / HEIGHT, 1, 3000), new Kit()];
  scene.add(kit).background = new Color("#191226");
  camera.up.set(0, 0, 1);
  camera.position.set(-20, -150, 34);
  camera.lookAt(10, 60, 44);
  kit.facing.copy(camera.quaternion);
  kit.flare(new Vector3(60, 700, 60), new Color("#ff6a3a"), 800, 0.55);
  for (let line = -12; line <= 12; line++) {
    kit.beams.span(new Vector3(line * 64, -100, 0), new Vector3(line * 64, 700, 0), new Color("#7c5cff"), 0.3, 0.7);
    kit.beams.span(
      new Vector3(-800, 330 + line * 32, 0),
      new Vector3(800, 330 + line * 32, 0),
      new Color("#7c5cff"),
      0.2,
      0.7,
    );
  }
  drawPlayer(kit, fighter("shock_rifle", 0.25, true), 0, new Vector3(-52, -20, 0), 0.1, 0);
  drawPlayer(kit, fighter("rocket_launcher", -2.6, false), 1, new Vector3(105, 70, 34), 0, 0);
  drawPlayer(kit, fighter("flak_cannon", -1.1, true), 2, new Vector3(5, 190, 0), 0.2, 0);
  kit.model("super_shield").place(pose(new Vector3(-130, 170, 26), -1.1), WHITE);
  const [muzzle, cue] = [new Vector3(-16, -17, 42), { id: 1, tick: 0, seat: 0 }];
  drawCue(
    kit,
    { ...cue, at: [0, 0, 0], event: { traced: { weapon: "shock_rifle", to: [210, 190, 80] } } },
    0.08,
    muzzle,
    false,
  );
  drawCue(
    kit,
    { ...cue, at: [0, 0, 0], event: { fired: { weapon: "shock_rifle", secondary: false } } },
    0,
    muzzle,
    false,
  );
  drawCue(
    kit,
    { ...cue, at: [130, 170, 20], event: { burst: { weapon: "rocket_launcher", radius: 130 } } },
    0.12,
    muzzle,
    false,
  );
  return photograph([{ scene, camera }], WIDTH, HEIGHT)[0];
}

export function Cover(): JSX.Element {
  return <Photograph take={take} label="Three armoured fighters trade a beam and a rocket" />;
}
