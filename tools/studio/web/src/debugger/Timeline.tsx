import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LaneView, Mark } from "../generated/debugger";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { clock } from "../shell/Transport";
import { drawLanes, ROW } from "./lanes";

/** In seconds; 0 is the whole match. */
const SPANS = { "3 s": 3, "15 s": 15, "1 min": 60, "5 min": 300, All: 0 };
const PIXELS_A_COLUMN = 3;

/** The lanes come less often than frames, so a span counts for `lag` ticks after its end. */
function doing(lane: LaneView | undefined, tick: number, lag = 0): string {
  return arrowed(lane?.spans.findLast(([start, end]) => start <= tick && tick <= end + lag)?.[2] ?? "");
}

function told(mark: Mark | undefined): string {
  return mark ? `tick ${mark.tick}: ${mark.text}${mark.count > 1 ? `, and ${mark.count - 1} more` : ""}` : "";
}

/** A lane for each agent, and the game's events. */
export function Timeline({ studio, ticksPerSecond }: { studio: Studio; ticksPerSecond: number }): JSX.Element {
  const shown = useLive(studio.probe.lanes, 2 * panelRest())?.window;
  const [tick, selected] = [useLive(studio.frame, panelRest())?.tick ?? 0, useLive(studio.selected)];
  const [[seconds, setSeconds], [width, setWidth], [pointed, point]] = [useState(15), useState(0), useState("")];
  const [track, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (track.current) sizes.observe(track.current);
    return () => {
      sizes.disconnect();
      studio.send({ type: "look", span: null, columns: 0 });
    };
  }, []);
  const [span, columns] = [seconds * ticksPerSecond || null, Math.ceil(width / PIXELS_A_COLUMN)];
  useLayoutEffect(() => studio.send({ type: "look", span, columns }), [span, columns, useLive(studio.match)]);
  useLayoutEffect(() => void (canvas.current && shown && drawLanes(canvas.current, width, shown)), [shown, width]);

  const { from = 0, to = 1, lanes = [], marks = [] } = shown ?? {};
  const [earlier, later] = [marks.findLast((mark) => mark.tick < tick), marks.find((mark) => mark.tick > tick)];
  const lag = studio.frame.value?.paused ? 0 : ticksPerSecond * (studio.frame.value?.speed ?? 1);
  const follow = (event: PointerEvent): void => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const at = Math.round(from + Math.min(1, Math.max(0, (event.clientX - box.x) / width)) * (to - from));
    const lane = lanes[Math.floor((event.clientY - box.y) / ROW) - 1];
    const mark = lane ? undefined : marks.find((each) => (Math.abs(each.tick - at) / (to - from)) * width < 5);
    point(lane ? `tick ${at}: ${lane.name}, ${doing(lane, at) || "not in the game"}` : told(mark));
    if (event.type === "pointerdown") {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      studio.goTo(mark?.tick ?? at, lane?.agent);
    } else if (event.buttons === 1) studio.goTo(at);
  };
  return (
    <section class="timeline" aria-label="Lanes and events">
      <header class="fields">
        <button
          type="button"
          aria-label="Last event"
          disabled={!earlier}
          onClick={() => studio.goTo(earlier?.tick ?? 0)}
        >
          ‹ ◆
        </button>
        <button type="button" aria-label="Next event" disabled={!later} onClick={() => studio.goTo(later?.tick ?? 0)}>
          ◆ ›
        </button>
        <output aria-live="off">{pointed || told(marks.findLast((mark) => mark.tick <= tick))}</output>
        <small>
          {clock(from, ticksPerSecond)} to {clock(to, ticksPerSecond)}
        </small>
        {Object.entries(SPANS).map(([label, length]) => (
          <button type="button" key={label} aria-pressed={length === seconds} onClick={() => setSeconds(length)}>
            {label}
          </button>
        ))}
      </header>
      <div class="lanes">
        <ul>
          <li class="quiet">Events</li>
          {lanes.map((lane) => (
            <li key={lane.agent}>
              <button
                type="button"
                aria-current={lane.agent === selected}
                aria-label={`${lane.name}'s lane: ${doing(lane, tick, lag)}`}
                onClick={() => studio.select(lane.agent, true)}
              >
                {lane.name} <small>{doing(lane, tick, lag)}</small>
              </button>
            </li>
          ))}
        </ul>
        <div class="track" ref={track} onPointerDown={follow} onPointerMove={follow} onPointerLeave={() => point("")}>
          <canvas ref={canvas} />
          <i style={{ left: `${Math.min(1, Math.max(0, (tick - from) / (to - from))) * 100}%` }} />
        </div>
      </div>
    </section>
  );
}
