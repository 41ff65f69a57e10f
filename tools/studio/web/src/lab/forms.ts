import type { Job } from "../generated/lab";
import type { Task } from "../generated/messages";

export type Kind = Job["kind"] | "experiment";
export type Values = Record<string, string>;

interface Field {
  name: string;
  label: string;
  /** One entry a line. */
  isList?: boolean;
}

interface Form {
  about: string;
  fields: Field[];
}

const SHARED: Field[] = [
  { name: "set", label: "Rule changes, as key=value", isList: true },
  { name: "seed", label: "First seed" },
  { name: "series", label: "Matches in a learner's series" },
];

export const FORMS: Record<Kind, Form> = {
  tournament: {
    about: "Every pair plays the same seeds from both sides. Gives ratings and the payoff matrix.",
    fields: [
      { name: "brains", label: "Brains", isList: true },
      { name: "seeds", label: "Seeds for each pair (empty for the usual)" },
      ...SHARED,
    ],
  },
  compare: {
    about: "Plays until it can tell which is stronger, or that they are within 5 points.",
    fields: [{ name: "a", label: "Brain" }, { name: "b", label: "Against" }, ...SHARED],
  },
  calibrate: {
    about:
      "Finds the value of an option that gives a wanted score, and checks it on fresh seeds. With no target, it measures the curve for an adaptive opponent.",
    fields: [
      { name: "tuned", label: "Brain" },
      { name: "option", label: "Option" },
      { name: "against", label: "Against" },
      { name: "target", label: "Target, from 0 to 1 (empty for a curve)" },
      ...SHARED,
    ],
  },
  balance: {
    about: "Searches for rules under which every strategy is worth playing.",
    fields: [
      { name: "strategies", label: "Strategies", isList: true },
      { name: "vary", label: "Values to vary, as key=low..high", isList: true },
      { name: "keep", label: "A brain that must keep its record" },
      { name: "require", label: "Measures to hold, as name=low..high", isList: true },
      { name: "generations", label: "Generations" },
      ...SHARED,
    ],
  },
  experiment: {
    about: "Runs grids of brains, options and rules, with learning curves and the game's own measures.",
    fields: [{ name: "text", label: "The experiment, in TOML", isList: true }],
  },
};

/** Throws a message for a field that is not a number. */
export function taskOf(kind: Kind, game: string, values: Values): Task {
  const text = (name: string): string => values[name]?.trim() ?? "";
  const list = (name: string): string[] =>
    text(name)
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const number = (name: string, isWhole = true): number => {
    const value = text(name) === "" ? Number.NaN : Number(text(name));
    if (value >= 0 && value < 2 ** 32 && (!isWhole || Number.isInteger(value))) return value;
    const label = FORMS[kind].fields.find((field) => field.name === name)?.label;
    throw new Error(`“${label}” needs a ${isWhole ? "whole " : ""}number, 0 or more`);
  };
  if (kind === "experiment") return { type: "experiment", name: "experiment", text: values.text ?? "" };
  const jobs: { [K in Job["kind"]]: () => Extract<Job, { kind: K }> } = {
    tournament: () => ({ kind: "tournament", brains: list("brains"), seeds: text("seeds") ? number("seeds") : null }),
    compare: () => ({ kind: "compare", a: text("a"), b: text("b") }),
    calibrate: () => ({
      kind: "calibrate",
      brain: text("tuned"),
      option: text("option"),
      against: text("against") || null,
      target: text("target") ? number("target", false) : null,
    }),
    balance: () => ({
      kind: "balance",
      brains: list("strategies"),
      vary: list("vary"),
      keep: text("keep") || null,
      require: list("require"),
      generations: number("generations"),
    }),
  };
  return { type: "job", game, set: list("set"), seed: number("seed"), series: number("series"), job: jobs[kind]() };
}
