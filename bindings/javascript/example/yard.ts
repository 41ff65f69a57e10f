/** The game's world and its rules. It is plain data, so that JSON can save it. */

import type { Vector } from "cunning/charts-and-trees";

export const [WIDTH, HEIGHT, FRAME] = [20, 12, 1 / 60];
export const [SIGHT, BEAM, SMELL] = [4.5, 1.1, 2];

export interface Watcher {
  name: string;
  isDog: boolean;
  at: Vector;
  facing: number;
  posts: Vector[];
  /** Where it last saw or heard of the thief. */
  lastKnown: Vector;
}

export interface Yard {
  thief: Vector;
  heading: Vector;
  coins: Vector[];
  caught: number;
  watchers: Watcher[];
}

export const place = (x: number, y: number): Vector => ({ x, y, z: 0 });
export const distance = (a: Vector, b: Vector): number => Math.hypot(b.x - a.x, b.y - a.y);
export const bearing = (a: Vector, b: Vector): number => Math.atan2(b.y - a.y, b.x - a.x);

function watcher(name: string, start: Vector, ...posts: Vector[]): Watcher {
  return { name, isDog: name === "dog", at: start, facing: 0, posts: [...posts, start], lastKnown: start };
}

export function newYard(): Yard {
  return {
    thief: place(1, 11),
    heading: place(1, 11),
    coins: [place(3, 2), place(10, 6), place(18, 1.5), place(17.5, 10), place(10, 1)],
    caught: 0,
    watchers: [
      watcher("ann", place(2, 3), place(11, 3)),
      watcher("bob", place(17, 9), place(17, 2), place(13, 2), place(13, 9)),
      watcher("dog", place(7, 9), place(11, 8), place(8, 5)),
    ],
  };
}

/** One frame's walk. */
export function towards(from: Vector, to: Vector, pace: number): Vector {
  const share = Math.min(1, (pace * FRAME) / distance(from, to)) || 0;
  return place(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share);
}

export function sees({ at, facing }: Watcher, thief: Vector): boolean {
  return distance(at, thief) < SIGHT && Math.cos(bearing(at, thief) - facing) > Math.cos(BEAM / 2);
}

export function advance(yard: Yard): void {
  yard.thief = towards(yard.thief, yard.heading, 4.5);
  yard.coins = yard.coins.filter((coin) => distance(coin, yard.thief) > 0.5);
  for (const guard of yard.watchers.filter(({ isDog }) => !isDog)) {
    if (sees(guard, yard.thief)) guard.lastKnown = yard.thief;
    if (distance(guard.at, yard.thief) < 0.6)
      Object.assign(yard, { ...newYard(), watchers: yard.watchers, caught: yard.caught + 1 });
  }
}
