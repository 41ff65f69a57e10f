import { Adaptive } from "../../shell/Adaptive";
import { Live } from "../../shell/live";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";

export const LEVELS = ["novice", "rival", "elite", "champion", "master"];
export const FORMATS = ["single", "tournament"];
/** "usual" leaves the CP limit to the rules file. */
export const LEAGUES = ["usual", "500", "1500", "2500", "10000"];

export const level = remembered<string>("trainer.level", "rival");
export const challenger = remembered<string>("trainer.challenger", "champion");
export const format = remembered<string>("trainer.format", "single");
export const league = remembered<string>("trainer.league", "usual");
/** A data file that the user picked. It lasts as long as the page. */
export const picked = new Live<{ name: string; text: string } | null>(null);

export const adaptive = new Adaptive("trainer", "tuned:level=", [
  [0, 1000],
  [1, 1103],
  [2, 1228],
  [3, 1315],
  [4, 1464],
]);

let supplied: [connection: number, file: unknown] = [0, null];

export function startMatch(studio: Studio, near: string): void {
  const file = picked.value;
  if (file && (supplied[0] !== studio.connection.value || supplied[1] !== file))
    studio.send({ type: "supply", ...file });
  supplied = [studio.connection.value, file];
  const set = [`format=${format.value}`];
  if (league.value !== "usual") set.push(`cp_limit=${league.value}`);
  if (file) set.push(`data=picked/${file.name}`);
  studio.start("trainer", [near, ...(level.value === "adaptive" ? adaptive.seats(studio) : [level.value])], set);
}
