// The scenario of bindings/shared/README.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Handle, Runtime, Term, Vocabulary } from "cunning";
import { readFolder } from "cunning/node";

const path = (name) => fileURLToPath(new URL(`../../shared/scenario/${name}`, import.meta.url));
const saved = (name) => new Uint8Array(readFileSync(path(name)));
const [LOG, BRAINS] = [readFileSync(path("log.txt"), "utf8").trimEnd().split("\n"), readFolder(path("brains"))];
const [CAPTAIN, COOK, YARD, FOE] = [3, 4, 5, 10];

function scenario() {
  let tick = 0;
  const lines = [];
  const log = (line) => lines.push(`${tick} ${line}`);
  const mood = () => (tick % 10 > 4 ? "wary" : "blasé");
  const words = new Vocabulary()
    .fact("health: number", "", (me) => 100 - ((tick * 3 + me) % 100))
    .fact("foe: handle", "", () => FOE)
    .fact("home: vector", "", (me) => ({ x: me, y: 2, z: 0.5 }))
    .fact("mood: string", "", mood)
    .feature("hunger", [0, 10, 1], "", () => tick % 10)
    .function("distanceTo(who: handle): number", "", (_, who) => who + (tick % 3))
    .query("near(Radius: number, out Who)", "", function* (_, radius) {
      for (let index = 0; index < radius; index++) yield [new Handle(FOE + index)];
    })
    .percept("sees(Who, Mood)", "", () => (mood() === "wary" ? [[new Handle(FOE), mood()]] : []))
    .action("say(what: string, amount: number)", "", (me, what, amount) =>
      log(`${me} say ${what} ${Math.trunc(amount)}`),
    )
    .runningAction("walkTo(place: vector, steps: number)", "", ({ agent, phase }, place, steps) => {
      if (phase === "start") log(`${agent} walk ${place.x}`);
      if (phase === "cancel") log(`${agent} stop`);
      return phase === "continue" && tick % steps === 0 ? "succeeded" : "running";
    })
    .leaf("Spot(within: number = 2, out who: handle)", "", ({ ports, outputs }) => {
      outputs.who = new Handle(FOE + ports.within);
      return "succeeded";
    })
    .control("Cycle()", "", ({ child, children, memory }) => {
      if (!child) return { tick: memory[0] % children };
      if (child.answer !== "running") memory[0]++;
      return child.answer;
    })
    .event("noise(who: handle, loudness: number)")
    .goal("guard(Who)")
    .tuple("job(Who)")
    .tuple("claimed(Who, Luck)")
    .choice("tactic: 'charge' | 'snipe' | 'hide'")
    .choice("meal")
    .termAction("note(Anything)", "", (me, term) => log(`${me} note ${term.name} ${term.arguments[1].at(-1)}`));
  const runtime = new Runtime(words, 7);
  runtime.loadAll(BRAINS);

  function play(first, last) {
    for (tick = first; tick <= last; tick++) {
      if (tick % 7 === 0)
        for (const agent of [1, 2, 3]) runtime.tell(agent, "noise", { who: new Handle(FOE), loudness: tick });
      if (tick % 20 === 1) runtime.adopt(CAPTAIN, new Term("guard", new Handle(FOE)));
      if (tick % 5 === 0) {
        for (const choice of ["tactic", "meal"]) log(`${choice} ${runtime.choose(COOK, choice)}`);
        runtime.reward(COOK, (tick % 3) - 1);
      }
      if (tick % 12 === 0) {
        const { progress, call } = runtime.request(YARD, "porter", "in(claimed(Who, Luck))");
        log(progress === "running" ? "waiting" : call);
      }
      if (tick === 45) log(runtime.reload("guard.scxml", BRAINS["guard.scxml"].replace("'calm'", "'idle'")));
      for (const { text } of runtime.step(0.1)) log(text);
    }
    return runtime.save();
  }
  return { runtime, play, lines };
}

test("every engine decides and saves as it does in Rust", () => {
  const { runtime, play, lines } = scenario();
  runtime.spawn(1, "guard", "guard.scxml", { parameters: { nerve: 0.9 } });
  runtime.spawn(2, "scout", "scout.xml");
  runtime.spawn(CAPTAIN, "captain", "captain.asl");
  runtime.spawn(COOK, "cook", ["moods.toml", "meal.csv"], { parameters: { level: 1 } });
  runtime.spawn(YARD, "yard", "yard.rsp");
  const saves = [play(1, 30), play(31, 60)];
  assert.deepEqual(lines, LOG);
  assert.deepEqual(saves, [saved("halfway.saved"), saved("final.saved")]);
});

test("agents that Rust saved go on here", () => {
  const { runtime, play, lines } = scenario();
  runtime.restore(saved("halfway.saved"));
  assert.deepEqual(play(31, 60), saved("final.saved"));
  assert.deepEqual(
    lines,
    LOG.filter((line) => Number.parseInt(line, 10) > 30),
  );
});
