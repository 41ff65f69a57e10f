/** Hosts the brains of a game. */

import * as layouts from "./layouts.js";
import { Link } from "./link.js";
import type { Callbacks, Native } from "./native.js";
import { type CrowdAction, type Reply, type Report, readActions, readReply, readReports } from "./reports.js";
import { lendShapes, type Shape } from "./shapes.js";
import { type Fields, lendFields, lendValues, readValue, type Term, type Value, wide } from "./values.js";
import type { Vocabulary } from "./vocabulary.js";

/** The text of each file, by its name. The ending of a name says which engine runs it. */
export type Files = Record<string, string>;

export interface SpawnOptions {
  /** Its own values for a chart's variables, a fact that plans state, a lottery's `level`, and the like. */
  parameters?: Fields;
  /** The reasoning of one step, the work after which an event counts as endless, and the bytes of beliefs or tuples. */
  limits?: { stepsATurn?: number; endless?: number; memory?: number };
}

/** One entry in a draw: the file's option that weighs it, what is given if it wins, and facts of its own. */
export interface Ticket {
  option: string;
  name: string;
  facts?: Fields;
}

export interface RecordOptions {
  /** The bytes to keep, from 64 KiB to 256 MiB. It is usually 64 MiB. */
  memory?: number;
  /** How many brains are recorded at once. It is usually 10,000. */
  mostBrains?: number;
  /** Facts to record at every step, so that an edit which reads them can be tried on the past. */
  always?: string[];
}

type Lend = (native: Native) => (number | bigint | boolean)[];

const forgotten = new FinalizationRegistry(([native, handle]: [Native, number]) =>
  native.get("cunning_runtime_free", handle),
);

/** The same seed, files and calls give the same run. An agent is known by your game's own whole number for it. */
export class BaseRuntime {
  private readonly callbacks: Callbacks = { words: [] };
  private handle = 0;
  private link: Link | undefined;

  protected constructor(
    private readonly native: Native,
    words: Vocabulary,
    seed: number | bigint,
  ) {
    native.during(() =>
      words.lend(native, this.callbacks, (vocabulary) => {
        const result = native.allocate(4);
        native.call("cunning_runtime_new", vocabulary, typeof seed === "bigint" ? seed : wide(seed), result);
        this.handle = native.u32(result);
      }),
    );
    forgotten.register(this, [native, this.handle], this);
  }

  /** Frees its agents and closes its link to the studio. Without this they last until it is collected. */
  dispose(): void {
    this.call("cunning_runtime_free");
    this.link?.close();
    forgotten.unregister(this);
    this.handle = 0;
  }

  /** Gives other words to the files that are loaded from now on and fit a pattern, such as `captain*.asl`. */
  addKind(name: string, patterns: string[], words: Vocabulary): void {
    const add = (vocabulary: number): void =>
      this.call("cunning_add_kind", (it) => [it.lendText(name), it.lendTexts(patterns), patterns.length, vocabulary]);
    this.native.during(() => words.lend(this.native, this.callbacks, add));
  }

  /** Loads one brain. A file that it includes or runs must be loaded before it. */
  load(name: string, text: string): void {
    this.call("cunning_load", (it) => [it.lendText(name), it.lendText(text)]);
  }

  /** Loads every brain among these files, which may name one another. */
  loadAll(files: Files): void {
    this.call("cunning_load_all", lendFiles(files));
  }

  /** Loads one brain of several files, under the name of the first: plans that make one agent, or centres that can link. */
  loadJoined(files: Files): void {
    this.call("cunning_load_joined", lendFiles(files));
  }

  /** Takes up another version of a file, and says what its agents kept. A file with a mistake changes nothing. */
  reload(name: string, text: string): string {
    return this.text("cunning_reload", (it) => [it.lendText(name), it.lendText(text)]) ?? "";
  }

  /** Adds an agent, whose brains start at its first step. Others send it mail by its name, which also decides its chances. */
  spawn(
    agent: number,
    name: string,
    brains: string | string[],
    { parameters = {}, limits = {} }: SpawnOptions = {},
  ): void {
    this.call("cunning_spawn_agent", (it) => {
      const [files, [fields, count]] = [[brains].flat(), lendFields(it, parameters)];
      const given = {
        handle: wide(agent),
        name: it.lendText(name),
        brains: it.lendTexts(files),
        brain_count: files.length,
        parameters: fields,
        parameter_count: count,
        steps_a_turn: wide(limits.stepsATurn ?? 0),
        endless_after: wide(limits.endless ?? 0),
        most_memory: wide(limits.memory ?? 0),
      };
      return [it.write(layouts.Agent, it.allocate(layouts.Agent.size), given)];
    });
  }

  /** Cancels an agent's running actions, and takes it out. */
  despawn(agent: number): void {
    this.call("cunning_despawn", () => [wide(agent)]);
  }

  /** In the order spawned. */
  agents(): number[] {
    let all = 0;
    const lend: Lend = (it) => {
      all = it.allocate(4);
      return [all];
    };
    return this.ask("cunning_agents", lend, (it, count) =>
      it.readAll({ size: 8 }, it.u32(all), it.u32(count), (item) => it.handle(item) as number),
    );
  }

