import type { Event, Scene } from "../../generated/rts";
import { Live } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { SIDES, structureAt, TICKS_PER_SECOND } from "./board";
import { type Cue, sound } from "./sounds";

export type Severity = "good" | "warning" | "danger";

export interface Message {
  severity: Severity;
  text: string;
}

const SHOWN_MILLISECONDS = 5000;
const MOST_SHOWN = 5;
const LATE_WARNING_SECONDS = 30;
/** An alarm does not sound again for this long. */
const ALARM_SECONDS = 15;

/** Turns what happens into messages and sounds. */
export class News {
  readonly messages = new Live<Message[]>([]);
  private readonly alarms = new Map<string, number>();

  post(severity: Severity, text: string): void {
    const message = { severity, text };
    this.messages.set([...this.messages.value.filter((shown) => shown.text !== text), message].slice(-MOST_SHOWN));
    setTimeout(() => this.messages.set(this.messages.value.filter((shown) => shown !== message)), SHOWN_MILLISECONDS);
  }

  /** Returns a function that stops it. */
  listen(studio: Studio): () => void {
    let heard = studio.frame.value?.tick ?? 0;
    return studio.frame.watch((frame) => {
      if (!frame || frame.tick <= heard) {
        heard = frame?.tick ?? 0;
        return;
      }
      const [scene, person] = [frame.scene as Scene, studio.match.value?.person ?? null];
      const passed = (tick: number): boolean => heard < tick && tick <= frame.tick;
      const cues = new Set(
        scene.events.filter(({ tick }) => passed(tick)).map((event) => this.report(scene, event, person)),
      );
      if (passed(scene.late - LATE_WARNING_SECONDS * TICKS_PER_SECOND)) {
        this.post("warning", `The storm comes in ${LATE_WARNING_SECONDS} seconds`);
      }
      if (passed(scene.late)) {
        this.post("danger", "The storm: shields weaken, and the smaller network's base decays faster");
        cues.add("alarm");
      }
      if (frame.outcome) cues.add(person === null || frame.outcome.winner === person ? "won" : "lost");
      for (const cue of cues) if (cue) sound(cue);
      heard = frame.tick;
    });
  }

  private report(scene: Scene, { tick, side, cell, what }: Event, person: number | null): Cue | null {
    const isMine = side === person;
    const whose = (owner: number): string =>
      person === null ? `${SIDES[owner]}'s` : owner === person ? "Your" : "The enemy's";
    const loss: Severity = person === null ? "warning" : isMine ? "danger" : "good";
    const many = (count: number): string => (count === 1 ? "1 structure" : `${count} structures`);
    if (what === "clashed") {
      this.post("warning", `Both sides built at ${cell.x}, ${cell.y}, so neither did`);
      return "refused";
    }
    if ("built" in what) return isMine ? "built" : "builtAfar";
    if ("scrapped" in what) return "scrapped";
    if ("destroyed" in what) {
      this.post(
        isMine && what.destroyed !== "base" ? "warning" : loss,
        `${whose(side)} ${what.destroyed} is destroyed`,
      );
      return what.destroyed === "base" ? "baseDestroyed" : "destroyed";
    }
    if ("darkened" in what) {
      this.post(loss, `${whose(side)} line is cut: ${many(what.darkened)} dark`);
      return "darkened";
    }
    if ("reconnected" in what) {
      this.post(
        person === null || isMine ? "good" : "warning",
        `${whose(side)} line is mended: ${many(what.reconnected)} lit`,
      );
      return "reconnected";
    }
    const isAtBase = structureAt(scene, what.fired.at)?.kind === "base";
    const text = `${whose(1 - side)} ${isAtBase ? "base" : "network"} is under fire`;
    const isAlarming = isAtBase || 1 - side === person;
    const quiet = Math.abs(tick - (this.alarms.get(text) ?? Number.NEGATIVE_INFINITY)) / TICKS_PER_SECOND;
    this.alarms.set(text, tick);
    if (!isAlarming || quiet < ALARM_SECONDS) return what.fired.shield ? "shielded" : "fired";
    this.post(isMine ? "good" : isAtBase ? "danger" : "warning", text);
    return isMine ? "fired" : "alarm";
  }
}
