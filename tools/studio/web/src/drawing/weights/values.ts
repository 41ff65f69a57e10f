import type { Entry, Value } from "../../generated/drawing";

const SHARED_TABLES = ["abilities", "dials"];
const OPTION_KEYS = ["needs", "when", "boosts"];

export function entriesOf(value: Value | undefined): Entry[] | null {
  return typeof value === "object" && !Array.isArray(value) ? value.entries : null;
}

export function valueAt(entries: Entry[] | null, ...path: string[]): Value | undefined {
  const [key, ...rest] = path;
  const found = entries?.find((entry) => entry.key === key)?.value;
  return rest.length === 0 ? found : valueAt(entriesOf(found), ...rest);
}

export function tableOf(values: Record<string, Value>): Value {
  return { entries: Object.entries(values).map(([key, value]) => ({ key, value })) };
}

export function lotteriesOf(file: Entry[]): Entry[] {
  return file.filter(({ key, value }) => entriesOf(value) && !SHARED_TABLES.includes(key));
}

export function optionsOf(lottery: Value | undefined): Entry[] {
  return entriesOf(lottery)?.filter(({ key, value }) => entriesOf(value) && key !== "scenarios") ?? [];
}

export function factorsOf(option: Value | undefined): Entry[] {
  const isOwn = ({ key, value }: Entry): boolean =>
    OPTION_KEYS.includes(key) || (key === "cooldown" && !!entriesOf(value));
  return entriesOf(option)?.filter((entry) => !isOwn(entry)) ?? [];
}

/** As a field shows it. */
export function spelt(value: Value | undefined): string {
  return typeof value === "number" || typeof value === "string" ? String(value) : "";
}

/** A number if it reads as one, and else an expression. */
export function typedValue(text: string): Value {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : text;
}
