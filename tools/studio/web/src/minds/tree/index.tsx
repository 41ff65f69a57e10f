import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { brief } from "../../debugger/Coverage";
import { EditButton, SourceLink } from "../../debugger/links";
import { StudioContext } from "../../debugger/probe";
import type { DebugView, NodeView } from "../../generated/tree";
import { Prose } from "../../shell/ProblemList";
import type { EngineView, MindProps } from "../engines";
import { useFolding } from "../folding";
import { Inner, innerOf } from "../Inner";
import "./tree.css";

/** A tree with more nodes than this starts with its idle branches folded. */
const LARGE = 24;

/** In a sign as well as a colour. */
const STATUSES: Record<NodeView["status"], string> = {
  idle: "",
  running: "●",
  success: "✓",
  failure: "✕",
  skipped: "↷",
  halted: "■",
};

/** The signs that drawings of trees usually have. */
function signOf({ kind, children, isCondition }: NodeView): string {
  if (children.length === 0) return isCondition ? "◦" : "▪";
  if (kind.includes("Sequence")) return "→";
  if (kind.includes("Fallback")) return "?";
  if (kind.includes("Parallel")) return "⇉";
  if (kind.includes("SubTree")) return "⊞";
  return children.length === 1 ? "◇" : "◈";
}

function detailOf({ kind, label, attributes }: NodeView): string {
  const written = attributes.filter(([, value]) => value !== label).map(([name, value]) => `${name} ${value}`);
  return [...(kind === label || kind === "ScriptCondition" ? [] : [kind]), ...written].join(" · ");
}

function Tree({ state }: MindProps): JSX.Element {
  const { file, nodes, blackboard } = state as DebugView;
  const studio = useContext(StudioContext);
  const [inspected, inspect] = useState<number | null>(null);
  const folding = useFolding(nodes.length > LARGE);
  const counts = studio?.probe.covered.value?.coverage.counts ?? [];
  const usesFirst = (users: string[]): number => {
    const own = nodes.flatMap((node, index) => (users.includes(node.id) ? index : []));
    return own.find((index) => nodes[index]?.status === "running") ?? own[0] ?? 0;
  };
  const inner = innerOf(state).map((mind) => ({ mind, at: usesFirst(mind.users) }));

  const branch = (index: number): JSX.Element | null => {
    const node = nodes[index];
    if (!node) return null;
    const { id, label, place, status, children, wasTicked } = node;
    const isFolded = folding.isFolded(index, index > 0 && status !== "running");
    const runs = counts.find(({ part }) => part.id === id && part.source.file === place.file)?.runs;
    const minds = inner.filter(({ at }) => at === index).map(({ mind }) => mind);
    const marks = { ticked: wasTicked, leaf: children.length === 0, condition: node.isCondition, never: runs === 0 };
    const classes = Object.entries(marks).flatMap(([name, isSet]) => (isSet ? name : []));
    return (
      <li key={index} class={`${status} ${classes.join(" ")}`}>
        <div class="row">
          <button
            type="button"
            class="node"
            aria-pressed={index === inspected}
            aria-label={`${label}, ${status}`}
            onClick={() => inspect(index === inspected ? null : index)}
          >
            <i>{signOf(node)}</i> <span>{label}</span> {STATUSES[status] && <b>{STATUSES[status]}</b>}
          </button>
          {(children.length > 0 || minds.length > 0) && folding.handle(index, label, isFolded)}
          <small title={detailOf(node)}>{detailOf(node)}</small>
          {runs !== undefined && <data value={runs}>{brief(runs)}</data>}
        </div>
        {index === inspected && <Details node={node} />}
        {!isFolded && children.length > 0 && <ul>{children.map(branch)}</ul>}
        {!isFolded && <Inner minds={minds} />}
      </li>
    );
  };

  return (
    <section class="behaviour-tree">
      <h3>
        <span>
          Tree <small>{file}</small>
        </span>
        <EditButton
          place={
            (nodes[inspected ?? -1] ?? nodes.findLast((it) => it.status === "running"))?.place ?? { file, line: 1 }
          }
        />
        {folding.button}
      </h3>
      <ul class="branches" aria-label="The tree">
        {branch(0)}
      </ul>
      <p class="variables">
        {blackboard.map(({ name, value }, index) => (
          <span key={name + index} class="reading">
            {name} <b>{value}</b>
          </span>
        ))}
      </p>
    </section>
  );
}

/** What is written on a node, and the last that was said of it. */
function Details({ node: { id, place, status, attributes } }: { node: NodeView }): JSX.Element {
  const mind = useContext(StudioContext)?.mind.value;
  const said = [...(mind?.latest ? [mind.latest] : []), ...(mind?.history ?? [])].flatMap(({ tick, options }) =>
    options
      .filter((option) => option.id === id && option.place?.file === place.file)
      .map((option) => ({ tick, option })),
  )[0];
  return (
    <div class="details">
      <p>
        <b>{status}</b> <SourceLink place={place} />
      </p>
      {said && (
        <p>
          At tick {said.tick} it {said.option.status === "chosen" ? "started" : "did not run"}:{" "}
          <Prose text={said.option.reason} />.
        </p>
      )}
      {attributes.map(([name, value]) => (
        <p key={name}>
          {name} <code>{value}</code>
        </p>
      ))}
    </div>
  );
}

export const tree: EngineView = {
  View: Tree,
  caption: (state) => (state as DebugView).doing ?? "",
  blocked: null,
  chosen: "Last started",
  isMinor: (state, id) =>
    (state as DebugView).nodes.some(
      (node, index) => node.id === id && (index === 0 || node.isCondition || node.label === node.kind),
    ),
  holdsInner: true,
};
