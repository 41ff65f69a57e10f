import type { JSX } from "preact";
import type { CurveView } from "../../generated/lottery";
import { short } from "./numbers";

/** An input, and the factor that it gives. */
export type Point = [number, number];

/** `weighed` is the point of the last draw, and `present` the agent's now. */
export function Curve({
  curve: { factor, input, points },
  present,
  weighed,
}: {
  curve: CurveView;
  present: Point | null;
  weighed: Point | null;
}): JSX.Element {
  const [least, most] = [points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 1];
  const top = Math.max(...points.map(([, value]) => value)) || 1;
  // A curve is level beyond its ends, so an input out there is drawn at the edge.
  const x = (value: number): number => 100 * Math.min(Math.max((value - least) / (most - least), 0), 1);
  const y = (value: number): number => 100 * (1 - value / top);
  const line = points.map(([at, value]) => `${x(at)},${y(value)}`).join(" ");
  const dot = present ?? weighed;
  const ring = present && weighed && x(present[0]) !== x(weighed[0]) ? weighed : null;
  const told = dot ? `${input} is ${short(dot[0], 3)}, which gives ${short(dot[1])}` : `${input} was not read`;
  return (
    <figure class={`curve ${dot ? "" : "unread"}`} aria-label={`${factor}: ${told}`}>
      <figcaption>
        <span title={factor}>{factor}</span> <b>{dot && `×${short(dot[1])}`}</b>
      </figcaption>
      <svg role="img">
        <title>{`${told}; the top is ${short(top)}`}</title>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,100 ${line} 100,100`} />
          <polyline points={line} />
          {dot && <path d={`M${x(dot[0])},100 V${y(dot[1])} H0`} />}
        </svg>
        {ring && <circle class="weighed" cx={`${x(ring[0])}%`} cy={`${y(ring[1])}%`} r="3" />}
        {dot && <circle class="present" cx={`${x(dot[0])}%`} cy={`${y(dot[1])}%`} r="3.5" />}
      </svg>
      <p class="axis">
        <small>{short(least, 3)}</small>
        <span title={input}>{input}</span>
        {dot && <b>{short(dot[0], 3)}</b>}
        <small>{short(most, 3)}</small>
      </p>
    </figure>
  );
}
