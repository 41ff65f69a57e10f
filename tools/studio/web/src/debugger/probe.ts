import { createContext } from "preact";
import { DrawingRequests } from "../drawing/requests";
import type { Place, Problem } from "../generated/core";
import type { Trigger } from "../generated/debugger";
import type { BreakpointStatus, Request, Update } from "../generated/messages";
import { Live } from "../shell/live";
import type { Studio, UpdateOf } from "../shell/studio";
import { Documents } from "./editor/documents";

export const TABS = ["Mind", "Why", "Knew", "Stops", "Draw", "Source", "Coverage"] as const;
export type Tab = (typeof TABS)[number];

/** For the links that any panel may hold. */
export const StudioContext = createContext<Studio | null>(null);

/** What the debugger has asked, and what the server has answered. */
export class Probe {
  readonly tab = new Live<Tab>("Mind");
  /** The option that "Why not" is asked of. */
  readonly not = new Live("");
  readonly isOwnView = new Live(true);
  readonly breakpoints = new Live<BreakpointStatus[]>([]);
  /** Why the last breakpoint was not set, or not saved. */
  readonly breakpointProblem = new Live<Problem | null>(null);
  readonly attached = new Live<UpdateOf<"attached"> | null>(null);
  readonly forked = new Live<UpdateOf<"forked"> | null>(null);
  readonly tried = new Live<UpdateOf<"tried"> | null>(null);
  readonly outline = new Live<UpdateOf<"outline"> | null>(null);
  readonly lanes = new Live<UpdateOf<"lanes"> | null>(null);
  readonly why = new Live<UpdateOf<"why"> | null>(null);
  readonly knew = new Live<UpdateOf<"knew"> | null>(null);
  readonly stopped = new Live<UpdateOf<"stopped"> | null>(null);
  readonly found = new Live<UpdateOf<"found"> | null>(null);
  readonly covered = new Live<UpdateOf<"covered"> | null>(null);
  readonly kept = new Live<UpdateOf<"kept"> | null>(null);
  /** How many matches are being counted for coverage. */
  readonly covering = new Live(0);
  /** Whether a test is being tried. */
  readonly isKeeping = new Live(false);
  readonly documents: Documents;
  readonly drawings: DrawingRequests;
  /** The folder's brains that are not in use. */
  readonly spareFiles = new Live<string[]>([]);
  /** The answer to the last wish for a new file. */
  readonly created = new Live<UpdateOf<"created"> | null>(null);
  /** Where a link to a line leads: to whichever of the two was last open. */
  editorTab: "Draw" | "Source" = "Source";
  /** Whether the debugger's panel is on the page. */
  isShown = false;

  constructor(private readonly send: (request: Request) => void) {
    this.documents = new Documents(send);
    this.drawings = new DrawingRequests(send);
    this.tab.watch((tab) => {
      if (tab === "Draw" || tab === "Source") this.editorTab = tab;
    });
    addEventListener("keydown", (event) => {
      const isSave =
        (event.ctrlKey || event.metaKey) &&
        !event.altKey &&
        (event.key.toLowerCase() === "s" || (!/^[a-z]$/i.test(event.key) && event.code === "KeyS"));
      if (!isSave || !this.files.includes(this.documents.shown.value?.file ?? "")) return;
      event.preventDefault();
      this.documents.save();
    });
  }

  /** All that the editor can open. */
  get files(): string[] {
    return [...new Set([...(this.outline.value?.files ?? []), ...this.spareFiles.value])];
  }

  /** A match has begun or, with null, the page has left them. Coverage lasts from one to the next. */
  begin(match: UpdateOf<"started"> | null): void {
    for (const live of [this.forked, this.tried, this.stopped, this.found]) live.set(null);
    if (match?.resumes) return;
    for (const live of [
      this.attached,
      this.outline,
      this.lanes,
      this.why,
      this.knew,
      this.kept,
      this.breakpointProblem,
    ]) {
      live.set(null);
    }
    this.covering.set(0);
    this.isKeeping.set(false);
    this.documents.disconnect();
    this.drawings.disconnect();
    this.spareFiles.set([]);
    if (!match) {
      this.breakpoints.set([]);
      this.covered.set(null);
      this.not.set("");
    }
  }

  /** Opens the editor at a line of the text that is running or, if given, of `text`. */
  reveal({ file, line }: Place, text?: string, tab = this.editorTab): void {
    this.documents.reveal(file, line, text);
    this.tab.set(tab);
  }

  addBreakpoint(trigger: Trigger): void {
    this.forgetMistakes();
    this.send({ type: "addBreakpoint", trigger });
  }

  removeBreakpoint(id: number): void {
    this.breakpointProblem.set(null);
    this.send({ type: "removeBreakpoint", id });
  }

  /** Takes down the errors that were found with what was typed, or with the files as they were. */
  forgetMistakes(): void {
    if (this.found.value?.search.problem) this.found.set(null);
    if (this.kept.value?.file === null) this.kept.set(null);
    this.breakpointProblem.set(null);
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
        if (update.type === "written") this.forgetMistakes();
        break;
      case "drawn":
      case "fieldTried":
        this.drawings.receive(update);
        break;
      case "spareFiles":
        this.spareFiles.set(update.files);
        break;
      case "created":
        if (!update.problem) this.spareFiles.set([...this.spareFiles.value, update.file]);
        this.created.set(update);
        break;
      case "answered":
        this.documents.questions.receive(update);
        break;
      case "refused":
        this.covering.set(0);
        this.isKeeping.set(false);
        if (!this.found.value?.search.isDone) this.found.set(null);
        if (!this.tried.value?.trial.isDone) this.tried.set(null);
        break;
      case "covered":
        this.covered.set(update);
        if (update.isDone) this.covering.set(0);
        break;
      case "breakpoints":
        this.breakpoints.set(update.breakpoints);
        break;
      case "breakpointRefused":
        this.breakpointProblem.set(update.problem);
        this.tab.set("Stops");
        break;
      case "kept":
        this.kept.set(update);
        this.isKeeping.set(false);
        break;
      case "reloaded":
      case "problems":
        this.forgetMistakes();
        break;
      case "attached":
      case "forked":
      case "tried":
      case "outline":
      case "lanes":
      case "why":
      case "knew":
      case "stopped":
      case "found":
        (this[update.type] as Live<Update | null>).set(update);
    }
  }
}
