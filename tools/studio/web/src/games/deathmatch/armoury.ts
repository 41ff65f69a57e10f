import type { Weapon } from "../../generated/deathmatch";

export const TICKS_PER_SECOND = 60;
export const EYE_HEIGHT = 50;

/** Each weapon's name and colour, in the order of the number keys. */
export const ARMOURY: Record<Weapon, [name: string, colour: string]> = {
  shield_gun: ["Shield gun", "#7dffb0"],
  assault_rifle: ["Assault rifle", "#ffd9a0"],
  bio_rifle: ["Bio rifle", "#8cff2e"],
  shock_rifle: ["Shock rifle", "#b47bff"],
  link_gun: ["Link gun", "#2effd5"],
  minigun: ["Minigun", "#ffe95c"],
  flak_cannon: ["Flak cannon", "#ffa52e"],
  rocket_launcher: ["Rocket launcher", "#ff5540"],
  lightning_gun: ["Lightning gun", "#7cc8ff"],
};
export const WEAPONS = Object.keys(ARMOURY) as Weapon[];

const SEAT_COLOURS =
  "#ffb02e #4d8dff #2fdc8c #ff6fa8 #a879ff #35e0ff #ff4040 #f4ecd8 #b5f23a #ff8a6b #1fb5a8 #c45cc9 #fff04d #93a4bd #c4683a #a8ffd8".split(
    " ",
  );

export function colourOf(seat: number): string {
  return SEAT_COLOURS[seat] ?? "#fff";
}
