import type { Problem } from "../generated/core";
import type { Summary } from "../generated/lab";
import type { Request, Task, Update } from "../generated/messages";
import { Live } from "../shell/live";

interface State {
  isRunning: boolean;
  done: number;
  expected: number;
  summary: Summary | null;
  html: string | null;
  problems: Problem[];
}

const IDLE: State = { isRunning: false, done: 0, expected: 0, summary: null, html: null, problems: [] };

/** The page's end of the lab: its one job, and the latest that the server has said of it. */
export class LabLine {
  readonly state = new Live(IDLE);
  private runs = 0;

  constructor(private readonly send: (request: Request) => void) {}

  run(task: Task): void {
    this.state.set({ ...IDLE, isRunning: true });
    this.send({ type: "lab", run: ++this.runs, task });
  }

  stop(): void {
    this.send({ type: "stopLab" });
  }

  refuse(message: string): void {
    this.change({ problems: [{ severity: "error", message, file: null, excerpt: null, help: null }] });
  }

  /** A job ends with its connection. */
  disconnect(): void {
    this.change({ isRunning: false });
  }

  receive(update: Extract<Update, { run: number }>): void {
    if (update.run !== this.runs) return;
    if (update.type === "labProgress") this.change({ done: update.done, expected: update.expected });
    else if (update.type === "labFailed") this.change({ isRunning: false, problems: update.problems });
    else this.change({ isRunning: update.html === null, summary: update.summary, html: update.html });
  }

  private change(part: Partial<State>): void {
    this.state.set({ ...this.state.value, ...part });
  }
}
