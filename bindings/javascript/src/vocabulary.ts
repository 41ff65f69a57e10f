/** The words that a game gives to its brains, and how each one's function is called. */

import * as layouts from "./layouts.js";
import type { Callbacks, Native } from "./native.js";
import type { ArgumentsOf, ResultOf } from "./signatures.js";
import { lendValues, PHASES, PROGRESS, readValue, type Value } from "./values.js";

export type Progress = "succeeded" | "failed" | "running";
/** Its parent passes over a node that is skipped. */
export type NodeStatus = Progress | "skipped";

/** One call of an action that runs: at its start, at each later step, and once if it is cancelled. */
export interface ActionCall {
  agent: number;
  /** The same from its start to its end. `Runtime.finish` takes it. */
  id: bigint;
  phase: (typeof PHASES)[number];
}

/** One call of a tree's node of your own. */
export interface NodeCall extends ActionCall {
  /** Its `name` in the tree, or else its kind. */
  label: string;
  /** The seconds of game time since the tree started. */
  now: number;
  /** Those that the tree gives. */
  ports: Record<string, Value | undefined>;
  /** Set these to write the entries of the blackboard that its outputs name. */
  outputs: Record<string, Value>;
  /** How many it has. */
  children: number;
  /** The one that it has just ticked or halted, and what that gave. It is `null` at the start of a tick. */
  child: { index: number; answer: NodeStatus | "idle" } | null;
  /** Four numbers of its own, which it may change. They are 0 at first, and are saved with the agent. */
  memory: [number, number, number, number];
}

/** A decorator or a control is called again after each child that it ticks or halts. */
export type NodeOrder = NodeStatus | { tick: number } | { halt: number };

const STRICTNESS = ["misspellings", "lenient", "closed"] as const;
const ROLES = [
  "fact",
  "calculation",
  "query",
  "percept",
  "instantAction",
  "runningAction",
  "termAction",
  "leaf",
  "decorator",
  "control",
  "event",
  "goal",
  "tuple",
  "choice",
  "naming",
] as const;

type Loose = (...given: never) => unknown;
type Binding = (native: Native) => (call: number) => void;
type Rows = Iterable<Value[]>;

interface Word {
  role: (typeof ROLES)[number];
  signature: string;
  about: string;
  binding?: Binding;
  scale?: [least: number, most: number, weight: number];
}

const { at } = layouts.Call;

/** Calls a word's function with its first parameter, and then the call's arguments. */
function apply(
  native: Native,
  call: number,
  word: Loose,
  first: unknown,
  isDeclared: (index: number) => boolean = () => true,
): unknown {
  const [count, run] = [native.u32(call + at.count), word as (...given: unknown[]) => unknown];
  if (count === 0) return run(first);
  const address = native.u32(call + at.arguments);
  const read = (item: number): unknown => readValue(native, item, isDeclared((item - address) / layouts.Value.size));
  return run(first, ...native.readAll(layouts.Value, address, count, read));
}

function answer(native: Native, row: unknown): void {
  if (!Array.isArray(row)) throw new TypeError(`an answer is an array of values, not ${String(row)}`);
  native.during(() => native.call("cunning_answer", lendValues(native, row), row.length));
}

function reading(read: Loose): Binding {
  const [type, number] = [at.result + layouts.Value.at.type, at.result + layouts.Value.at.number];
  return (native) => (call) => {
    const result = apply(native, call, read, native.handle(call));
    // Most facts are numbers, which are written in place.
    if (typeof result === "number" && native.u32(call + type) === 1)
      native.data.setFloat64(call + number, result, true);
    else answer(native, [result]);
  };
}

/** Which of a signature's inputs have a type. */
function declaredIn(signature: string): (index: number) => boolean {
  const parameters = signature.replace(/'[^']*'/g, "").split(",");
  return (index) => parameters[index]?.includes(":") ?? false;
}

function asking(signature: string, rows: Loose): Binding {
  const isDeclared = declaredIn(signature);
  return (native) => (call) => {
    for (const row of apply(native, call, rows, native.handle(call), isDeclared) as Rows) answer(native, row);
  };
}

