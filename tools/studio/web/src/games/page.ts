import type { FunctionComponent } from "preact";
import type { AgentId } from "../generated/core";
import type { Studio, UpdateOf } from "../shell/studio";

export type Activity = "play" | "watch" | "replay";

export interface ViewProps {
  studio: Studio;
  activity: Activity;
}

/** What the shell needs of a game. */
export interface GamePage {
  title: string;
  /** The engine that it proves. */
  engine: string;
  /** Its picture on the home page. */
  Cover: FunctionComponent;
  /** Draws it and takes its controls. To play or watch, it starts the match itself. */
  View: FunctionComponent<ViewProps>;
  /** A page on which the user guesses whether clips of it are of people or of bots. */
  Quiz?: FunctionComponent<{ studio: Studio }>;
  /** Whether an opponent's mind would give away what a player should not know. */
  hasSecrets?: boolean;
  /** Whether it has no controls for a person. */
  isWatchOnly?: boolean;
  /** Whether a spectator's view needs the selected agent's mind even while the panel is shut. */
  drawsMinds?: boolean;
  /** Whose mind to show when the user has not chosen. */
  starring(frame: UpdateOf<"frame">, shown: AgentId | null): AgentId | null;
}
