import type { Live } from "../../shell/live";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";

export const MODES = ["classic", "waves"];
/** The gang's `skill` at each difficulty. */
const SKILLS: Record<string, number> = { easy: 0.25, normal: 0.55, hard: 0.9 };
export const DIFFICULTIES = Object.keys(SKILLS);

export const mode = remembered<string>("brawler.mode", "classic");
export const difficulty = remembered<string>("brawler.difficulty", "normal");

export function cycle(choice: Live<string>, among: string[], step: number): void {
  choice.set(among.at((among.indexOf(choice.value) + step) % among.length) ?? choice.value);
}

export function bestScore(): Live<number> {
  return remembered<number>(`brawler.best.${mode.value}.${difficulty.value}`, 0);
}

export function startMatch(studio: Studio, hero: "person" | "scripted"): void {
  studio.start(
    "brawler",
    [hero, `scripted:skill=${SKILLS[difficulty.value] ?? SKILLS.normal}`],
    [`mode=${mode.value}`],
  );
}
