import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { short } from "../../minds/lottery/numbers";
import type { Point } from "../items";
import { type Curve, factorAt, type Handle, handlesOf } from "./curves";

const [WIDTH, HEIGHT, INSET, SEGMENTS] = [240, 96, 10, 48];
const KEYS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

interface Props {
  name: string;
  curve: Curve;
  /** The agent's, or NaN. */
  input: number;
  /** Called as it is dragged, and then once more when it is let go. */
  change(curve: Curve, isDone: boolean): void;
}

/** The inputs and the factors that are in sight, with room to drag past them. */
function reachOf(curve: Curve): { least: number; most: number; top: number } {
  const points = handlesOf(curve).map(({ at }) => at);
  const [least, most] = [Math.min(...points.map(([x]) => x)), Math.max(...points.map(([x]) => x))];
  const spare = (most - least) / 8 || 1;
  const top = 1.25 * Math.max(...points.map(([, y]) => y)) || 1;
  return points.length > 0 ? { least: least - spare, most: most + spare, top } : { least: 0, most: 1, top: 1 };
}

/** A round step of which a length has from 20 to 200. */
function stepFor(length: number): number {
  return 10 ** Math.floor(Math.log10(length / 20));
}

export function CurveEditor({ name, curve, input, change }: Props): JSX.Element {
  // A scale that followed the curve would run from under the hand.
  const held = useRef<ReturnType<typeof reachOf> | null>(null);
  const { least, most, top } = held.current ?? reachOf(curve);
  const x = (value: number): number => INSET + ((WIDTH - 2 * INSET) * (value - least)) / (most - least);
  const y = (value: number): number => HEIGHT - INSET - ((HEIGHT - 2 * INSET) * value) / top;
  const steps: Point = [stepFor(most - least), stepFor(top)];
  const rounded = ([across, up]: Point): Point => {
    const round = (value: number, step: number): number => Number((Math.round(value / step) * step).toPrecision(12));
    return [round(across, steps[0]), Math.max(0, round(up, steps[1]))];
  };
  const under = (event: MouseEvent): Point => {
    const box = (event.currentTarget as Element).closest("svg")?.getBoundingClientRect() ?? new DOMRect();
    const across = (((event.clientX - box.left) * WIDTH) / box.width - INSET) / (WIDTH - 2 * INSET);
    const up = (HEIGHT - INSET - ((event.clientY - box.top) * WIDTH) / box.width) / (HEIGHT - 2 * INSET);
    return rounded([least + across * (most - least), up * top]);
  };
  const hold = (curve: Curve): void => {
    held.current = { least, most, top };
    change(curve, false);
  };
  const release = (): void => {
    if (held.current) change(curve, true);
    held.current = null;
  };
  const add = (point: Point): void => {
    if (curve.kind !== "points" || curve.points.some(([at]) => at === point[0])) return;
    change({ ...curve, points: [...curve.points, point].sort((a, b) => a[0] - b[0]) }, true);
  };
  const onKeyDown = (event: KeyboardEvent, { at, moved }: Handle, index: number): void => {
    const [arrow, stride, next] = [KEYS[event.key], event.shiftKey ? 10 : 1, curve.points[index + 1]];
    if (arrow) {
      const to = rounded([at[0] + arrow[0] * steps[0] * stride, at[1] + arrow[1] * steps[1] * stride]);
      hold(moved([arrow[0] ? to[0] : at[0], arrow[1] ? to[1] : at[1]], steps[0]));
    } else if (["Delete", "Backspace"].includes(event.key) && curve.kind === "points" && curve.points.length > 2)
      change({ ...curve, points: curve.points.toSpliced(index, 1) }, true);
    else if (event.key === "+" && next) add(rounded([(at[0] + next[0]) / 2, (at[1] + next[1]) / 2]));
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const handles = handlesOf(curve);
  const inputs = Array.from({ length: SEGMENTS + 1 }, (_, step) => least + ((most - least) * step) / SEGMENTS);
  const through = [...inputs, ...handles.map(({ at }) => at[0])].sort((a, b) => a - b);
  const line = through.map((at) => `${x(at)},${y(factorAt(curve, at) || 0)}`).join(" ");
  const present = Math.min(Math.max(input, least), most);
  return (
    <svg class="curve-editor" viewBox={`0 0 ${WIDTH} ${HEIGHT + 8}`} onDblClick={(event) => add(under(event))}>
      <title>{curve.kind === "points" ? "Drag a point, or double-click to add one" : "Drag a point"}</title>
      <polygon points={`${x(least)},${y(0)} ${line} ${x(most)},${y(0)}`} />
      <polyline points={line} />
      {Number.isFinite(input) && <path class="present" d={`M${x(present)} ${y(0)}V${y(factorAt(curve, input))}`} />}
      {Number.isFinite(input) && <circle class="present" cx={x(present)} cy={y(factorAt(curve, input))} r="3" />}
      {handles.map((handle, index) => (
        <g key={handle.name}>
          <text x={x(handle.at[0])} y={HEIGHT + 4}>
            {handle.name !== "exponent" && short(handle.at[0], 3)}
          </text>
          <text x={x(handle.at[0])} y={Math.max(8, y(handle.at[1]) - 9)}>
            ×{short(handle.at[1], 3)}
          </text>
          <circle
            class="handle"
            role="slider"
            tabindex={0}
            aria-label={`${name}, ${handle.name}`}
            aria-valuenow={handle.at[1]}
            aria-valuetext={`${short(handle.at[0], 3)} gives ${short(handle.at[1], 3)}`}
            cx={x(handle.at[0])}
            cy={y(handle.at[1])}
            r="5.5"
            onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
            onPointerMove={(event) =>
              event.currentTarget.hasPointerCapture(event.pointerId) && hold(handle.moved(under(event), steps[0]))
            }
            onLostPointerCapture={release}
            onKeyDown={(event) => onKeyDown(event, handle, index)}
            onKeyUp={release}
          />
        </g>
      ))}
    </svg>
  );
}
