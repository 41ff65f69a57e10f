import type { Element } from "../../../generated/trainer";

export const INK = "#231a38";
export const CREAM = "#fff6e0";

export const COLOURS: Record<Element, string> = {
  bug: "#a9c93a",
  dark: "#9482b0",
  dragon: "#8388f7",
  electric: "#ffd43b",
  fairy: "#ff9fd6",
  fighting: "#dd5a4f",
  fire: "#ff8a3d",
  flying: "#9cc6ff",
  ghost: "#a98be8",
  grass: "#5fcb62",
  ground: "#cf9a56",
  ice: "#93ecf0",
  normal: "#d9c3a3",
  poison: "#c162d8",
  psychic: "#ff6f95",
  rock: "#ab9d85",
  steel: "#9db3c4",
  water: "#47a6f5",
  none: "#ffffff",
};

export function mix(colour: string, other: string, percent: number): string {
  return `color-mix(in oklab, ${colour}, ${other} ${percent}%)`;
}

/** Numbers from 0 to 1 that are always the same for one name. */
export function genes(name: string): () => number {
  let state = [...name].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 2246822507) + 374761393;
    return ((state >>> 8) & 0xffff) / 0x10000;
  };
}
