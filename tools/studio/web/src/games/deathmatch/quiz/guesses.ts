import { folderValues } from "../../../shell/remembered";

export type Kind = "person" | "bot";
export const KINDS: Kind[] = ["person", "bot"];

/** The normal deviate of a 95% interval. */
const Z = 1.96;

function keyOf(shown: Kind, guessed: Kind): string {
  return `deathmatch.quiz.${shown}.${guessed}`;
}

export function countOf(shown: Kind, guessed: Kind): number {
  return folderValues.get<number>(keyOf(shown, guessed), 0);
}

export function count(shown: Kind, guessed: Kind): void {
  folderValues.revise(() => ({ [keyOf(shown, guessed)]: countOf(shown, guessed) + 1 }));
}

export function forget(): void {
  folderValues.revise(() =>
    Object.fromEntries(KINDS.flatMap((shown) => KINDS.map((guessed) => [keyOf(shown, guessed), 0]))),
  );
}

/** Wilson's interval, which stays sound with few guesses and with none wrong. */
export function interval(right: number, all: number): [number, number] {
  if (all === 0) return [0, 1];
  const middle = (right + Z ** 2 / 2) / (all + Z ** 2);
  const margin = (Z * Math.sqrt((right * (all - right)) / all + Z ** 2 / 4)) / (all + Z ** 2);
  return [Math.max(0, middle - margin), Math.min(1, middle + margin)];
}
