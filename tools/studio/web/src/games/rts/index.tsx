import type { Scene } from "../../generated/rts";
import type { GamePage } from "../page";
import { Cover } from "./Cover";
import { Front } from "./Front";
import "./hud.css";
import "./screens.css";

export const rts: GamePage = {
  title: "Filament",
  engine: "BDI agents",
  Cover,
  View: Front,
  hasSecrets: true,
  /** The second seat if the first is the viewer's own, whose purse alone a scene then holds. */
  starring: (frame, shown) => ((frame.scene as Scene).sides[1].resources === null ? 1 : (shown ?? 0)),
};
