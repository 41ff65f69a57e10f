import { Adaptive } from "../../shell/Adaptive";
import { pickedFile } from "../../shell/picked";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { rememberedPerActivity } from "../choices";
import type { Activity } from "../page";

export const LEVELS = ["novice", "rival", "elite", "champion", "master"];
export const FORMATS = ["single", "tournament"];
/** "usual" leaves the CP limit to the rules file. */
export const LEAGUES = ["usual", "500", "1500", "2500", "10000"];

export const level = rememberedPerActivity("trainer.level", "rival");
export const challenger = remembered<string>("trainer.challenger", "champion");
export const format = rememberedPerActivity("trainer.format", "single");
export const league = rememberedPerActivity("trainer.league", "usual");
/** A data file that the user loaded. */
export const picked = pickedFile("trainer.data");

export const adaptive = new Adaptive("trainer");

export function startMatch(studio: Studio, activity: Activity): void {
  const [near, far] = [activity === "play" ? "person" : challenger.value, level(activity).value];
  const file = picked.value;
  if (file) studio.send({ type: "supply", ...file });
  const set = [`format=${format(activity).value}`];
  if (league(activity).value !== "usual") set.push(`cp_limit=${league(activity).value}`);
  if (file) set.push(`data=picked/${file.name}`);
  studio.start("trainer", [near, far], set, adaptive.request([far]));
}
