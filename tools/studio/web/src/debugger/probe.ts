import { createContext } from "preact";
import type { Trigger } from "../generated/debugger";
import type { Request, Update } from "../generated/messages";
import { Live } from "../shell/live";
import type { Studio, UpdateOf } from "../shell/studio";
import { Documents } from "./editor/documents";

export const TABS = ["Mind", "Why", "Knew", "Stops", "Source", "Coverage"] as const;
export type Tab = (typeof TABS)[number];

/** For the links that any panel may hold. */
export const StudioContext = createContext<Studio | null>(null);

/** What the debugger has asked, and what the server has answered. */
export class Probe {
  readonly tab = new Live<Tab>("Mind");
  /** The option that "Why not" is asked of. */
  readonly not = new Live("");
  readonly isOwnView = new Live(true);
  readonly breakpoints = new Live<Trigger[]>([]);
  readonly attached = new Live<UpdateOf<"attached"> | null>(null);
  readonly forked = new Live<UpdateOf<"forked"> | null>(null);
  readonly outline = new Live<UpdateOf<"outline"> | null>(null);
  readonly lanes = new Live<UpdateOf<"lanes"> | null>(null);
  readonly why = new Live<UpdateOf<"why"> | null>(null);
  readonly knew = new Live<UpdateOf<"knew"> | null>(null);
  readonly stopped = new Live<UpdateOf<"stopped"> | null>(null);
  readonly tallies = new Live<UpdateOf<"tallies"> | null>(null);
  readonly found = new Live<UpdateOf<"found"> | null>(null);
  readonly covered = new Live<UpdateOf<"covered"> | null>(null);
  readonly kept = new Live<UpdateOf<"kept"> | null>(null);
  /** How many matches are being counted for coverage. */
  readonly covering = new Live(0);
  readonly documents: Documents;

  constructor(private readonly send: (request: Request) => void) {
    this.documents = new Documents(send);
    this.breakpoints.watch((triggers) => send({ type: "breakpoints", triggers }));
  }

  /** A match has begun or, with null, the page has left them. Breakpoints and coverage last from one to the next. */
  begin(match: UpdateOf<"started"> | null): void {
    for (const live of [this.forked, this.stopped, this.found]) live.set(null);
    if (match?.resumes) return;
    for (const live of [this.attached, this.outline, this.lanes, this.why, this.knew, this.tallies, this.kept]) {
      live.set(null);
    }
    this.covering.set(0);
    this.documents.disconnect();
    if (!match) {
      this.breakpoints.value = [];
      this.covered.set(null);
      this.not.set("");
    } else if (this.breakpoints.value.length > 0) this.breakpoints.set(this.breakpoints.value);
  }

  /** Opens the editor at `FILE:LINE`, a line of the text that is running or, if given, of `text`. */
  reveal(place: string, text?: string): void {
    const colon = place.lastIndexOf(":");
    this.documents.reveal(place.slice(0, colon), Number(place.slice(colon + 1)), text);
    this.tab.set("Source");
  }

  toggleBreakpoint(trigger: Trigger): void {
    const others = this.breakpoints.value.filter((other) => JSON.stringify(other) !== JSON.stringify(trigger));
    this.breakpoints.set(others.length < this.breakpoints.value.length ? others : [...others, trigger]);
  }

  cover(matches: number): void {
    this.covering.set(matches);
    this.send({ type: "cover", matches });
  }

  receive(update: Update): void {
    switch (update.type) {
      case "file":
      case "checked":
      case "written":
        this.documents.receive(update);
        break;
      case "refused":
        this.covering.set(0);
        break;
      case "covered":
        this.covered.set(update);
        if (update.isDone) this.covering.set(0);
        break;
      case "attached":
      case "forked":
      case "outline":
      case "lanes":
      case "why":
      case "knew":
      case "stopped":
      case "tallies":
      case "found":
      case "kept":
        (this[update.type] as Live<Update | null>).set(update);
    }
  }
}
