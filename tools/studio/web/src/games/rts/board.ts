import type { Action, Cell, Figures, Kind, Scene, Structure } from "../../generated/rts";

export const TICKS_PER_SECOND = 10;
export const KINDS: Kind[] = ["base", "collector", "attack", "defence"];
export const SIDES = ["Cyan", "Ember"];

export function figuresOf(scene: Scene, kind: Kind): Figures {
  return scene.figures[KINDS.indexOf(kind)] ?? scene.figures[0];
}

export function distance(a: Cell, b: Cell): number {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
}

export function structureAt(scene: Scene, cell: Cell): Structure | undefined {
  return scene.structures.find((structure) => distance(structure.cell, cell) === 0);
}

export function isOnMap(scene: Scene, { x, y }: Cell): boolean {
  return x >= 0 && y >= 0 && x < scene.width && y < scene.height;
}

function isGround(scene: Scene, cell: Cell): boolean {
  return isOnMap(scene, cell) && !scene.rocks.some((rock) => distance(rock, cell) === 0);
}

export function givesPower({ kind, feeder }: Structure): boolean {
  return feeder !== null && (kind === "base" || kind === "collector");
}

export function feederOf(scene: Scene, side: number, cell: Cell): Structure | undefined {
  const reaches = (near: Structure): boolean => distance(near.cell, cell) <= figuresOf(scene, near.kind).radius;
  return scene.structures.find((near) => near.side === side && givesPower(near) && reaches(near));
}

/** Resources a second from a powered collector: the one with this id, or a new one. */
export function earnings(scene: Scene, side: number, cell: Cell, id = Number.POSITIVE_INFINITY): number {
  const { radius, amount, interval } = figuresOf(scene, "collector");
  const isElder = (near: Structure): boolean => near.side === side && (near.kind === "base" || near.id < id);
  const elders = { ...scene, structures: scene.structures.filter(isElder) };
  let cells = 0;
  for (let y = cell.y - radius; y <= cell.y + radius; y++) {
    for (let x = cell.x - radius; x <= cell.x + radius; x++) {
      if (isGround(scene, { x, y }) && !feederOf(elders, side, { x, y })) cells++;
    }
  }
  return ((amount + scene.perCell * cells) * TICKS_PER_SECOND) / interval;
}

/** Why the game would refuse an action, so that the page can say so beforehand. The server has the last word. */
export function objection(scene: Scene, side: number, action: Action): string | null {
  if (action === "wait") return null;
  if ("scrap" in action) return structureAt(scene, action.scrap)?.side === side ? null : "It is already gone";
  const [kind, cell] = action.build;
  if (!isGround(scene, cell)) return "No ground there";
  if (structureAt(scene, cell)) return "That cell is taken";
  if (!feederOf(scene, side, cell)) return "Your power does not reach there";
  return shortfall(scene, side, kind);
}

export function shortfall(scene: Scene, side: number, kind: Kind): string | null {
  const missing = figuresOf(scene, kind).cost - (scene.sides[side]?.resources ?? 0);
  return missing > 0 ? `Needs ${missing} more` : null;
}
