import { type BufferGeometry, Group, Mesh, type Object3D, Vector3 } from "three";
import type { Look } from "../../../generated/brawler";
import { Clay, clayMaterial, type Triple } from "../clay";
import { COSTUMES, type Costume } from "./costumes";
import { FACES, PUPILS } from "./faces";
import type { Acting } from "./stance";

/** Short of a full profile, so that the face and both arms show. */
const THREE_QUARTERS = 1.2;
const ARM_BONE = 0.29;
const SOLE = 0.11;

type Parts = Record<"hips" | "torso" | "head" | "arm" | "forearm" | "fist" | "thigh" | "shin", BufferGeometry>;

const wardrobe = new Map<string, Parts>();

function tailor(costume: Costume, isFine: boolean): Parts {
  const { chest, belly, arm, fist, leg, flare, skin, shirt, sleeve, trousers } = costume;
  const torso = new Clay(isFine)
    .ball(shirt, [belly, Math.max(0.22, belly * 0.8), belly], [0, 0.14, belly * 0.06])
    .ball(shirt, [chest, 0.24, chest * 0.84], [0, 0.35, 0]);
  costume.trimmings?.(torso);
  const head = new Clay(isFine).ball(costume.face, 0.25, [0, 0, 0]);
  costume.headgear(head);
  const thigh = 0.06 + belly * 0.22;
  return {
    hips: new Clay(isFine)
      .ball(trousers, [belly * 0.98, 0.16, belly * 0.92], [0, -0.05, 0])
      .drum(costume.belt, belly, belly, 0.07, [0, 0.01, 0])
      .fire(),
    torso: torso.fire(),
    head: head.fire(),
    arm: new Clay(isFine).limb(sleeve, arm * 1.3, arm * 0.85, ARM_BONE).fire(),
    forearm: new Clay(isFine).limb(skin, arm * 0.85, arm, ARM_BONE - 0.06).fire(),
    fist: new Clay(isFine)
      .ball(costume.glove, [fist * 0.9, fist, fist], [0, 0, 0])
      .ball(costume.glove, fist * 0.36, [0, fist * 0.15, fist * 0.85])
      .fire(),
    thigh: new Clay(isFine).limb(trousers, thigh, thigh * 0.8, leg).fire(),
    shin: new Clay(isFine)
      .drum(trousers, thigh * 0.8, flare, leg - 0.03, [0, -(leg - 0.03) / 2, 0])
      .ball(costume.shoes, [0.1, 0.075, 0.19], [0, -leg - 0.035, 0.08])
      .fire(),
  };
}

/** A jointed figure. `root` stands on the floor, and faces right. */
export class Rig {
  readonly root = new Group();
  readonly material = clayMaterial();
  readonly head: Mesh;
  private readonly body = new Group();
  private readonly hips: Mesh;
  private readonly torso: Mesh;
  private readonly face: Mesh;
  private readonly pupils: Mesh;
  private readonly sides;
  /** Points that may touch the floor: a part, how far down it, and the radius there. */
  private readonly contacts: [Object3D, number, number][];

  constructor(
    readonly look: Look,
    readonly isFine: boolean,
  ) {
    const costume = COSTUMES[look];
    const parts = wardrobe.get(`${look} ${isFine}`) ?? tailor(costume, isFine);
    wardrobe.set(`${look} ${isFine}`, parts);
    this.root.add(this.body);
    this.body.scale.setScalar(costume.size);
    this.hips = this.join(this.body, parts.hips, [0, 0, 0]);
    this.torso = this.join(this.hips, parts.torso, [0, 0, 0]);
    this.head = this.join(this.torso, parts.head, [0, 0.78, 0.04]);
    this.head.scale.setScalar(1.08 / costume.size ** 0.8);
    this.head.rotation.order = "YXZ";
    this.face = this.join(this.head, FACES.fierce, [0, 0, 0]);
    this.pupils = this.join(this.head, PUPILS, [0, 0, 0]);
    this.sides = (
      [
        ["lead", 1],
        ["rear", -1],
      ] as const
    ).map(([name, sign]) => {
      const arm = this.join(this.torso, parts.arm, [sign * (costume.chest + costume.arm * 0.3), 0.45, 0]);
      const forearm = this.join(arm, parts.forearm, [0, -ARM_BONE, 0]);
      const fist = this.join(forearm, parts.fist, [0, -ARM_BONE, 0]);
      const thigh = this.join(this.hips, parts.thigh, [sign * costume.belly * 0.52, -0.08, 0]);
      return { name, sign, arm, forearm, fist, thigh, shin: this.join(thigh, parts.shin, [0, -costume.leg, 0]) };
    });
    this.contacts = [
      [this.hips, 0, costume.belly],
      [this.head, 0, 0.22],
    ];
    for (const { shin } of this.sides) this.contacts.push([shin, costume.leg, SOLE], [shin, 0, 0.08]);
  }

  /** `glance` turns the pupils, from -1 to 1. */
  pose({ stance, mood }: Acting, glance = 0): void {
    this.body.rotation.z = -stance.tumble;
    this.hips.rotation.y = THREE_QUARTERS + stance.spin;
    this.torso.rotation.set(stance.lean, stance.twist, 0);
    this.head.rotation.set(stance.nod, stance.turn, 0);
    for (const { name, sign, arm, forearm, fist, thigh, shin } of this.sides) {
      arm.rotation.set(-stance[`${name}Arm`], 0, sign * stance[`${name}Out`]);
      forearm.rotation.x = -stance[`${name}Elbow`];
      arm.scale.setScalar(1 + (stance[`${name}Fist`] - 1) * 0.3);
      fist.scale.setScalar(1 + (stance[`${name}Fist`] - 1) * 0.7);
      thigh.rotation.set(-stance[`${name}Leg`], 0, sign * stance.spread);
      shin.rotation.x = stance[`${name}Knee`];
      shin.scale.setScalar(name === "rear" ? stance.rearFoot : 1);
    }
    this.face.geometry = FACES[mood];
    this.pupils.visible = mood !== "hurt" && mood !== "weeping";
    this.pupils.position.x = glance * 0.028;
    this.standOnTheFloor(stance.shift, stance.hop);
  }

  private standOnTheFloor(shift: number, hop: number): void {
    this.body.position.set(shift, 0, 0);
    this.root.updateMatrixWorld(true);
    const point = new Vector3();
    const heights = this.contacts.map(
      ([part, down, radius]) => point.set(0, -down, 0).applyMatrix4(part.matrixWorld).y - radius * this.body.scale.y,
    );
    this.body.position.y = this.root.position.y - Math.min(...heights) + hop;
  }

  private join(parent: Object3D, geometry: BufferGeometry, at: Triple): Mesh {
    const part = new Mesh(geometry, this.material);
    part.position.set(...at);
    parent.add(part);
    return part;
  }
}
