import type { Live } from "../shell/live";
import { settings } from "../shell/settings";
import { brawler } from "./brawler";
import { deathmatch } from "./deathmatch";
import { dungeon } from "./dungeon";
import { gamebots } from "./gamebots";
import type { GamePage } from "./page";
import { plainPage } from "./plain";
import { rts } from "./rts";
import { trainer } from "./trainer";

const GAME_PAGES: Record<string, GamePage> = { brawler, trainer, rts, deathmatch, dungeon, gamebots };

export function pageOf(game: string): GamePage {
  GAME_PAGES[game] ??= plainPage(game);
  return GAME_PAGES[game];
}

/** The switch for the mind panel. Against an opponent with secrets it is another one, which starts off. */
export function mindSwitch(activity: string, game: string): Live<boolean> {
  return activity === "play" && GAME_PAGES[game]?.hasSecrets ? settings.peek : settings.showMind;
}
