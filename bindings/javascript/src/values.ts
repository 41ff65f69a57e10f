/** What passes between a game and a brain. */

import * as layouts from "./layouts.js";
import { CunningError, type Native, NOBODY } from "./native.js";

export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** An entity where no type is declared, as in a term or a parameter, so that it is not taken for a number. */
export class Handle {
  constructor(readonly id: number) {}
}

/** Such as `sees(orc, 2.5)`, for plans and reactions. */
export class Term {
  readonly arguments: Value[];

  constructor(
    readonly name: string,
    ...given: Value[]
  ) {
    this.arguments = given;
  }
}

/** `null` is nobody. Only plans and reactions have lists and terms, and a string inside one is an atom. */
export type Value = number | boolean | string | Vector | Handle | null | Term | Value[];
export type Fields = Record<string, Value>;

export const PROGRESS = ["succeeded", "failed", "running", "skipped", "idle"] as const;
export const PHASES = ["start", "continue", "cancel"] as const;

enum Type {
  None,
  Number,
  Boolean,
  Text,
  Vector,
  Handle,
  List,
  Term,
}

const DEEPEST = 64;
const MOST_PARTS = 1_000_000;
/** Text is copied for each place that has it, so so many of its characters count as a part. */
const CHARACTERS_A_PART = 32;
const { at } = layouts.Value;

/** For one of the library's 64-bit numbers. */
export function wide(id: number | null): bigint {
  if (id === null) return NOBODY;
  if (Number.isSafeInteger(id) && id >= 0) return BigInt(id);
  throw new TypeError(`${String(id)} is not a whole number from 0 to 2⁵³`);
}

/** The library counts too, but only a copy, and arrays that share their items could make that fill the memory. */
function checkSize(whole: Value): void {
  let parts = 0;
  const count = (value: Value, depth: number): void => {
    const text = value instanceof Term ? value.name : typeof value === "string" ? value : "";
    parts += 1 + Math.floor(text.length / CHARACTERS_A_PART);
    if (depth > DEEPEST || parts > MOST_PARTS)
      throw new CunningError(`a term has at most ${DEEPEST} levels and ${MOST_PARTS} parts`, "badArgument");
    const items = value instanceof Term ? value.arguments : value;
    if (Array.isArray(items)) for (const item of items) count(item, depth + 1);
  };
  count(whole, 0);
}

export function writeValue(native: Native, address: number, value: Value, depth = 0): void {
  const write = (fields: Partial<Record<keyof typeof at, number | bigint | boolean>>): void =>
    void native.write(layouts.Value, address, fields);
  if (depth === 0 && (Array.isArray(value) || value instanceof Term)) checkSize(value);
  if (typeof value === "number") write({ type: Type.Number, number: value });
  else if (typeof value === "boolean") write({ type: Type.Boolean, boolean: value });
  else if (typeof value === "string") write({ type: Type.Text, text: native.lendText(value) });
  else if (value === null || value instanceof Handle)
    write({ type: Type.Handle, handle: wide(value ? value.id : null) });
  else if (Array.isArray(value))
    write({ type: Type.List, items: lendValues(native, value, depth + 1), count: value.length });
  else if (value instanceof Term) {
    writeValue(native, address, value.arguments, depth);
    write({ type: Type.Term, text: native.lendText(value.name) });
  } else if ([value?.x, value?.y, value?.z].every((part) => typeof part === "number")) {
    write({ type: Type.Vector });
    for (const [axis, part] of [value.x, value.y, value.z].entries())
      native.data.setFloat32(address + at.vector + 4 * axis, part, true);
  } else throw new TypeError(`${String(value)} is not a value that a brain can have`);
}

export function lendValues(native: Native, values: readonly Value[], depth = 0): number {
  return native.lendAll(layouts.Value, values, (value, address) => writeValue(native, address, value, depth));
}

/** Their address, and how many there are. */
export function lendFields(native: Native, fields: Fields): [number, number] {
  const entries = Object.entries(fields);
  const address = native.lendAll(layouts.Field, entries, ([name, value], address) => {
    native.write(layouts.Field, address, { name: native.lendText(name) });
    writeValue(native, address + layouts.Field.at.value, value);
  });
  return [address, entries.length];
}

/** Where its type `isDeclared`, a handle is a plain number. It is `undefined` if it is not set. */
export function readValue(native: Native, address: number, isDeclared = false): Value | undefined {
  const { data } = native;
  const items = (): Value[] =>
    native.readAll(
      layouts.Value,
      native.u32(address + at.items),
      native.u32(address + at.count),
      (item) => readValue(native, item) ?? null,
    );
  switch (native.u32(address)) {
    case Type.Number:
      return data.getFloat64(address + at.number, true);
    case Type.Boolean:
      return data.getUint8(address + at.boolean) !== 0;
    case Type.Text:
      return isDeclared
        ? native.lastingText(native.u32(address + at.text))
        : native.text(native.u32(address + at.text));
    case Type.Vector: {
      const part = (axis: number): number => data.getFloat32(address + at.vector + 4 * axis, true);
      return { x: part(0), y: part(1), z: part(2) };
    }
    case Type.Handle: {
      const id = native.handle(address + at.handle);
      return isDeclared || id === null ? id : new Handle(id);
    }
    case Type.List:
      return items();
    case Type.Term:
      return new Term(native.text(native.u32(address + at.text)) ?? "", ...items());
  }
  return undefined;
}
