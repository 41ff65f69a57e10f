import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Picture, StatePicture, TransitionPicture } from "../../generated/statechart";
import type { EngineView, MindProps } from "../engines";
import { type Arrow, drawArrows } from "./arrows";
import "./statechart.css";

const ARROWS_SHOWN = 3;

function isLeaf(state: StatePicture): boolean {
  return state.kind !== "compound" && state.kind !== "parallel";
}

function Chart({ state, tick, ticksPerSecond }: MindProps): JSX.Element {
  const picture = state as Picture;
  const [inspected, inspect] = useState<string | null>(null);
  const boxes = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);

  const recent = picture.recent.slice(-ARROWS_SHOWN).flatMap((taken) => picture.transitions[taken.transition] ?? []);
  const exits = picture.transitions.filter((transition) => picture.states[transition.source]?.id === inspected);
  const arrows = (inspected ? exits : recent).flatMap(({ source, targets }, index, all): Arrow[] =>
    targets.map((target) => ({
      source,
      target,
      colour: inspected ? "#6cc7ff" : "#ffe9b8",
      strength: inspected ? 1 : 0.55 ** (all.length - 1 - index),
    })),
  );
  const layout = JSON.stringify([arrows, picture.states.map(({ id, parent }) => id + parent)]);
  useLayoutEffect(() => {
    if (!boxes.current) return;
    const draw = (): void => void (canvas.current && drawArrows(canvas.current, arrows));
    const observer = new ResizeObserver(draw);
    observer.observe(boxes.current);
    return () => observer.disconnect();
  }, [layout]);

  const left = new Set(
    picture.recent
      .filter((taken) => tick - taken.tick < ticksPerSecond)
      .map((taken) => picture.transitions[taken.transition]?.source),
  );
  const childrenOf = (parent: number): JSX.Element[] =>
    picture.states.flatMap((child, index) => {
      if (index === 0 || child.parent !== parent) return [];
      const marks = { active: child.active, initial: child.initial, left: left.has(index), leaf: isLeaf(child) };
      const classes = Object.entries(marks).flatMap(([name, isSet]) => (isSet ? name : []));
      return (
        <div key={child.id} class={`state ${child.kind} ${classes.join(" ")}`} data-state={index}>
          <button
            type="button"
            class={child.id === inspected ? "inspected" : ""}
            title={`${picture.file}:${child.line}`}
            onClick={() => inspect(child.id === inspected ? null : child.id)}
          >
            {child.id}
          </button>
          {!isLeaf(child) && <div class="inner">{childrenOf(index)}</div>}
        </div>
      );
    });

  return (
    <section class="statechart">
      <h3>
        <span>Chart {picture.stopped && <b>stopped</b>}</span> <small>{picture.file}</small>
      </h3>
      <div class="inner" ref={boxes}>
        {childrenOf(0)}
        <canvas ref={canvas} />
      </div>
      {inspected && <Exits picture={picture} from={inspected} exits={exits} />}
      <p class="variables">
        {picture.variables.map(({ name, value }) => (
          <span key={name} class="reading">
            {name} <b>{value}</b>
          </span>
        ))}
        {picture.timers.slice(0, 8).map(({ event, seconds }) => (
          <span key={event + seconds} class="reading timer">
            {event} in <b>{seconds.toFixed(2)} s</b>
          </span>
        ))}
      </p>
      {picture.logs.slice(-4).map((log) => (
        <p key={log.tick + log.text} class="log">
          <small>{log.tick}</small> {log.text}
        </p>
      ))}
    </section>
  );
}

function Exits({ picture, from, exits }: { picture: Picture; from: string; exits: TransitionPicture[] }): JSX.Element {
  return (
    <ul class="exits">
      {exits.length === 0 && <li>{from} has no transitions of its own.</li>}
      {exits.map(({ targets, event, condition, line }) => (
        <li key={`${line}${event}${condition}`}>
          <b>→ {targets.map((target) => picture.states[target]?.id).join(" + ") || "stays"}</b>
          {event && (
            <>
              {" "}
              on <code>{event}</code>
            </>
          )}
          {condition && (
            <>
              {" "}
              if <code>{condition}</code>
            </>
          )}{" "}
          <small>line {line}</small>
        </li>
      ))}
    </ul>
  );
}

export const statechart: EngineView = {
  View: Chart,
  caption: (state) =>
    (state as Picture).states.flatMap((each) => (each.active && isLeaf(each) ? each.id : [])).join(" + "),
  blocked: "Guards that said no",
  chosen: "Last transitions",
};
