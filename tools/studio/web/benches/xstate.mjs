// The statechart benchmark's enemy in XState. Prints the seconds that one event takes.
import assert from "node:assert/strict";
import { assign, createActor, createMachine } from "xstate";

const EVENTS = 100_000;

const when = (test, target) => ({ guard: ({ context }) => test(context), target });
const state = (change, on) => ({ entry: assign(({ context }) => change(context)), on });
const further =
  (by) =>
  ({ dist }) => ({ dist: dist + by });
const again = (target) => ({ target, reenter: true });

const machine = createMachine({
  id: "enemy",
  context: { hp: 100, ammo: 4, dist: 40 },
  initial: "idle",
  states: {
    idle: state(() => ({ dist: 40 }), { tick: "patrol", see: "combat" }),
    patrol: state(further(-5), { tick: [when(({ dist }) => dist <= 25, "combat"), again("patrol")], see: "combat" }),
    combat: {
      ...state(further(2), {
        hit: [
          when(({ hp }) => hp <= 20, "dead"),
          when(({ hp, ammo }) => hp < 60 && ammo <= 1, "flee"),
          { target: ".stunned" },
        ],
        lost: when(({ dist }) => dist > 10, "patrol"),
      }),
      initial: "approach",
      states: {
        approach: state(further(-6), {
          tick: [
            when(({ dist }) => dist <= 5, "melee"),
            when(({ dist, ammo }) => dist < 20 && ammo > 0, "aim"),
            when(({ ammo }) => ammo <= 0, "reload"),
            again("approach"),
          ],
        }),
        aim: state(further(-1), { tick: "fire" }),
        fire: state(({ ammo }) => ({ ammo: ammo - 1 }), {
          tick: [
            when(({ ammo }) => ammo <= 0, "cover"),
            when(({ hp, dist, ammo }) => hp > 50 && dist < 15 && ammo > 1, "aim"),
            { target: "strafe" },
          ],
        }),
        reload: state(() => ({ ammo: 4 }), { tick: "approach" }),
        strafe: state(further(4), {
          tick: [when(({ dist, ammo }) => dist < 18 && ammo > 0, "aim"), { target: "approach" }],
        }),
        cover: state(({ hp }) => ({ hp: hp + 5 }), { tick: "reload" }),
        melee: state(() => ({ dist: 12 }), { tick: "strafe" }),
        stunned: state(({ hp }) => ({ hp: hp - 20 }), {
          tick: [when(({ ammo }) => ammo <= 0, "cover"), { target: "approach" }],
        }),
      },
    },
    flee: state(({ dist, hp }) => ({ dist: dist + 15, hp: hp + 10 }), {
      tick: [when(({ dist }) => dist >= 30, "idle"), again("flee")],
    }),
    dead: state(() => ({ hp: 100, ammo: 4 }), { tick: "idle" }),
  },
});

let draw = 1;
const script = Array.from({ length: EVENTS }, () => {
  draw = (Math.imul(draw, 1664525) + 1013904223) >>> 0;
  return { type: ["hit", "hit", "see", "lost"][(draw >>> 28) - 12] ?? "tick" };
});

const rounds = [1, 2, 3].map(() => {
  const [actor, start] = [createActor(machine).start(), performance.now()];
  for (const event of script) actor.send(event);
  const seconds = (performance.now() - start) / 1000;
  assert.deepEqual(actor.getSnapshot().context, { hp: 100, ammo: 4, dist: 25 });
  return seconds / EVENTS;
});
console.log(rounds.toSorted((a, b) => a - b)[1]);
