import type { Scene } from "../../generated/deathmatch";
import type { GamePage } from "../page";
import { Arena } from "./Arena";
import { Cover } from "./Cover";
import { Quiz } from "./quiz/Quiz";
import "./deathmatch.css";

export const deathmatch: GamePage = {
  title: "Gut Feeling",
  engine: "Case-based reasoning",
  Cover,
  View: Arena,
  Quiz,
  hasSecrets: true,
  drawsMinds: true,
  /** Only a person's own kit is in their scene, and their first opponent is the one to show. */
  starring: (frame, shown) => shown ?? ((frame.scene as Scene).players[1]?.kit === null ? 1 : 0),
};
