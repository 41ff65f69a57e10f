import type { JSX } from "preact";
import { Vector2 } from "three";
import type { Cell, Event, Figures, Scene, Standing, Structure } from "../../generated/rts";
import { Photograph } from "../../shell/Photograph";
import { photograph } from "../../shell/viewport";
import { World } from "./art/world";
import { distance, givesPower, KINDS } from "./board";

const [WIDTH, HEIGHT] = [960, 540];
const DRAWING = [
  "..C....##..",
  ".B..C......",
  "......A.a..",
  "..C.CD.a.c.",
  ".....A.....",
  ".C..A..ad..",
  "...A.a...c.",
  "#.......c..",
  "##..a.c....",
  ".........b.",
  "......c....",
];

function skirmish(): Scene {
  const [structures, rocks]: [Structure[], Cell[]] = [[], []];
  DRAWING.forEach((row, y) => {
    [...row].forEach((letter, x) => {
      const [kind, side] = [KINDS["BCAD".indexOf(letter.toUpperCase())], Number(letter >= "a")];
      if (letter === "#") rocks.push({ x, y });
      if (kind)
        structures.push({
          id: structures.length + 1,
          side,
          kind,
          cell: { x, y },
          health: 1,
          charge: 0,
          feeder: null,
          target: null,
        });
    });
  });
  const lit = structures.filter(({ kind }) => kind === "base");
  for (const feeder of lit) {
    feeder.feeder ??= feeder.cell;
    const fed = structures.filter(
      (near) => !near.feeder && near.side === feeder.side && distance(near.cell, feeder.cell) <= 2,
    );
    for (const near of givesPower(feeder) ? fed : []) lit.push(Object.assign(near, { feeder: feeder.cell }));
  }
  const events: Event[] = [{ tick: -1, side: 1, cell: { x: 6, y: 4 }, what: { destroyed: "attack" } }];
  for (const gun of structures.filter(({ kind }) => kind === "attack")) {
    const target = structures.find((near) => near.side !== gun.side && distance(near.cell, gun.cell) <= 2);
    gun.target = target?.id ?? null;
    if (target)
      events.push({ tick: 0, side: gun.side, cell: gun.cell, what: { fired: { at: target.cell, shield: null } } });
  }
  const reach = (radius: number): Figures => ({ cost: 0, health: 1, radius, amount: 0, interval: 1 });
  const standing: Standing = {
    resources: 0,
    recharge: 0,
    readyAt: 0,
    income: 0,
    powered: 0,
    tally: { built: 0, lost: 0, earned: 0 },
  };
  const figures: Scene["figures"] = [reach(2), reach(2), reach(2), reach(1)];
  return {
    width: 11,
    height: 11,
    rocks,
    structures,
    sides: [standing, standing],
    events,
    figures,
    perCell: 0,
    recharge: 1,
    refund: 0,
    late: 9,
    limit: 9,
  };
}

function takeView(): string | undefined {
  const scene = skirmish();
  const world = new World(scene);
  world.lens.aim(WIDTH / HEIGHT);
  world.lens.zoomAt(new Vector2(0.5, 0.4), 1.2);
  return photograph(
    [world.show(scene, 0.7, WIDTH / HEIGHT, { ghosts: [], selected: undefined, hasSectors: false })],
    WIDTH,
    HEIGHT,
  )[0];
}

export function Cover(): JSX.Element {
  return <Photograph take={takeView} label="Two networks trade fire among the stars" />;
}
