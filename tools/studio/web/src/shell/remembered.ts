import type { Problem } from "../generated/core";
import type { Request, Update } from "../generated/messages";
import { Live } from "./live";

export type Value = string | number | boolean;
type Values = Record<string, Value>;

/** A change that the server has yet to confirm. */
interface Change {
  id: number;
  values: Values;
  /** Works the values out again, if they depend on ones that another tab has changed meanwhile. */
  revise?: () => Values;
}

/** Starts the keys of what a browser holds for one port. */
const BROWSER_PREFIX = "cunning.v1.";

/** This page's copy of the values that the studio's folder keeps. */
class FolderValues {
  /** Set whenever any of them may have changed, here or in another tab. */
  readonly changed = new Live(null);
  readonly problem = new Live<Problem | null>(null);
  private stored: Record<string, unknown> = {};
  private revision = 0;
  private pending: Change[] = [];
  private ids = 0;
  private send: ((request: Request) => void) | null = null;
  /** Those made as the page loads, which are each game's choices. They are filled in at each connection. */
  private readonly choices: { name: string; usual: Value; live: Live<Value> }[] = [];
  private hasLoaded = false;
  private isLoading = false;

  get<T extends Value>(name: string, usual: T): T {
    const value = this.find(name);
    return typeof value === typeof usual ? (value as T) : usual;
  }

  live<T extends Value>(name: string, usual: T): Live<T> {
    const live = new Live(this.get(name, usual), true);
    live.watch((value) => {
      if (this.isLoading || value === this.find(name)) return;
      if (isBestScore(name)) this.revise(() => (Number(value) > this.get(name, 0) ? { [name]: value } : {}));
      else this.submit({ values: { [name]: value } });
    });
    if (!this.hasLoaded) this.choices.push({ name, usual, live: live as unknown as Live<Value> });
    return live;
  }

  /** Sets values that are worked out from the ones there are, so that two tabs' changes both count. */
  revise(revise: () => Values): void {
    this.submit({ values: revise(), revise });
  }

  /** Puts a game's menu back as it first was. Its scores, teams and ratings stay. */
  resetChoices(game: string): void {
    for (const { name, usual, live } of this.choices) {
      if (name.startsWith(`${game}.`) && typeof usual === "string") live.set(usual);
    }
  }

  disconnect(): void {
    this.send = null;
  }

  receive(update: Extract<Update, { type: "remembered" }>, send: (request: Request) => void): void {
    [this.stored, this.revision] = [update.values, update.revision];
    const answered = this.pending.find(({ id }) => id === update.answered);
    this.pending = this.pending.filter((change) => change !== answered);
    if (answered?.revise && update.isOutdated) this.revise(answered.revise);
    if (!this.send) this.load(send);
    if (JSON.stringify(update.problem) !== JSON.stringify(this.problem.value)) this.problem.set(update.problem);
    this.changed.set(null);
  }

  private find(name: string): unknown {
    return (this.pending.findLast(({ values }) => name in values)?.values ?? this.stored)[name];
  }

  private submit(change: Omit<Change, "id">): void {
    const names = Object.keys(change.values);
    if (names.length === 0) return;
    const id = ++this.ids;
    const isReplaced = ({ values, revise }: Change): boolean =>
      !revise && Object.keys(values).every((name) => names.includes(name));
    this.pending = [...this.pending.filter((earlier) => !isReplaced(earlier)), { ...change, id }];
    this.send?.({ type: "remember", id, values: change.values, revision: change.revise ? this.revision : null });
    this.changed.set(null);
  }

  private load(send: (request: Request) => void): void {
    this.send = send;
    for (const { values, revise } of this.pending.splice(0)) this.submit({ values: revise?.() ?? values, revise });
    this.revise(() => this.onlyInBrowser());
    [this.isLoading, this.hasLoaded] = [true, true];
    for (const { name, usual, live } of this.choices) {
      if (live.value !== this.get(name, usual)) live.set(this.get(name, usual));
    }
    this.isLoading = false;
  }

  /** What the browser holds and the folder lacks. It is left there, for any other folder that is opened on this port. */
  private onlyInBrowser(): Values {
    const values: Values = {};
    for (const [name, value] of heldByBrowser()) {
      const own = this.find(name);
      if (own === undefined || (isBestScore(name) && Number(value) > Number(own))) values[name] = value;
    }
    return values;
  }
}

/** Such a value only ever rises. */
function isBestScore(name: string): boolean {
  return name.includes(".best.");
}

function heldByBrowser(): [string, Value][] {
  const read = (key: string): [string, Value][] => {
    const value = orNull(() => JSON.parse(localStorage.getItem(key) ?? ""));
    return ["string", "number", "boolean"].includes(typeof value) ? [[key.slice(BROWSER_PREFIX.length), value]] : [];
  };
  const keys = orNull(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(BROWSER_PREFIX)).flatMap(read);
}

/** A browser may forbid storage, and what is there may be damaged. */
function orNull<T>(attempt: () => T): T | null {
  try {
    return attempt();
  } catch {
    return null;
  }
}

export const folderValues = new FolderValues();
