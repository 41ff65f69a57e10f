// The crowd of bindings/shared/README.md, in Cunning and in XState.
import { fileURLToPath } from "node:url";
import { Runtime, Vocabulary } from "cunning";
import { readFolder } from "cunning/node";
import { createActor, createMachine } from "xstate";

const [GUARDS, FRAMES, FRAME] = [10_000, 200, 1 / 60];
let [frame, count] = [0, 0];
const distance = (guard) => (frame + 7 * guard) % 40;
const act = () => count++;

function crowd(fact, action) {
  const runtime = new Runtime(
    new Vocabulary().fact("distance: number", "", fact).action("patrol()", "", action).action("chase()", "", action),
  );
  runtime.loadAll(readFolder(fileURLToPath(new URL("../../shared/crowd", import.meta.url))));
  for (let guard = 0; guard < GUARDS; guard++) runtime.spawn(guard, `guard${guard}`, "guard.scxml");
  return runtime;
}

const ways = {
  "JavaScript, callbacks"() {
    const runtime = crowd(distance, act);
    return () => runtime.step(FRAME);
  },
  "JavaScript, arrays"() {
    const [runtime, agents, facts] = [crowd(), new Uint32Array(GUARDS), new Float64Array(GUARDS)];
    return () => {
      for (let guard = 0; guard < GUARDS; guard++) {
        agents[guard] = guard;
        facts[guard] = distance(guard);
      }
      count += runtime.stepCrowd(FRAME, agents, facts).actions.length;
    };
  },
  XState() {
    const state = (guard, target) => ({ entry: act, on: { tick: { guard, target } } });
    const machine = createMachine({
      initial: "Patrol",
      states: {
        Patrol: state(({ event }) => event.distance < 8, "Chase"),
        Chase: state(({ event }) => event.distance > 30, "Patrol"),
      },
    });
    const actors = Array.from({ length: GUARDS }, () => createActor(machine).start());
    return () => {
      for (let guard = 0; guard < GUARDS; guard++) actors[guard].send({ type: "tick", distance: distance(guard) });
    };
  },
};

// They take turns, so that a change in the machine's speed meets them all.
const rounds = Object.entries(ways).map(([name, start]) => ({ name, start, times: [], count: 0 }));
for (let round = 0; round < 5; round++)
  for (const way of rounds) {
    [frame, count] = [0, 0];
    const step = way.start();
    step();
    const began = performance.now();
    for (frame = 1; frame <= FRAMES; frame++) step();
    way.times.push(((performance.now() - began) * 1e6) / (GUARDS * FRAMES));
    way.count = count;
  }
for (const { name, times, count } of rounds)
  console.log([name, times.toSorted((a, b) => a - b)[2].toFixed(1), count].join("\t"));
