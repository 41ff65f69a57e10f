import type { Figure, Scene } from "../../generated/brawler";
import type { GamePage } from "../page";
import { Arcade } from "./Arcade";
import { Cover } from "./Cover";
import { Ringside } from "./Ringside";
import "./hud.css";
import "./screens.css";

export const brawler: GamePage = {
  title: "Fists of Thunder",
  engine: "Statecharts",
  Cover,
  View: (props) => (props.activity === "play" ? <Arcade studio={props.studio} /> : <Ringside {...props} />),

  /** The enemy shown already, for as long as he lasts; then the one nearest the hero. */
  starring(frame, shown) {
    const { figures } = frame.scene as Scene;
    const enemies = figures.filter(({ look }) => look !== "hero" && look !== "partner");
    if (enemies.some(({ id }) => id === shown)) return shown;
    const away = ({ position }: Figure): number => Math.abs(position[0] - (figures[0]?.position[0] ?? 0));
    return (enemies.sort((a, b) => away(a) - away(b))[0] ?? figures.at(-1))?.id ?? null;
  },
};
