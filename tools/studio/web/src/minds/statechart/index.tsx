import type { JSX } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { brief, countsIn } from "../../debugger/Coverage";
import { EditButton, SourceLink } from "../../debugger/links";
import { StudioContext } from "../../debugger/probe";
import type { Count } from "../../generated/debugger";
import type { DebugView, StateView, TransitionView } from "../../generated/statechart";
import type { EngineView, MindProps } from "../engines";
import { useFolding } from "../folding";
import { Inner, innerOf } from "../Inner";
import { type Arrow, drawArrows } from "./arrows";
import { Viewport } from "./Viewport";
import "./statechart.css";

const ARROWS_SHOWN = 3;
/** A chart with more states than this starts with all but the active ones folded. */
const LARGE = 60;

function isLeaf(state: StateView): boolean {
  return state.kind !== "compound" && state.kind !== "parallel";
}

function Chart({ state, tick, ticksPerSecond }: MindProps): JSX.Element {
  const picture = state as DebugView;
  const [inspected, inspect] = useState<string | null>(null);
  const boxes = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);

  const folding = useFolding(picture.states.length > LARGE);
  const counts = countsIn(useContext(StudioContext)?.probe.covered.value ?? null, picture.file);

  const isFolded = (each: StateView): boolean => !isLeaf(each) && folding.isFolded(each.id, !each.active);
  /** The state itself, or the outermost folded one that hides it. */
  const inSight = (index: number): number => {
    const parent = picture.states[index]?.parent ?? 0;
    const [above, holder] = [parent === 0 ? 0 : inSight(parent), picture.states[parent]];
    return parent !== 0 && holder && (above !== parent || isFolded(holder)) ? above : index;
  };
  const recent = picture.recent.slice(-ARROWS_SHOWN).flatMap((taken) => picture.transitions[taken.transition] ?? []);
  const exits = picture.transitions.filter((transition) => picture.states[transition.source]?.id === inspected);
  const arrows = (inspected ? exits : recent).flatMap(({ source, targets }, index, all): Arrow[] =>
    targets.map((target) => ({
      source: inSight(source),
      target: inSight(target),
      colour: inspected ? "#6cc7ff" : "#ffe9b8",
      strength: inspected ? 1 : 0.55 ** (all.length - 1 - index),
    })),
  );
  const layout = JSON.stringify([arrows, picture.states.map((each) => each.id + each.parent + isFolded(each))]);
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
      const runs = counts.find(({ part }) => part.kind === "state" && part.name === child.id)?.runs;
      const { active, initial } = child;
      const minds = innerOf(state).filter(({ users }) => users[0] === child.id);
      const marks = {
        active,
        invoking: minds.length > 0,
        initial,
        left: left.has(index),
        leaf: isLeaf(child),
        folded: isFolded(child),
        never: runs === 0,
      };
      const classes = Object.entries(marks).flatMap(([name, isSet]) => (isSet ? name : []));
      return (
        <div key={child.id} class={`state ${child.kind} ${classes.join(" ")}`} data-state={index}>
          <button
            type="button"
            class={child.id === inspected ? "inspected" : ""}
            title={`${picture.file}:${child.line}`}
            aria-current={active}
            onClick={() => inspect(child.id === inspected ? null : child.id)}
          >
            {child.id}
            {runs !== undefined && <data value={runs}> {brief(runs)}</data>}
          </button>
          {!isLeaf(child) && folding.handle(child.id, child.id, marks.folded)}
          {!isLeaf(child) && !marks.folded && <div class="inner">{childrenOf(index)}</div>}
          <Inner minds={minds} />
        </div>
      );
    });

  return (
    <section class="statechart">
      <Viewport
        tools={
          <>
            <span>
              Chart {picture.stopped && <b>stopped</b>} <small>{picture.file}</small>
            </span>
            <EditButton
              place={{
                file: picture.file,
                line: picture.states.findLast((it) => (inspected ? it.id === inspected : it.active))?.line ?? 1,
              }}
            />
            {folding.button}
          </>
        }
      >
        <div class="inner" ref={boxes}>
          {childrenOf(0)}
          <canvas ref={canvas} />
        </div>
      </Viewport>
      <Inner minds={innerOf(state).filter(({ users }) => users.length === 0)} />
      {inspected && <Exits picture={picture} from={inspected} exits={exits} counts={counts} />}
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

interface ExitsProps {
  picture: DebugView;
  from: string;
  exits: TransitionView[];
  counts: Count[];
}

function Exits({ picture, from, exits, counts }: ExitsProps): JSX.Element {
  const ran = (id: string): string => {
    const count = counts.find(({ part }) => part.id === id);
    return count ? brief(count.runs) : "";
  };
  return (
    <ul class="exits">
      {exits.length === 0 && <li>{from} has no transitions of its own.</li>}
      {exits.map(({ id, targets, event, condition, line }) => (
        <li key={id}>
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
          <SourceLink place={{ file: picture.file, line }} /> <b>{ran(id)}</b>
        </li>
      ))}
    </ul>
  );
}

export const statechart: EngineView = {
  View: Chart,
  caption: (state) =>
    (state as DebugView).states.flatMap((each) => (each.active && isLeaf(each) ? each.id : [])).join(" + "),
  blocked: "Guards that said no",
  chosen: "Last transitions",
  holdsInner: true,
};
