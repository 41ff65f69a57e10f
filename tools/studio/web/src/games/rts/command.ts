import type { Action, Kind, Scene } from "../../generated/rts";
import { Live } from "../../shell/live";
import type { Studio, UpdateOf } from "../../shell/studio";
import { objection, shortfall } from "./board";
import type { News } from "./news";
import { sound } from "./sounds";

const MOST_QUEUED = 12;

/** What the person has in hand: the structure to place, the one selected, and the orders that wait for the recharge. */
export class Command {
  readonly tool = new Live<Kind | null>(null);
  /** A structure's id. */
  readonly selected = new Live<number | null>(null);
  readonly queue: Action[] = [];
  /**
   * The last order sent, until the game has taken it or refused it. Frames may lag by any number of ticks, so only a new
   * `readyAt` tells that it was taken.
   */
  private sent: { action: Action; readyAt: number | null } | null = null;
  /** Orders are for the present, even while the match is wound back. */
  private present: UpdateOf<"frame"> | null = null;

  constructor(
    private readonly studio: Studio,
    private readonly news: News,
  ) {}

  /** Returns a function that stops it. */
  listen(): () => void {
    const stops = [
      this.studio.frame.watch((frame) => {
        if (!frame || frame.tick < frame.end) return;
        this.present = frame;
        this.advance(frame);
      }),
      // An order that the enemy forestalled is news, not a fault.
      this.studio.refusals.watch(([refusal]) => {
        if (!refusal || refusal.file || !this.sent) return;
        this.sent = null;
        this.refuse(`Refused: ${refusal.message}`);
        this.studio.refusals.set([]);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  get pending(): Action[] {
    return this.sent ? [this.sent.action, ...this.queue] : this.queue;
  }

  pick(kind: Kind): void {
    const frame = this.studio.frame.value;
    const lack = frame && shortfall(frame.scene as Scene, 0, kind);
    if (this.tool.value === kind) this.tool.set(null);
    else if (lack) this.refuse(lack);
    else {
      this.tool.set(kind);
      this.selected.set(null);
    }
  }

  cancel(): void {
    this.queue.length = 0;
    this.tool.set(null);
    this.selected.set(null);
  }

  order(action: Action): void {
    const frame = this.present ?? this.studio.frame.value;
    const isRepeated = this.pending.some((other) => JSON.stringify(other) === JSON.stringify(action));
    if (!frame || frame.outcome || isRepeated) return;
    const reason = objection(frame.scene as Scene, 0, action);
    if (reason) this.refuse(reason);
    else if (this.queue.length === MOST_QUEUED) this.refuse("Too many orders are waiting");
    else {
      this.queue.push(action);
      this.advance(frame);
    }
  }

  private refuse(reason: string): void {
    this.news.post("warning", reason);
    sound("refused");
  }

  private advance(frame: UpdateOf<"frame">): void {
    const scene = frame.scene as Scene;
    const { recharge, readyAt } = scene.sides[0];
    if (this.sent && readyAt !== this.sent.readyAt) this.sent = null;
    const action = this.sent || recharge || frame.outcome ? undefined : this.queue.shift();
    if (!action) return;
    const reason = objection(scene, 0, action);
    if (reason) this.refuse(reason);
    else {
      this.sent = { action, readyAt };
      this.studio.send({ type: "act", action });
    }
  }
}
