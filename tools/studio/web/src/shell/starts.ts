import type { Outcome } from "../generated/core";
import { Live } from "./live";
import { acceptedChanges } from "./picked";

/** A request to start a match. */
export interface Start {
  seats: string[];
  set: string[];
  /** Whether a game's view asked for it as it appeared, and not because of anything that the user did there. */
  isAutomatic: boolean;
  onOutcome: ((outcome: Outcome) => void) | null;
}

/** Pairs each request to start a match with the server's answer. */
export class Starts {
  /** The one behind the match that is shown, if that is live. */
  current: Start | null = null;
  /** The latest, if it was refused. */
  readonly refused = new Live<Start | null>(null);
  /** Set while a game's view is appearing. */
  isAutomatic = false;
  /** Hears how the next match to be asked for ends, if it is played to its end. */
  onNextOutcome: Start["onOutcome"] = null;
  /** Null stands for one whose screen has been left. */
  private asked: (Start | null)[] = [];

  ask(seats: string[], set: string[]): void {
    this.asked.push({ seats, set, isAutomatic: this.isAutomatic, onOutcome: this.onNextOutcome });
    this.onNextOutcome = null;
  }

  answer(isAccepted: boolean): void {
    const start = this.asked.shift();
    if (!start) return;
    if (isAccepted) {
      this.current = start;
      acceptedChanges.set(start.set);
    }
    this.refused.set(isAccepted ? null : start);
  }

  /** A match ends once, however often its end is shown. */
  end(outcome: Outcome): void {
    const listener = this.current?.onOutcome;
    if (this.current) this.current.onOutcome = null;
    listener?.(outcome);
  }

  leave(): void {
    [this.current, this.asked] = [null, this.asked.map(() => null)];
    this.refused.set(null);
  }

  disconnect(): void {
    this.asked = [];
    this.leave();
  }
}
