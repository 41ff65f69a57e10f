export interface Character {
  name: string;
  colour: string;
  blurb: string;
  /** The address of its picture, which faces right. */
  picture: string;
}

function drawn(body: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128" viewBox="0 0 64 64"><g stroke="#17101c" stroke-width="1.8" stroke-linejoin="round" stroke-linecap="round">${body}</g></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

const shape = (fill: string, path: string): string => `<path fill="${fill}" d="${path}"/>`;
const patch = (fill: string, path: string): string => `<path fill="${fill}" stroke="none" d="${path}"/>`;
const dot = (fill: string, x: number, y: number, radius: number): string =>
  `<circle fill="${fill}" stroke="none" cx="${x}" cy="${y}" r="${radius}"/>`;
const legs = (fill: string, top: number): string =>
  shape(fill, `M23 ${top}h7v${61 - top}h-9v-3l2-1zM34 ${top}h7v${57 - top}l3 1v3H34z`);

export const CAST: Character[] = [
  {
    name: "Goblin",
    colour: "#9be05a",
    blurb: "Frail, and no hand with a trap. Let the others bleed first.",
    picture: drawn(
      legs("#5c9a35", 50) +
        shape("#8a5a32", "M22 39h20l3 15-5-2-4 3-4-3-4 3-4-3-5 2z") +
        shape("#dfe6ee", "M48 46l2-13 4-4 1 6-3 12z") +
        shape("#84c94a", "M41 42l8 2a3 3 0 1 1-1 6l-7-3zM20 25L3 17q3 15 17 17zM44 25l17-8q-3 15-17 17z") +
        shape("#84c94a", "M18 29q0-14 14-14t14 14q0 13-14 13T18 29z") +
        shape("#ffe45c", "M22 25l9 3q-1 5-5 4t-4-7zM44 25l-9 3q1 5 5 4t4-7z") +
        dot("#17101c", 28, 29.5, 1.4) +
        dot("#17101c", 40, 29.5, 1.4) +
        shape("#fff", "M26 35q7 2 14 0-2 5-7 4t-7-4z"),
    ),
  },
  {
    name: "Troll",
    colour: "#86b6ff",
    blurb: "Strong, but every trap bites. Find them before they find you.",
    picture: drawn(
      legs("#5a7fa8", 50) +
        shape("#8b5e34", "M51 44l-1-24q-1-13 6-13t6 12l-6 26z") +
        shape("#7aa3cf", "M11 34q0-15 21-15t20 15l5 7a5 5 0 0 1-8 5l-2-3q-1 10-15 10t-16-11l-1 6a5 5 0 0 1-10-2z") +
        patch("#a9c8e6", "M23 40q9-7 19 0 0 9-10 9t-9-9z") +
        shape("#6b4426", "M17 47q15 5 30 0l-2 8-7-1-5 4-6-4-8 1z") +
        shape("#c9532f", "M26 12l1-8 5 4 4-6 2 7 5-2-2 7z") +
        shape("#7aa3cf", "M22 20q0-10 11-10t11 10l2 6q0 8-13 8t-13-8z") +
        shape("#fff6dd", "M24 29l1-8 4 8zM42 29l-1-8-4 8z") +
        shape("none", "M24 29h18M26 16l5 2M41 16l-5 2") +
        dot("#ffdd55", 29.5, 20, 1.6) +
        dot("#ffdd55", 37.5, 20, 1.6),
    ),
  },
  {
    name: "Ranger",
    colour: "#5fe0c0",
    blurb: "Disarms one trap in two. Outlast them, then strike.",
    picture: drawn(
      shape("#1c6b5a", "M24 26Q13 40 12 56l16-2z") +
        legs("#5b3d26", 48) +
        shape("#2f9c82", "M23 29h18l3 22H20z") +
        shape("#6b4426", "M21 42h22v4H21z") +
        shape("#b9803f", "M47 14q17 21 0 44 11-23 0-44z") +
        `<path stroke="#efe3c8" stroke-width="1" d="M47 15v42"/>` +
        shape("#2f9c82", "M38 32l13 2v5l-13 1z") +
        dot("#f0c39a", 53, 36.5, 3) +
        shape("#23806b", "M20 22Q20 10 25 3q20 4 20 19 0 10-12 11t-13-11z") +
        shape("#f0c39a", "M27 21q2-7 8-7t8 7q0 8-8 8t-8-8z") +
        shape("#1c6b5a", "M27 24h16q-1 7-8 7t-8-7z") +
        dot("#17101c", 33, 20.5, 1.4) +
        dot("#17101c", 39.5, 20.5, 1.4),
    ),
  },
  {
    name: "Paladin",
    colour: "#ffd35c",
    blurb: "Fears no trap. Only a fight can wear that armour down.",
    picture: drawn(
      legs("#9aa6b8", 48) +
        shape("#f1f5fb", "M50 36V10l3-6 3 6v26z") +
        shape("#e8b63a", "M46 36h14v3H46z") +
        shape("#c3cdda", "M21 29h22l12 11-2 5-10-5 1 11H20z") +
        shape("#f6efdd", "M26 31h13l1 23-8 2-7-2z") +
        shape("#d9443c", "M31 10Q27 0 15 4q6 2 5 9 5-4 11-3z") +
        shape("#d5dde8", "M22 20q0-11 11-11t11 11v8q-11 6-22 0z") +
        patch("#17101c", "M27 18h17v4h-7v6h-3v-6h-7z") +
        shape("#e8b63a", "M9 31l11-3 11 3q1 17-11 24Q8 48 9 31z") +
        patch("#fff8e0", "M20 33l2.2 5.8L28 41l-5.8 2.2L20 49l-2.2-5.8L12 41l5.8-2.2z"),
    ),
  },
];

export function character(seat: number): Character {
  return CAST[seat] ?? { name: "", colour: "", blurb: "", picture: "" };
}

/** As pixels, since a canvas would trace the drawing afresh on every frame. Each is blank until `spritesReady`. */
export const SPRITES = CAST.map(() => Object.assign(document.createElement("canvas"), { width: 128, height: 128 }));
export const spritesReady = Promise.all(
  CAST.map(async ({ picture }, seat) => {
    const image = Object.assign(new Image(), { src: picture });
    await image.decode();
    SPRITES[seat]?.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0);
  }),
);
