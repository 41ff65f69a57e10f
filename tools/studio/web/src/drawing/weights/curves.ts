import type { Entry, Value } from "../../generated/drawing";
import type { Point } from "../items";
import { spelt, valueAt } from "./values";

/** A response curve, with the values that the engine gives the keys that are not written. */
export interface Curve {
  kind: string;
  input: string;
  from: number;
  to: number;
  low: number;
  high: number;
  exponent: number;
  midpoint: number;
  steepness: number;
  points: Point[];
}

export function readCurve(entries: Entry[]): Curve {
  const number = (key: string, usual: number): number => {
    const value = valueAt(entries, key);
    return typeof value === "number" ? value : usual;
  };
  const [written, from, to] = [valueAt(entries, "points"), number("from", 0), number("to", 1)];
  const isPoint = (value: Value): value is Point =>
    Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
  return {
    kind: spelt(valueAt(entries, "curve")) || (written ? "points" : "linear"),
    input: spelt(valueAt(entries, "input")).trim(),
    from,
    to,
    low: number("low", 0),
    high: number("high", 1),
    exponent: number("exponent", 1),
    midpoint: number("midpoint", (from + to) / 2),
    steepness: number("steepness", 10),
    points: Array.isArray(written) ? written.filter(isPoint) : [],
  };
}

/** As the engine works it out. */
export function factorAt(curve: Curve, input: number): number {
  const { kind, from, to, low, high, points } = curve;
  if (kind === "points") {
    const next = Math.min(Math.max(points.filter(([at]) => at <= input).length, 1), points.length - 1);
    const [[from, low] = [0, 0], [to, high] = [1, 0]] = [points[next - 1], points[next]];
    return factorAt({ ...curve, kind: "linear", from, to, low, high }, input);
  }
  const share = Math.min(1, Math.max(0, (input - from) / (to - from)));
  const logistic = 1 / (1 + Math.exp(curve.steepness * ((curve.midpoint - from) / (to - from) - share)));
  return low + (high - low) * ({ power: share ** curve.exponent, logistic }[kind] ?? share);
}

/** A point of a curve that can be dragged. */
export interface Handle {
  name: string;
  at: Point;
  /** The curve with it there, as far as that is allowed. `step` is the least distance between two inputs. */
  moved(to: Point, step: number): Curve;
}

export function handlesOf(curve: Curve): Handle[] {
  const { kind, from, to, low, high, midpoint, points } = curve;
  const within = (value: number, least: number, most: number): number =>
    Number(Math.min(Math.max(value, least), most).toPrecision(12));
  if (kind === "points") {
    return points.map((at, index) => ({
      name: `point ${index + 1}`,
      at,
      moved([x, y], step) {
        const [before = -Infinity, after = Infinity] = [points[index - 1]?.[0], points[index + 1]?.[0]];
        const input = after - before < 2 * step ? at[0] : within(x, before + step, after - step);
        return { ...curve, points: points.with(index, [input, y]) };
      },
    }));
  }
  const end = (name: "from" | "to", level: "low" | "high", other: number): Handle => ({
    name,
    at: [curve[name], curve[level]],
    moved([x, y], step) {
      const input = curve[name] < other ? within(x, -Infinity, other - step) : within(x, other + step, Infinity);
      // The middle keeps its share of the way.
      const middle = other + ((midpoint - other) * (input - other)) / (curve[name] - other);
      return { ...curve, [name]: input, [level]: y, midpoint: Number(middle.toPrecision(6)) };
    },
  });
  const middle: Record<string, Handle> = {
    logistic: {
      name: "midpoint",
      at: [midpoint, factorAt(curve, midpoint)],
      moved: ([x]) => ({ ...curve, midpoint: within(x, Math.min(from, to), Math.max(from, to)) }),
    },
    power: {
      name: "exponent",
      at: [(from + to) / 2, factorAt(curve, (from + to) / 2)],
      moved([, y]) {
        const share = high === low ? 0.5 : within((y - low) / (high - low), 0.002, 0.95);
        return { ...curve, exponent: Number((-Math.log2(share)).toPrecision(2)) };
      },
    },
  };
  return [end("from", "low", to), ...(middle[kind] ? [middle[kind]] : []), end("to", "high", from)];
}

/** The keys that a curve of its kind is written with, but for those whose usual values it has. */
export function keysOf(curve: Curve): Record<string, Value> {
  const { kind, input, from, to, low, high, exponent, midpoint, steepness, points } = curve;
  if (kind === "points") return { input, points };
  const isMidway = Math.abs(midpoint - (from + to) / 2) <= 1e-5 * Math.abs(to - from);
  const keys: [string, Value, boolean][] = [
    ["input", input, true],
    ["curve", kind, kind !== "linear"],
    ["from", from, from !== 0],
    ["to", to, to !== 1],
    ["low", low, low !== 0],
    ["high", high, high !== 1],
    ["exponent", exponent, kind === "power"],
    ["midpoint", midpoint, kind === "logistic" && !isMidway],
    ["steepness", steepness, kind === "logistic" && steepness !== 10],
  ];
  return Object.fromEntries(keys.filter(([, , isNeeded]) => isNeeded).map(([key, value]) => [key, value]));
}

/** Between the same two ends. */
export function withKind(curve: Curve, kind: string): Curve {
  const ends = handlesOf(curve).map(({ at }) => at);
  const [[from, low] = [0, 0], [to, high] = [1, 1]] = [ends[0], ends.at(-1)];
  const points = ends.toSorted((a, b) => a[0] - b[0]).filter(([x], index, all) => x !== all[index - 1]?.[0]);
  const rounded = points.map(([x, y]): Point => [x, Number(y.toPrecision(3))]);
  return { ...curve, kind, from, to, low, high, exponent: 2, midpoint: (from + to) / 2, points: rounded };
}
