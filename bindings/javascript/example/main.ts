/** Night watch: two guards on a chart and a dog on a tree. */

import { type ActionCall, type Progress, Runtime, type Vector, Vocabulary } from "cunning/charts-and-trees";
import { paint, shapesOf } from "./paint.js";
import {
  advance,
  bearing,
  distance,
  FRAME,
  HEIGHT,
  newYard,
  place,
  SMELL,
  sees,
  towards,
  type Watcher,
  WIDTH,
} from "./yard.js";

let yard = newYard();
let hasBarked = false;
const body = (agent: number): Watcher => yard.watchers[agent] as Watcher;

function walk({ agent, phase }: ActionCall, to: Vector, pace: number): Progress {
  const me = body(agent);
  if (distance(me.at, to) < 0.01) return "succeeded";
  if (phase === "continue") [me.facing, me.at] = [bearing(me.at, to), towards(me.at, to, pace)];
  return "running";
}

const words = new Vocabulary()
  .fact("seesThief: boolean", "The thief is in its lamplight.", (me) => sees(body(me), yard.thief))
  .fact("smellsThief: boolean", "The thief is close.", (me) => distance(body(me).at, yard.thief) < SMELL)
  .fact("nextPost: vector", "The next place on its round.", (me) => body(me).posts[0])
  .fact("lastKnown: vector", "Where it last saw or heard of the thief.", (me) => body(me).lastKnown)
  .runningAction("walkTo(place: vector, pace: number)", "Walks there, in metres a second.", walk)
  .runningAction("chase(pace: number)", "Follows the thief.", (call, pace) =>
    walk(call, body(call.agent).lastKnown, pace),
  )
  .action("passPost()", "Turns to the post after this one.", (me) =>
    body(me).posts.push(...body(me).posts.splice(0, 1)),
  )
  .action("bark()", "Calls the guards to the thief.", () => {
    hasBarked = true;
  })
  .event("bark", "The dog has found the thief.");

const runtime = new Runtime(words);
for (const name of ["guard.scxml", "dog.xml"]) runtime.load(name, await (await fetch(`brains/${name}`)).text());
for (const [agent, { name, isDog }] of yard.watchers.entries())
  runtime.spawn(agent, name, isDog ? "dog.xml" : "guard.scxml");

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const address = document.querySelector("input") as HTMLInputElement;
const show = (selector: string, textContent: string): void =>
  void Object.assign(document.querySelector(selector) as Element, { textContent });

canvas.onpointerdown = ({ offsetX, offsetY }) => {
  yard.heading = place((offsetX / canvas.clientWidth) * WIDTH, (1 - offsetY / canvas.clientHeight) * HEIGHT);
};
address.oninput = () => {
  try {
    runtime.attachStudio("Night watch", address.value);
    runtime.offerSaves(
      () => JSON.stringify(yard),
      (saved) => {
        yard = JSON.parse(saved);
      },
    );
    show("output", "");
  } catch (error) {
    show("output", (error as Error).message);
  }
};

// A timer, since a browser stops animation frames while the studio's tab is in front.
setInterval(() => {
  if (runtime.isPaused()) return;
  advance(yard);
  const shapes = shapesOf(yard, (agent) => runtime.doing(agent));
  runtime.draw("yard", shapes);
  for (const { text } of runtime.step(FRAME)) show("output", text);
  for (const [agent, guard] of yard.watchers.entries()) {
    if (!hasBarked || guard.isDog) continue;
    guard.lastKnown = yard.thief;
    runtime.tell(agent, "bark");
  }
  hasBarked = false;
  paint(canvas.getContext("2d") as CanvasRenderingContext2D, shapes);
  show(
    "[role=status]",
    `${yard.coins.length ? `Coins left: ${yard.coins.length}` : "You have them all!"} · Times caught: ${yard.caught}`,
  );
}, 1000 * FRAME);