  /** Gives each agent its turn, and returns all that was said since the last step, faults among it. */
  step(seconds: number): Report[] {
    return this.ask("cunning_step", () => [seconds], readReports);
  }

  /** Starts the agents that are new, and has all take what they have been told, with no time passing. */
  catchUp(): Report[] {
    return this.ask("cunning_catch_up", () => [], readReports);
  }

  /**
   * As `step`, for a vocabulary that has facts or actions with no function. `facts` has a row for each of `agents`, with those
   * facts in the order declared. A vector is three numbers, a boolean 0 or 1, nobody -1, and a string its place among its choices.
   */
  stepCrowd(
    seconds: number,
    agents: ArrayLike<number>,
    facts: Float64Array,
  ): { actions: CrowdAction[]; reports: Report[] } {
    let actions = 0;
    const lend: Lend = (it) => {
      const halves = new Uint32Array(2 * agents.length);
      for (let row = 0; row < agents.length; row++) {
        const agent = agents[row] as number;
        if (!Number.isSafeInteger(agent) || agent < 0) wide(agent);
        halves[2 * row] = agent;
        halves[2 * row + 1] = agent / 2 ** 32;
      }
      actions = it.allocate(layouts.Actions.size);
      return [
        seconds,
        it.lendBytes(halves),
        agents.length,
        it.lendBytes(facts instanceof Float64Array ? facts : Float64Array.from(facts)),
        facts.length,
        actions,
      ];
    };
    return this.ask("cunning_step_crowd", lend, (it, reports) => ({
      actions: readActions(it, actions),
      reports: readReports(it, reports),
    }));
  }

  /** Gives an agent an event, with up to four values, for its next step. */
  tell(agent: number, event: string, data: Fields = {}): void {
    this.call("cunning_tell", (it) => [wide(agent), it.lendText(event), ...lendFields(it, data)]);
  }

  /** Gives plans all that they perceive now, beside the percepts that have functions. A string is parsed. */
  perceive(agent: number, percepts: (Term | string)[]): void {
    this.call("cunning_perceive", (it) => [wide(agent), lendValues(it, percepts), percepts.length]);
  }

  /** Gives plans a goal. A string is parsed. */
  adopt(agent: number, goal: Term | string): void {
    this.call("cunning_adopt", (it) => [wide(agent), lendValues(it, [goal])]);
  }

  /** Asks an agent's lottery, or its cases, for an option now. It is `null` if all are blocked. */
  choose(agent: number, choice: string, tickets?: Ticket[]): string | null {
    return this.text("cunning_choose", (it) => {
      const write = ({ option, name, facts = {} }: Ticket, address: number): void => {
        const [fields, count] = lendFields(it, facts);
        it.write(layouts.Ticket, address, {
          option: it.lendText(option),
          name: it.lendText(name),
          facts: fields,
          count,
        });
      };
      return [
        wide(agent),
        it.lendText(choice),
        tickets ? it.lendAll(layouts.Ticket, tickets, write) : 0,
        tickets?.length ?? 0,
      ];
    });
  }

  /** Says how the case that an agent keeps to turned out. */
  reward(agent: number, reward: number): void {
    this.call("cunning_reward", () => [wide(agent), reward]);
  }

  /** Makes a request such as `in(token)` of an agent's tuple centre now, in the name of `who`. */
  request(centre: number, who: string, request: Term | string): Reply {
    return this.ask("cunning_request", (it) => [wide(centre), it.lendText(who), lendValues(it, [request])], readReply);
  }

  /** Withdraws the requests of `who` that are waiting in a centre. */
  withdraw(centre: number, who: string): void {
    this.call("cunning_withdraw", (it) => [wide(centre), it.lendText(who)]);
  }

  /** Ends a running action without waiting to be asked. It is false if the agent no longer wants that one. */
  finish(agent: number, action: bigint, succeeded = true): boolean {
    return this.truth("cunning_finish", () => [wide(agent), action, succeeded]);
  }

  /** Whether the steps report an agent's decisions, with their reasons. That changes none of them. */
  explain(agent: number, explains = true): void {
    this.call("cunning_explain", () => [wide(agent), explains]);
  }

  /** A few words on what an agent's first brain is about, such as its states or its goals. */
  doing(agent: number): string {
    return this.text("cunning_doing", () => [wide(agent)]) ?? "";
  }

  /** What has stopped one of an agent's brains, if anything has. */
  fault(agent: number): string | null {
    return this.text("cunning_fault", () => [wide(agent)]);
  }

  /** Whether one of an agent's charts is in this state, at any depth. */
  isIn(agent: number, state: string): boolean {
    return this.truth("cunning_is_in", (it) => [wide(agent), it.lendText(state)]);
  }

  /** A variable of an agent's chart, or an entry of its tree's blackboard. A list or a record is given as JSON text. */
  variable(agent: number, name: string): Value {
    return this.ask("cunning_variable", (it) => [wide(agent), it.lendText(name)], readValue) ?? null;
  }

