import { Adaptive } from "../../shell/Adaptive";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { rememberedPerActivity } from "../choices";

const BRAINS: Record<string, string> = {
  cadet: "bdi:skill=0",
  captain: "bdi:skill=0.5",
  admiral: "bdi",
  rush: "rush",
  turtle: "turtle",
  boom: "boom",
  random: "random",
};
export const OPPONENTS = Object.keys(BRAINS);
/** The first is whatever the rules file says. */
export const MAPS = ["standard", "straits", "crater"];

export const opponent = remembered<string>("rts.opponent", "captain");
export const map = rememberedPerActivity("rts.map", "standard");
export const watched = [remembered<string>("rts.cyan", "admiral"), remembered<string>("rts.ember", "turtle")];

export const adaptive = new Adaptive("rts");

/** Each seat is one of the opponents, `adaptive` or `person`. */
export function startMatch(studio: Studio, seats: string[], chosenMap: string): void {
  const brains = seats.map((name) => (name === "adaptive" || name === "person" ? name : (BRAINS[name] ?? "bdi")));
  studio.start("rts", brains, MAPS.indexOf(chosenMap) > 0 ? [`map=${chosenMap}.map`] : [], adaptive.request(brains));
}

/** What to call a seat that a match names by its brain. */
export function nameOf(brain: string): string {
  return OPPONENTS.find((name) => BRAINS[name] === brain) ?? brain.replace("bdi:skill=", "skill ");
}
