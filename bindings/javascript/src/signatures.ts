/** The TypeScript types that a word's signature spells, so that its function is checked against it. */

import type { Value, Vector } from "./values.js";

type Trim<Text> = Text extends ` ${infer Rest}` | `${infer Rest} ` ? Trim<Rest> : Text;

type Choices<Text> = Text extends `${string}'${infer Choice}'${infer Rest}` ? Choice | Choices<Rest> : never;

interface Types {
  number: number;
  boolean: boolean;
  string: string;
  vector: Vector;
  handle: number | null;
}

type TypeOf<Text> = Trim<Text> extends keyof Types ? Types[Trim<Text>] : Choices<Text>;

type Parameter<Text> =
  Trim<Text> extends "" | `out ${string}` ? [] : Text extends `${string}:${infer Type}` ? [TypeOf<Type>] : [Value];

type List<Text> = Text extends `${infer First},${infer Rest}` ? [...Parameter<First>, ...List<Rest>] : Parameter<Text>;

/** What the function of `walkTo(place: vector, pace: number)` takes after its first parameter. */
export type ArgumentsOf<Signature extends string> = string extends Signature
  ? Value[]
  : Signature extends `${string}(${infer Text})${string}`
    ? List<Text>
    : [];

/** What that of `health: number` or `distanceTo(who: handle): number` gives. */
export type ResultOf<Signature extends string> = Signature extends `${string}):${infer Type}`
  ? TypeOf<Type>
  : Signature extends `${string}:${infer Type}`
    ? TypeOf<Type>
    : Value;
