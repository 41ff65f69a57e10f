import type { GameInfo } from "../generated/core";
import type { ProgramOutline } from "../generated/lab";

/** A game as the forms need it: a shipped one, or the program in the studio's folder. */
export interface LabGame {
  label: string;
  /** What a job or an experiment calls it. */
  name: string;
  /** Only a program has one. */
  command: string[] | null;
  /** The brain to measure others against. */
  opponent: string;
  /** `numbers` are the options that `calibrate` can search. */
  brains: { name: string; summary: string; options: string[]; numbers: string[] }[];
}

export function ofShipped({ name, seats, brains }: GameInfo): LabGame {
  return {
    label: name,
    name,
    command: null,
    opponent: seats[1]?.defaultBrain ?? "",
    brains: brains.map(({ name: brain, summary, options }) => ({
      name: brain,
      summary,
      options: options.map((option) => option.name),
      numbers: options.filter(({ values }) => values.kind === "number").map((option) => option.name),
    })),
  };
}

export function ofProgram({ name, command, seats, brains }: ProgramOutline): LabGame {
  const seatsOf = (brain: string): string[] => seats.filter(([, fit]) => fit.includes(brain)).map(([seat]) => seat);
  return {
    label: `${name} (this folder)`,
    name: ".",
    command,
    opponent: (seats[1] ?? seats[0])?.[1][0] ?? "",
    brains: brains.map(([brain, options]) => ({
      name: brain,
      summary: `Plays as ${seatsOf(brain).join(" or ")}.`,
      options,
      numbers: options,
    })),
  };
}
