/** The structs of `cunning.h`, as they lie in WebAssembly's memory. A test holds their fields to the header. */

type Scalar = "u32" | "i32" | "u64" | "f32" | "f64" | "bool";
/** A struct or an array inside another is reached by its offset. */
type Block = { size: number; alignment: number };

export interface Layout<Fields extends Record<string, Scalar | Block> = Record<string, Scalar | Block>> extends Block {
  fields: Fields;
  at: Record<keyof Fields, number>;
}

const SIZES = { u32: 4, i32: 4, u64: 8, f32: 4, f64: 8, bool: 1 };

function struct<const Fields extends Record<string, Scalar | Block>>(fields: Fields): Layout<Fields> {
  const at: Record<string, number> = {};
  let [size, widest] = [0, 1];
  for (const [name, field] of Object.entries(fields)) {
    const own = typeof field === "string" ? array(field, 1) : field;
    at[name] = Math.ceil(size / own.alignment) * own.alignment;
    [size, widest] = [at[name] + own.size, Math.max(widest, own.alignment)];
  }
  return { fields, at: at as Layout<Fields>["at"], size: Math.ceil(size / widest) * widest, alignment: widest };
}

function array(of: Scalar, count: number): Block {
  return { size: SIZES[of] * count, alignment: SIZES[of] };
}

const pointer = "u32";

export const Value = struct({
  type: "u32",
  count: "u32",
  number: "f64",
  handle: "u64",
  vector: array("f32", 3),
  boolean: "bool",
  text: pointer,
  items: pointer,
});
export const Field = struct({ name: pointer, value: Value });
export const Bytes = struct({ data: pointer, count: "u32" });
export const File = struct({ name: pointer, text: pointer });
export const Call = struct({
  agent: "u64",
  action: "u64",
  phase: "u32",
  progress: "u32",
  result: Value,
  arguments: pointer,
  node: pointer,
  count: "u32",
});
export const Node = struct({
  now: "f64",
  memory: array("f64", 4),
  children: "u32",
  child: "i32",
  answer: "u32",
  order: "u32",
  label: pointer,
  ports: pointer,
  count: "u32",
});
export const Agent = struct({
  handle: "u64",
  endless_after: "u64",
  most_memory: "u64",
  steps_a_turn: "u32",
  brain_count: "u32",
  name: pointer,
  brains: pointer,
  parameters: pointer,
  parameter_count: "u32",
});
export const Action = struct({ agent: "u64", id: "u64", word: "u32", phase: "u32", arguments: array("f64", 12) });
export const Actions = struct({ items: pointer, count: "u32" });
export const Reply = struct({ result: Value, progress: "u32", who: pointer, call: pointer });
export const Report = struct({
  agent: "u64",
  kind: "u32",
  line: "u32",
  about: pointer,
  text: pointer,
  file: pointer,
  json: pointer,
  reply: pointer,
});
export const Reports = struct({ items: pointer, count: "u32" });
export const Ticket = struct({ option: pointer, name: pointer, facts: pointer, count: "u32" });
export const Remap = struct({ saved: "u64", now: "u64" });
export const RecordOptions = struct({
  memory: "u32",
  most_brains: "u32",
  game: pointer,
  fault_folder: pointer,
  always: pointer,
  always_count: "u32",
});
export const Shape = struct({
  agent: "u64",
  kind: "u32",
  colour: "u32",
  size: "f32",
  angle: "f32",
  count: "u32",
  has_agent: "bool",
  points: pointer,
  text: pointer,
});
