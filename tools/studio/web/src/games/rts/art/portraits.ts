import { OrthographicCamera, Scene, Vector3 } from "three";
import type { Kind } from "../../../generated/rts";
import { photograph, type Shot } from "../../../shell/viewport";
import { KINDS } from "../board";
import { Kit } from "./kit";
import { hull, MODELS, neon } from "./shapes";

const PIXELS = 144;
let portraits: string[] | undefined;

function pose(kind: Kind, side: number): Shot {
  const [kit, { top }] = [new Kit(), MODELS[kind]];
  kit.structure(kind, new Vector3(), { hull: hull(side), glow: neon(side), brightness: 1.1, rise: 1, turn: 0.35 });
  const half = Math.max(0.6, top * 0.55);
  const camera = new OrthographicCamera(-half, half, half, -half, -9, 9);
  camera.position.set(-1, 0.75 + top * 0.38, 1);
  camera.lookAt(0, top * 0.38, 0);
  return { scene: new Scene().add(kit), camera };
}

/** The address of a picture of one structure. */
export function portrait(kind: Kind, side: number): string {
  portraits ??= photograph(
    [0, 1].flatMap((owner) => KINDS.map((each) => pose(each, owner))),
    PIXELS,
    PIXELS,
  );
  return portraits[side * KINDS.length + KINDS.indexOf(kind)] ?? "";
}
