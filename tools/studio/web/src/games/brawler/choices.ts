import type { Live } from "../../shell/live";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { rememberedPerActivity } from "../choices";
import type { Activity } from "../page";

export const MODES = ["classic", "waves"];
/** The gang's `skill` at each difficulty. */
const SKILLS: Record<string, number> = { easy: 0.25, normal: 0.55, hard: 0.9 };
export const DIFFICULTIES = Object.keys(SKILLS);

export const mode = rememberedPerActivity("brawler.mode", "classic");
export const difficulty = rememberedPerActivity("brawler.difficulty", "normal");

export function cycle(choice: Live<string>, among: string[], step: number): void {
  choice.set(among.at((among.indexOf(choice.value) + step) % among.length) ?? choice.value);
}

/** For the mode and the gang that are chosen in Play. */
export function bestScore(): Live<number> {
  return remembered<number>(`brawler.best.${mode("play").value}.${difficulty("play").value}`, 0);
}

export function startMatch(studio: Studio, activity: Activity, hero: "person" | "scripted"): void {
  studio.start(
    "brawler",
    [hero, `scripted:skill=${SKILLS[difficulty(activity).value] ?? SKILLS.normal}`],
    [`mode=${mode(activity).value}`],
  );
}
