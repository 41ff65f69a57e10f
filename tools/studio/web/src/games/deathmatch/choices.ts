import { Adaptive } from "../../shell/Adaptive";
import { pickedFile } from "../../shell/picked";
import { remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { perActivity, rememberedPerActivity } from "../choices";
import type { Activity } from "../page";

/** The first is whatever the rules file says. */
export const MAPS = ["standard", "cistern", "foundry", "sluice", "spire"];
export const LINE_UPS = ["mixed", "learners", "stock", "classic", "adaptive"];
export const COUNTS = ["1", "3", "5", "7", "15"];
export const SKILLS = ["1", "2", "3", "4", "5", "6", "7", "8"];
export const WATCHED = ["cases", "cases-classic", "cases-frozen", "scripted", "random"];

export const map = rememberedPerActivity("deathmatch.map", "standard");
export const lineUp = remembered<string>("deathmatch.lineUp", "mixed");
export const count = remembered<string>("deathmatch.count", "3");
export const skill = rememberedPerActivity("deathmatch.skill", "3");
export const watched = remembered<string>("deathmatch.watched", "cases");
export const camera = remembered<string>("deathmatch.camera", "eyes");
export const sensitivity = remembered<number>("deathmatch.sensitivity", 5);
/** A level that the user loaded. */
export const picked = perActivity(pickedFile("deathmatch.level"), pickedFile("deathmatch.level.watch"));

export const adaptive = new Adaptive("deathmatch");

/** A learner keeps its memory in the studio's folder, under a name of its own. */
function brain(activity: Activity, name: string, memory: string): string {
  const keeps = name === "cases" || name === "cases-classic";
  return `${name}:skill=${skill(activity).value}${keeps ? `,memory=deathmatch-${name}-${memory}.db` : ""}`;
}

/** A seat as it is shown to a player, who has no use for its file's name. */
export function withoutMemory(seat: string): string {
  return seat.replace(/,?memory=[^,]*/, "");
}

export function opponents(): string[] {
  if (lineUp.value === "adaptive") return Array<string>(Number(count.value)).fill("adaptive");
  const kinds: Record<string, string[]> = { learners: ["cases"], stock: ["scripted"], classic: ["cases-classic"] };
  const among = kinds[lineUp.value] ?? ["cases", "scripted", "scripted"];
  return Array.from({ length: Number(count.value) }, (_, at) =>
    brain("play", among[at % among.length] ?? "", String(at + 1)),
  );
}

export function cast(): string[] {
  return [brain("watch", watched.value, "watched"), ...Array<string>(3).fill(brain("watch", "scripted", ""))];
}

export function startMatch(studio: Studio, activity: Activity, seats: string[]): void {
  const [file, chosen] = [picked(activity).value, map(activity).value];
  if (file) studio.send({ type: "supply", ...file });
  const level = file ? `picked/${file.name}` : MAPS.indexOf(chosen) > 0 && `${chosen}.map`;
  studio.start(
    "deathmatch",
    seats,
    [`players=${seats.length}`, ...(level ? [`map=${level}`] : [])],
    adaptive.request(seats),
  );
}