function actionCall(native: Native, call: number): ActionCall {
  return {
    agent: native.handle(call) as number,
    id: native.data.getBigUint64(call + at.action, true),
    phase: PHASES[native.u32(call + at.phase)] as ActionCall["phase"],
  };
}

function giveProgress(native: Native, call: number, given: unknown): void {
  const progress = PROGRESS.indexOf(given as Progress);
  if (progress >= 0) native.data.setUint32(call + at.progress, progress, true);
  else if (PHASES[native.u32(call + at.phase)] !== "cancel")
    throw new TypeError(`it must return "running", "succeeded" or "failed", not ${String(given)}`);
}

function ticking(tick: (call: NodeCall) => NodeOrder): Binding {
  return (native) => (call) => {
    const address = native.u32(call + at.node);
    const node = native.read(layouts.Node, address);
    const port = (field: number): [string, Value | undefined] => [
      native.lastingText(native.u32(field)),
      readValue(native, field + layouts.Field.at.value, true),
    ];
    const lent: NodeCall = {
      ...actionCall(native, call),
      label: native.lastingText(node.label),
      now: node.now,
      ports: Object.fromEntries(native.readAll(layouts.Field, node.ports, node.count, port)),
      outputs: {},
      children: node.children,
      child: node.child < 0 ? null : { index: node.child, answer: PROGRESS[node.answer] as NodeStatus },
      memory: native.readAll({ size: 8 }, node.memory, 4, (item) =>
        native.data.getFloat64(item, true),
      ) as NodeCall["memory"],
    };
    const order = tick(lent);
    for (const [name, value] of Object.entries(lent.outputs))
      native.during(() => native.call("cunning_set_port", native.lendText(name), lendValues(native, [value])));
    for (const [index, number] of lent.memory.slice(0, 4).entries())
      native.data.setFloat64(node.memory + 8 * index, number, true);
    if (typeof order === "object" && "tick" in order)
      native.write(layouts.Node, address, { order: 1, child: order.tick });
    else if (typeof order === "object" && "halt" in order)
      native.write(layouts.Node, address, { order: 2, child: order.halt });
    else giveProgress(native, call, order);
  };
}

/**
 * What brain files may use of a game. A word has a signature, a sentence `about` it for a designer, and usually a function,
 * whose first parameter is the agent's handle. A type is `number`, `boolean`, `string`, `vector`, `handle`, or a choice
 * of strings such as `'walk' | 'run'`. A runtime copies the words when it is made, and a wrong signature is thrown then.
 */
export class Vocabulary {
  private readonly words: Word[] = [];

  /** `strictness` says what becomes of a belief, a lottery or a tuple that nothing declares. */
  constructor(readonly strictness: (typeof STRICTNESS)[number] = "misspellings") {}

  /** A value that is read by name, such as `health: number`. With no function it is a column of `stepCrowd`. */
  fact<S extends string>(signature: S, about: string, read?: (me: number) => ResultOf<S>): this {
    return this.add("fact", signature, about, read && reading(read));
  }

  /** A number fact with its usual range, and the weight that a difference of 1 has between two cases. */
  feature(
    name: string,
    scale: [least: number, most: number, weight: number],
    about: string,
    read?: (me: number) => number,
  ): this {
    this.words.push({ role: "fact", signature: name, about, scale, ...(read && { binding: reading(read) }) });
    return this;
  }

  /** Such as `distanceTo(who: handle): number`. It must have no effect, since explaining calls it again. */
  function<S extends string>(
    signature: S,
    about: string,
    call: (me: number, ...given: ArgumentsOf<S>) => ResultOf<S>,
  ): this {
    return this.add("calculation", signature, about, reading(call));
  }

  /** Such as `near(Radius: number, out Who)`. It returns or yields an array of the outputs for each answer. */
  query<S extends string>(signature: S, about: string, answers: (me: number, ...given: ArgumentsOf<S>) => Rows): this {
    return this.add("query", signature, about, asking(signature, answers));
  }

