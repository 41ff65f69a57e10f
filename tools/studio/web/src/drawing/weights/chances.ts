import type { Entry, Value } from "../../generated/drawing";
import type { CurveView, Draw, Odds } from "../../generated/lottery";
import { type Curve, factorAt, readCurve } from "./curves";
import { entriesOf, factorsOf, optionsOf, valueAt } from "./values";

/** A lottery's last draw, and the lottery as it was then written. */
export interface LastDraw {
  draw: Draw;
  lottery: Value | undefined;
}

/** How a ticket would stand by the edited file. What only the game could tell is NaN. */
export interface Standing {
  option: string;
  name: string;
  blocked: string | null;
  weight: number;
  chance: number;
  /** Each factor's value, and its curve's input. */
  factors: Map<string, { value: number; input: number }>;
}

/** A curve that is being dragged, and is not in the text yet. */
export interface Dragged {
  path: string[];
  curve: Curve;
}

/** As the engine spells an option's id. */
function idOf(...keys: string[]): string {
  return keys.map((key) => (/[."]/.test(key) ? JSON.stringify(key) : key)).join(".");
}

/**
 * Weighs the last draw's tickets again by the lottery as it is written now. Numbers and curves are worked out here. An
 * expression keeps the value that it had, unless it was edited.
 */
export function standings(
  name: string,
  now: Value,
  last: LastDraw,
  curves: CurveView[],
  dragged: Dragged | null,
): Standing[] {
  const { draw } = last;
  const at = (lottery: Value | undefined, ...path: string[]): Value | undefined => valueAt(entriesOf(lottery), ...path);
  const isSame = (...path: string[]): boolean => at(now, ...path) === at(last.lottery, ...path);
  const formula = (path: string[], then: number | undefined, usual: number): number => {
    const written = at(now, ...path) ?? usual;
    return typeof written === "number" ? written : isSame(...path) ? (then ?? Number.NaN) : Number.NaN;
  };

  const weigh = ({ key: option, value }: Entry, odds: Odds | undefined): Standing => {
    const factors: Standing["factors"] = new Map();
    for (const { key, value: written } of factorsOf(value)) {
      const [then, keys] = [odds?.factors.find((it) => it.name === key), entriesOf(written)];
      const isDragged = dragged?.path.join("\n") === [name, option, key].join("\n");
      const curve = keys && (isDragged ? dragged.curve : readCurve(keys));
      const present = curves.find((it) => it.id === idOf(name, option) && it.input === curve?.input)?.present?.[0];
      const weighed = odds?.factors.find((it) => it.input?.expression === curve?.input)?.input?.value;
      const input = present ?? weighed ?? Number.NaN;
      factors.set(key, { input, value: curve ? factorAt(curve, input) : formula([option, key], then?.value, 1) });
    }
    const lastFactor = odds?.factors.at(-1);
    const isCurrent =
      lastFactor?.name === "inertia" && (odds?.factors.length ?? 0) > factorsOf(at(last.lottery, option)).length;
    const inertia = isCurrent ? 1 + formula(["inertia"], lastFactor.value - 1, 0) : 1;
    const product = [...factors.values()].reduce((product, { value }) => product * Math.max(0, value), inertia);
    const isKnown = isSame(option, "when") && isSame(option, "needs");
    const blocked = isKnown ? (odds?.blocked ?? null) : null;
    const weight = blocked ? 0 : isKnown ? product + (odds?.boost ?? 0) : Number.NaN;
    return { option, name: odds?.name ?? option, blocked, weight, chance: Number.NaN, factors };
  };
  const all = optionsOf(now).flatMap((option) => {
    const tickets = draw.tickets.filter(({ id }) => id === idOf(name, option.key));
    const isNew = at(last.lottery, option.key) === undefined;
    return (tickets.length === 0 && isNew ? [undefined] : tickets).map((odds) => weigh(option, odds));
  });

  const open = all.filter(({ blocked }) => blocked === null);
  const heaviest = Math.max(0, ...open.map(({ weight }) => weight));
  const [floor, cutoff] = [formula(["floor"], draw.floor, 0), formula(["cutoff"], draw.cutoff, 0)];
  if (Number.isNaN(heaviest + floor + cutoff)) return all.map((it) => ({ ...it, chance: it.blocked ? 0 : Number.NaN }));
  for (const it of open) {
    it.weight = Math.max(it.weight < heaviest * Math.min(cutoff, 1) ? 0 : it.weight, heaviest * Math.min(floor, 1));
  }
  const total = open.reduce((sum, { weight }) => sum + weight, 0);
  const best = at(now, "pick") === "best" || total === 0 ? open.find(({ weight }) => weight === heaviest) : null;
  return all.map((it) => ({ ...it, chance: best === null ? it.weight / total : Number(it === best) }));
}