  /** Its words as the JSON that `cunning check --host` reads. */
  manifest(): string {
    return this.text("cunning_manifest") ?? "";
  }

  /** Every agent, in bytes that are the same in every language. They hold no files, so load those before you restore. */
  save(): Uint8Array {
    return this.bytes("cunning_save");
  }

  /** Replaces every agent with those of a save. `changed` has each handle that is now another, or `null` if it is gone. */
  restore(saved: Uint8Array, changed: Iterable<[saved: number, now: number | null]> = []): string {
    const pairs = [...changed];
    const lend: Lend = (it) => {
      const remaps = it.lendAll(layouts.Remap, pairs, (pair, address) =>
        it.write(layouts.Remap, address, { saved: wide(pair[0]), now: wide(pair[1]) }),
      );
      return [it.lendBytes(new Uint8Array(saved)), saved.byteLength, remaps, pairs.length];
    };
    return this.text("cunning_restore", lend) ?? "";
  }

  /** Records all that each brain is told from now on, so that it can be run again with no game. */
  record(game: string, { memory = 0, mostBrains = 0, always = [] }: RecordOptions = {}): void {
    this.call("cunning_record", (it) => {
      const given = {
        game: it.lendText(game),
        memory: wide(memory),
        most_brains: wide(mostBrains),
        always: it.lendTexts(always),
        always_count: always.length,
      };
      return [it.write(layouts.RecordOptions, it.allocate(layouts.RecordOptions.size), given)];
    });
  }

  /** The contents of a `.recording` file, which `cunning replay` opens with no game. */
  recording(): Uint8Array {
    return this.bytes("cunning_recording");
  }

  /**
   * Lets the studio show and rewind every brain, and send edits. `address` is what `cunning studio --attach web` gives.
   * It begins to record, and keeps calling the studio until `dispose`. The link works between your frames.
   */
  attachStudio(game: string, address: string): void {
    if (this.native.get("web_is_shipping")) return;
    const link = new Link(address, {
      connect: (key, challenge) => this.call("web_connect", (it) => [it.lendText(key), it.lendText(challenge)]),
      disconnect: () => this.call("web_connect", () => [0, 0]),
      exchange: (heard) => this.bytes("web_exchange", (it) => [it.lendBytes(heard), heard.length]),
    });
    try {
      this.call("web_open_link", (it) => [it.lendText(game)]);
    } catch (error) {
      link.close();
      throw error;
    }
    this.link?.close();
    this.link = link;
  }

  /** Whether the studio wants the game to skip this frame. A game that asks before each can be paused, and stops at breakpoints. */
  isPaused(): boolean {
    return this.truth("cunning_is_paused");
  }

  /** Marks something that happened on the studio's timeline, such as "the alarm goes off". */
  mark(what: string): void {
    this.call("cunning_mark", (it) => [it.lendText(what)]);
  }

  /** Has the studio draw these shapes from the next step on, in place of those of the same layer. */
  draw(layer: string, shapes: Shape[]): void {
    this.call("cunning_draw", (it) => [it.lendText(layer), lendShapes(it, shapes), shapes.length]);
  }

  /** Lets the studio fork the game. `save` gives your world as text, such as JSON. Both are called from `isPaused`. */
  offerSaves(save: () => string, load: (saved: string) => void): void {
    const { native, callbacks } = this;
    this.call("web_offer_saves", () => [0]);
    callbacks.load = (saved) => load(new TextDecoder().decode(saved));
    callbacks.save = () => {
      const bytes = new TextEncoder().encode(save());
      native.during(() => native.call("cunning_give_save", native.lendBytes(bytes), bytes.length));
    };
  }

  private call(name: string, lend: Lend = () => []): void {
    this.native.during(() => this.native.call(name, this.handle, ...lend(this.native)), this.callbacks);
  }

  /** For a function whose last parameter is its result. No result is larger than a reply. */
  private ask<T>(name: string, lend: Lend, read: (native: Native, result: number) => T): T {
    const { native } = this;
    return native.during(() => {
      const result = native.allocate(layouts.Reply.size);
      native.call(name, this.handle, ...lend(native), result);
      return read(native, result);
    }, this.callbacks);
  }

  private text(name: string, lend: Lend = () => []): string | null {
    return this.ask(name, lend, (it, result) => it.text(it.u32(result)));
  }

  private truth(name: string, lend: Lend = () => []): boolean {
    return this.ask(name, lend, (it, result) => it.u32(result) !== 0);
  }

  private bytes(name: string, lend: Lend = () => []): Uint8Array {
    return this.ask(name, lend, (it, result) => {
      const { data, count } = it.read(layouts.Bytes, result);
      return it.copy(data, count);
    });
  }
}

function lendFiles(files: Files): Lend {
  const entries = Object.entries(files);
  return (it) => [
    it.lendAll(layouts.File, entries, ([name, text], address) =>
      it.write(layouts.File, address, { name: it.lendText(name), text: it.lendText(text) }),
    ),
    entries.length,
  ];
}