  /** Such as `sees(Who, Distance)`, which plans read at each step. With no function, `perceive` or another agent gives it. */
  percept(signature: string, about: string, instances?: (me: number) => Rows): this {
    return this.add("percept", signature, about, instances && asking(signature, instances));
  }

  /** Something that is over at once, such as `shout(what: string)`. With no function, `stepCrowd` lists it. */
  action<S extends string>(signature: S, about: string, act?: (me: number, ...given: ArgumentsOf<S>) => void): this {
    return this.add(
      "instantAction",
      signature,
      about,
      act && ((native) => (call) => void apply(native, call, act, native.handle(call))),
    );
  }

  /** Something that takes time or can fail, such as `walkTo(place: vector)`. With no function, `stepCrowd` lists it. */
  runningAction<S extends string>(
    signature: S,
    about: string,
    run?: (call: ActionCall, ...given: ArgumentsOf<S>) => Progress,
  ): this {
    return this.add(
      "runningAction",
      signature,
      about,
      run && ((native) => (call) => giveProgress(native, call, apply(native, call, run, actionCall(native, call)))),
    );
  }

  /** An action of plans that takes any terms, such as `note(Anything)`. It fails if it returns `false`. */
  termAction<S extends string>(
    signature: S,
    about: string,
    act: (me: number, ...given: ArgumentsOf<S>) => unknown,
  ): this {
    const isDeclared = declaredIn(signature);
    return this.add("termAction", signature, about, (native) => (call) => {
      if (apply(native, call, act, native.handle(call), isDeclared) === false) giveProgress(native, call, "failed");
    });
  }

  /** A tree's leaf, such as `FindCover(within: number = 10, out place: vector)`. */
  leaf(signature: string, about: string, tick: (call: NodeCall) => NodeStatus): this {
    return this.add("leaf", signature, about, ticking(tick));
  }

  /** A tree's node with one child. */
  decorator(signature: string, about: string, tick: (call: NodeCall) => NodeOrder): this {
    return this.add("decorator", signature, about, ticking(tick));
  }

  /** A tree's node with any number of children. */
  control(signature: string, about: string, tick: (call: NodeCall) => NodeOrder): this {
    return this.add("control", signature, about, ticking(tick));
  }

  /** What the game or another agent sends, such as `hit(damage: number)`. */
  event(signature: string, about = ""): this {
    return this.add("event", signature, about);
  }

  /** What the game or another agent gives to plans, such as `guard(Place)`. */
  goal(signature: string, about = ""): this {
    return this.add("goal", signature, about);
  }

  /** What is written to a tuple centre or read from one, such as `job(Who)`. */
  tuple(signature: string, about = ""): this {
    return this.add("tuple", signature, about);
  }

  /** A lottery or a base of cases that the game asks, such as `tactic: 'charge' | 'hide'`. With a name alone, any option will do. */
  choice(signature: string, about = ""): this {
    return this.add("choice", signature, about);
  }

  /** Says how explanations name a handle. */
  naming(name: (me: number, handle: number) => string): this {
    return this.add("naming", "", "", reading(name));
  }

  /** @internal Makes it in the library for as long as `use` runs. */
  lend(native: Native, callbacks: Callbacks, use: (handle: number) => void): void {
    const result = native.allocate(4);
    native.call("cunning_vocabulary_new", STRICTNESS.indexOf(this.strictness), result);
    const handle = native.u32(result);
    try {
      for (const { role, signature, about, binding, scale } of this.words) {
        const [name, text] = [native.lendText(signature), native.lendText(about)];
        const bound = binding ? [native.get("web_function"), callbacks.words.push(binding(native)) - 1] : [0, 0];
        if (scale) native.call("cunning_declare_feature", handle, name, ...scale, text, ...bound);
        else native.call("cunning_declare", handle, ROLES.indexOf(role), name, text, ...bound);
      }
      use(handle);
    } finally {
      native.call("cunning_vocabulary_free", handle);
    }
  }

  private add(role: Word["role"], signature: string, about: string, binding?: Binding): this {
    if (typeof about !== "string")
      throw new TypeError(`a sentence about \`${signature}\` must come before its function`);
    this.words.push({ role, signature, about, ...(binding && { binding }) });
    return this;
  }
}
