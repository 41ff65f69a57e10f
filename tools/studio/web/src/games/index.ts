import { brawler } from "./brawler";
import type { GamePage } from "./page";

export const GAME_PAGES: Record<string, GamePage> = { brawler };
