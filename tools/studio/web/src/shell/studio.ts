import { Probe } from "../debugger/probe";
import type { AgentId, Problem } from "../generated/core";
import type { Adaptation, Request, Update } from "../generated/messages";
import { LabLine } from "../lab/line";
import { admission } from "./access";
import { hushed } from "./audio";
import { Live } from "./live";
import { folderValues } from "./remembered";
import { Starts } from "./starts";

export type UpdateOf<T extends Update["type"]> = Extract<Update, { type: T }>;

export interface Notice {
  text: string;
  link?: string;
}

const RETRY_MILLISECONDS = 1000;

/** The connection to the server, and the latest that it has said. */
export class Studio {
  /** Counts connections, since a match ends with its own; 0 while there is none. */
  readonly connection = new Live(0);
  /** Whether a studio answers, but does not let this page in. */
  readonly isRefused = new Live(false);
  readonly home = new Live<UpdateOf<"home"> | null>(null);
  readonly match = new Live<UpdateOf<"started"> | null>(null);
  readonly frame = new Live<UpdateOf<"frame"> | null>(null);
  readonly scenery = new Live<unknown>(null);
  readonly clip = new Live<UpdateOf<"clip"> | null>(null);
  readonly mind = new Live<UpdateOf<"mind"> | null>(null);
  readonly selected = new Live<AgentId | null>(null);
  readonly problems = new Live<Problem[]>([]);
  readonly refusals = new Live<Problem[]>([]);
  readonly notice = new Live<Notice | null>(null);
  /** Set once the match that is shown has moved the player's rating. */
  readonly rated = new Live<UpdateOf<"rated"> | null>(null);
  readonly starts = new Starts();
  readonly lab = new LabLine((request) => this.send(request));
  readonly probe = new Probe((request) => this.send(request));
  /** Whether the user chose the selected agent, so that it is kept for as long as it is in the game. */
  isPinned = false;
  /** Changes with each match, as a key for what must not outlive one. */
  matchKey = 0;
  /** The original, as a game's view sees it beside a fork. */
  readonly twin: Studio | null;
  private socket: WebSocket | null = null;
  private connections = 0;
  /** Who is to be selected once that tick is shown: before it, he may not be in the game. */
  private sought: { tick: number; agent: AgentId } | null = null;
  private originalSeats: string[] = [];

  /** A twin has no connection of its own, and what it sends goes nowhere. */
  constructor(readonly isTwin = false) {
    this.twin = isTwin ? null : new Studio(true);
    if (!isTwin) void this.connect();
    this.selected.watch((agent) => this.twin?.selected.set(agent));
  }

  send(request: Request): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  start(game: string, seats: string[], set: string[], adaptation: Adaptation | null = null): void {
    const seed = new URLSearchParams(location.search).get("seed");
    if (this.socket?.readyState === WebSocket.OPEN)
      this.starts.ask(seats, set, adaptation !== null && seats[0] === "person");
    this.send({ type: "start", game, seats, set, seed: seed ? Number(seed) : null, paused: false, adaptation });
  }

  /** Ends the match, if there is one. */
  leave(): void {
    this.starts.leave();
    this.forgetMatch(null);
    this.send({ type: "home" });
  }

  select(agent: AgentId | null, isPinned: boolean): void {
    this.isPinned = isPinned;
    if (agent === this.selected.value) return;
    this.selected.set(agent);
    this.send({ type: "select", agent });
  }

  /** Pauses at a tick, and selects an agent if one is given. */
  goTo(tick: number, agent: AgentId | null = null): void {
    this.send({ type: "pause", paused: true });
    this.send({ type: "seek", tick: Math.max(0, tick) });
    this.sought = agent === null ? null : { tick, agent };
  }

  private forgetMatch(next: UpdateOf<"started"> | null): void {
    for (const live of [this.frame, this.mind, ...(next?.resumes ? [] : [this.scenery, this.selected])]) live.set(null);
    if (!next?.resumes) this.rated.set(null);
    this.sought = null;
    this.probe.begin(next);
    this.twin?.forgetMatch(next && { ...next, seats: this.originalSeats, person: null });
    // A menu that comes back after a refused start begins a demonstration, and the reason must outlast that.
    if (!next || next.resumes || !this.starts.current?.isAutomatic) this.refusals.set([]);
    this.matchKey++;
    this.match.set(next);
  }

  private async connect(): Promise<void> {
    const retry = (): void => void setTimeout(() => this.connect(), RETRY_MILLISECONDS);
    const answer = await admission();
    this.isRefused.set(answer === "refused");
    if (typeof answer === "string") return retry();
    const socket = new WebSocket(`ws://${location.host}/socket?${answer.query}`);
    this.socket = socket;
    socket.onopen = () => this.connection.set(++this.connections);
    socket.onmessage = (message: MessageEvent<string>) => this.receive(JSON.parse(message.data));
    socket.onclose = () => {
      this.connection.set(0);
      this.problems.set([]);
      this.lab.disconnect();
      this.starts.disconnect();
      folderValues.disconnect();
      retry();
    };
  }

  private receive(update: Update): void {
    this.probe.receive(update);
    switch (update.type) {
      case "home":
        this.home.set(update);
        break;
      case "remembered":
        folderValues.receive(update, (request) => this.send(request));
        break;
      case "rated":
        folderValues.revise(() => update.unkept ?? {});
        this.rated.set(update);
        break;
      case "startAnswered":
        this.starts.answer(update.isAccepted);
        break;
      case "started":
        if (!update.resumes) this.originalSeats = update.seats;
        this.forgetMatch(update);
        break;
      case "scenery":
        if (this.match.value) (update.isTwin ? this.twin : this)?.scenery.set(update.scenery);
        break;
      case "frame":
        if (this.sought?.tick === update.tick) {
          this.select(this.sought.agent, true);
          this.sought = null;
        }
        if (update.outcome && this.match.value?.isFork === false && this.starts.end())
          this.send({ type: "rate", winner: update.outcome.winner });
        if (this.match.value) this.frame.set(update);
        if (update.twin) hushed(() => this.twin?.frame.set({ ...update, ...update.twin }));
        break;
      case "stopped":
        if (!this.probe.isShown) this.notice.set({ text: "Stopped at a breakpoint: turn Mind on to see it" });
        this.sought = update.hit.agent === null ? null : { tick: update.hit.tick, agent: update.hit.agent };
        break;
      case "mind":
        if (update.agent === this.selected.value) this.mind.set(update);
        break;
      case "clip":
        this.clip.set(update);
        break;
      case "problems":
        this.problems.set(update.problems);
        break;
      case "refused":
        this.refusals.set(update.problems);
        break;
      case "refusalLifted":
        this.refusals.set([]);
        break;
      case "actionHeld":
        this.notice.set({ text: "This is the past: your controls wait for the present" });
        break;
      case "labProgress":
      case "labReport":
      case "labFailed":
        this.lab.receive(update);
        break;
      case "reloaded":
        this.notice.set({ text: `${update.file} reloaded` });
        break;
      case "saved":
        this.notice.set({ text: `Saved ${update.name}`, link: `#/replay/${encodeURIComponent(update.name)}` });
        break;
    }
  }
}
