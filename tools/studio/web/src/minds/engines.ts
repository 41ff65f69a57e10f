import type { FunctionComponent } from "preact";
import { bdi } from "./bdi";
import { cases } from "./cases";
import { lottery } from "./lottery";
import { statechart } from "./statechart";
import { tree } from "./tree";
import { tuples } from "./tuples";

export interface MindProps {
  /** In the engine's own form. */
  state: unknown;
  tick: number;
  ticksPerSecond: number;
}

/** What the mind panel needs of an engine. */
export interface EngineView {
  View: FunctionComponent<MindProps>;
  /** A few words on what the agent is doing, for a label in the game. */
  caption?(state: unknown): string;
  /** Headings for the options that are blocked now (null if the view shows them itself), and for those last chosen. */
  blocked: string | null;
  chosen: string;
  /** Whether a choice is a detail, which a line of history leaves out if it has others. */
  isMinor?(state: unknown, id: string): boolean;
  /** Whether it draws the brains that it runs inside its own elements. If not, they come after it. */
  holdsInner?: boolean;
}

export const ENGINE_VIEWS: Record<string, EngineView> = { statechart, tree, lottery, bdi, cases, tuples };
