import type { Problem } from "../generated/core";
import type { Summary } from "../generated/lab";
import type { Request, Task, Update } from "../generated/messages";
import { Live } from "../shell/live";

interface State {
  phase: "idle" | "running" | "finished" | "failed" | "stopped" | "cutOff";
  /** Counts the presses of Run. */
  attempt: number;
  done: number;
  expected: number;
  summary: Summary | null;
  /** The report to save, which only a finished job has. */
  html: string | null;
  problems: Problem[];
}

const IDLE: State = { phase: "idle", attempt: 0, done: 0, expected: 0, summary: null, html: null, problems: [] };

/** The page's end of the lab: its one job, and the latest that the server has said of it. */
export class LabLine {
  readonly state = new Live(IDLE);
  private last: [Task, string[] | null] | null = null;

  constructor(private readonly send: (request: Request) => void) {}

  /** The server starts a program only if its command is `shownCommand`. */
  run(task: Task, shownCommand: string[] | null): void {
    this.last = [task, shownCommand];
    this.begin({ phase: "running" });
    this.send({ type: "lab", run: this.state.value.attempt, task, shownCommand });
  }

  resume(): void {
    if (this.last) this.run(...this.last);
  }

  stop(): void {
    this.send({ type: "stopLab" });
  }

  /** For a form that cannot be sent. Like any press of Run, it ends the job before. */
  refuse(message: string): void {
    this.stop();
    this.begin({ phase: "failed", problems: [{ severity: "error", message, file: null, excerpt: null, help: null }] });
  }

  /** A job ends with its connection. */
  disconnect(): void {
    if (this.state.value.phase === "running") this.change({ phase: "cutOff" });
  }

  receive(update: Extract<Update, { run: number }>): void {
    if (update.run !== this.state.value.attempt) return;
    if (update.type === "labProgress") this.change({ done: update.done, expected: update.expected });
    else if (update.type === "labReport")
      this.change({ phase: update.html === null ? "running" : "finished", summary: update.summary, html: update.html });
    // The lab reports its own stopping as a warning, and every failure as an error.
    else if (update.problems.every(({ severity }) => severity === "warning")) this.change({ phase: "stopped" });
    else this.change({ phase: "failed", problems: update.problems });
  }

  private begin(part: Partial<State>): void {
    this.state.set({ ...IDLE, attempt: this.state.value.attempt + 1, ...part });
  }

  private change(part: Partial<State>): void {
    this.state.set({ ...this.state.value, ...part });
  }
}
