import { Live } from "./live";
import { acceptedChanges } from "./picked";

/** A request to start a match. */
export interface Start {
  seats: string[];
  set: string[];
  /** Whether a game's view asked for it as it appeared, and not because of anything that the user did there. */
  isAutomatic: boolean;
  /** Whether its result is still to be counted toward the player's rating. */
  isRated: boolean;
}

/** Pairs each request to start a match with the server's answer. */
export class Starts {
  /** The one behind the match that is shown, if that is live. */
  current: Start | null = null;
  /** The latest, if it was refused. */
  readonly refused = new Live<Start | null>(null);
  /** Set while a game's view is appearing. */
  isAutomatic = false;
  /** Null stands for one whose screen has been left. */
  private asked: (Start | null)[] = [];

  ask(seats: string[], set: string[], isRated: boolean): void {
    this.asked.push({ seats, set, isAutomatic: this.isAutomatic, isRated });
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

  /** Returns whether the result counts, which it does once, however often the end is shown. */
  end(): boolean {
    const isRated = this.current?.isRated ?? false;
    if (this.current) this.current.isRated = false;
    return isRated;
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
