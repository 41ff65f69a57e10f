import { PerspectiveCamera, Scene, Vector3 } from "three";
import type { Look } from "../../../generated/brawler";
import { photograph, type Shot } from "../../../shell/viewport";
import { COSTUMES } from "./costumes";
import type { Mood } from "./faces";
import { Rig } from "./rig";
import { GUARD } from "./stance";

type Sitting = `${Look} ${Mood}`;

const SITTINGS: [Look, Mood][] = [
  ...(Object.keys(COSTUMES) as Look[]).map((look): [Look, Mood] => [look, look === "partner" ? "glad" : "fierce"]),
  ["hero", "hurt"],
  ["partner", "shocked"],
];

let album: Map<Sitting, string | undefined> | undefined;

function sit([look, mood]: [Look, Mood]): Shot {
  const rig = new Rig(look, true);
  rig.pose({ mood, stance: { ...GUARD, spin: -0.7, turn: -0.1, leadArm: 0.5, leadOut: 0.5 } });
  const head = rig.head.getWorldPosition(new Vector3());
  const camera = new PerspectiveCamera(20);
  camera.position.set(head.x, head.y, head.z + 3.5);
  return { scene: new Scene().add(rig.root), camera };
}

/** The address of a head-and-shoulders picture. All are taken at the first call. */
export function portrait(look: Look, mood: Mood): string | undefined {
  album ??= new Map(
    photograph(SITTINGS.map(sit), 320, 320).map((picture, index) => [SITTINGS[index]?.join(" ") as Sitting, picture]),
  );
  return album.get(`${look} ${mood}`);
}
