import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { brief, countsIn } from "../debugger/Coverage";
import { lineMapper } from "../debugger/editor/lines";
import { TickLink } from "../debugger/links";
import type { Problem } from "../generated/core";
import type { Diagram, NodeKind } from "../generated/drawing";
import { Options } from "../minds/Options";
import { useLive } from "../shell/live";
import { Prose } from "../shell/ProblemList";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { AgentOnDiagram } from "./agent";
import { Canvas } from "./Canvas";
import { COMMANDS } from "./commands";
import { DiagramEditor } from "./editor";
import { enter } from "./Field";
import { Inspector } from "./Inspector";
import { isNode, itemAtOffset, lineage, offsetOf } from "./items";
import { Palette } from "./Palette";
import { useSearch } from "./Search";
import type { DrawingSession } from "./session";

/** How long a transition that was taken stays lit. */
const GLOW_TICKS = 45;

interface Props {
  studio: Studio;
  session: DrawingSession;
  diagram: Diagram;
  palette: NodeKind[];
  /** What the diagram is of. */
  text: string;
}

/** A chart or a tree to edit, with the selected agent alive on it. */
export function DiagramPanel({ studio, session, diagram, palette, text }: Props): JSX.Element {
  const [editor] = useState(() => new DiagramEditor(session));
  useLayoutEffect(() => editor.follow(), []);
  const [selected, picking, mistake] = [useLive(editor.selected), useLive(editor.picking), useLive(session.mistake)];
  const [found, search] = useSearch(editor, diagram);
  const [follows, setFollows] = useState(false);
  const panel = useRef<HTMLDivElement>(null);
  useFocusWhenWanted(editor, panel);

  const { file, running, checked } = session.document;
  const agent = useMemo(() => new AgentOnDiagram(diagram, file, running, text), [diagram, running]);
  const problems = useMemo(
    () => byItem(diagram, text, checked.text === text ? checked.problems.filter((it) => it.file === file) : []),
    [diagram, checked],
  );
  const covered = useLive(studio.probe.covered);
  const runs = useMemo(() => agent.runs(countsIn(covered, file)), [agent, covered]);
  const marks = useMemo(() => {
    const worst = (own: Problem[]): string => (own.some((it) => it.severity === "error") ? "error" : "warning");
    // The mistake is in a later text than the drawing's.
    const line = mistake?.excerpt && lineMapper(session.document.text, text)(mistake.excerpt.line);
    const broken = line ? [[diagram.items.findLastIndex((item) => item.line <= line), "error"] as const] : [];
    return {
      "aria-selected": new Map([[selected, "true"]]),
      "data-never": new Map([...runs].flatMap(([index, count]) => (count === 0 ? [[index, ""]] : []))),
      "data-found": new Map(found.map((index) => [index, ""])),
      "data-problem": new Map([...[...problems].map(([index, own]) => [index, worst(own)] as const), ...broken]),
    };
  }, [selected, found, problems, mistake, runs]);

  const item = diagram.items[selected] ?? editor.item;
  const commands = COMMANDS.filter(({ only }) => !only || only === diagram.language);
  const isEmpty = diagram.items.every(({ kind }) => kind === "root" || kind === "tree");
  return (
    <div class="diagram" ref={panel}>
      <div class="tools" role="toolbar" aria-label="Edit the drawing">
        {commands.map(({ label, about, key, fits, run }) => (
          <button
            type="button"
            key={label}
            title={`${about} (${key.replace("Arrow", "")})`}
            aria-keyshortcuts={key}
            disabled={mistake !== null || !fits(item, diagram)}
            onClick={() => {
              editor.focusCanvas();
              run(editor);
            }}
          >
            {label}
          </button>
        ))}
        <button type="button" aria-label="Undo" title="Undo (Ctrl+Z)" onClick={() => session.undo()}>
          ↶
        </button>
        <button type="button" aria-label="Redo" title="Redo (Ctrl+Y)" onClick={() => session.redo()}>
          ↷
        </button>
        {search}
      </div>
      <div class="stage">
        <LiveCanvas {...{ studio, editor, diagram, agent, marks, follows }} />
        {picking && (
          <p class="prompt" role="status">
            {picking.verb === "connect" ? "To which state?" : "Into which?"} Click it, or type its name and press Enter.
          </p>
        )}
        {isEmpty && !picking && (
          <p class="start">
            {diagram.language === "chart"
              ? "Double-click here, or press Add state."
              : "Choose the first node from the palette, such as a ReactiveFallback."}
          </p>
        )}
        <ViewButtons {...{ editor, diagram, follows, setFollows }} />
      </div>
      <div class="side" inert={mistake !== null}>
        <section class="inspector" aria-label="Fields" key={`${item.element} ${item.kind === "transition"}`}>
          <Path editor={editor} diagram={diagram} index={selected} />
          {runs.has(selected) && <p class="quiet">Coverage: {brief(runs.get(selected) ?? 0)}</p>}
          <Inspector {...{ session, diagram, palette, item }} />
          {problems.get(selected)?.map(({ severity, message, help }) => (
            <p key={message} class={severity}>
              <Prose text={help ? `${message}; ${help}` : message} />
            </p>
          ))}
          {(item.kind === "transition" || isNode(item)) && <Verdict studio={studio} agent={agent} index={selected} />}
        </section>
        <Palette editor={editor} palette={palette} />
      </div>
    </div>
  );
}

/** What holds the selected item, whose names may be out of sight. */
function Path({ editor, diagram, index }: Pick<LiveProps, "editor" | "diagram"> & { index: number }): JSX.Element {
  const name = (index: number): string => (index === 0 ? "The file" : (diagram.items[index]?.name ?? ""));
  return (
    <p class="path">
      {lineage(diagram, index)
        .slice(1, 4)
        .toReversed()
        .map((holder) => (
          <button type="button" class="link" key={holder} onClick={() => editor.select(holder)}>
            {name(holder)}
          </button>
        ))}
      <b>{name(index)}</b>
    </p>
  );
}

function byItem(diagram: Diagram, text: string, problems: Problem[]): Map<number, Problem[]> {
  const all = new Map<number, Problem[]>();
  for (const problem of problems.filter(({ excerpt }) => excerpt)) {
    const index = itemAtOffset(diagram, text, offsetOf(text, problem));
    all.set(index, [...(all.get(index) ?? []), problem]);
  }
  return all;
}

/** No label means the first field. */
function useFocusWhenWanted(editor: DiagramEditor, panel: { current: HTMLElement | null }): void {
  const label = useLive(editor.wantedFocus);
  useLayoutEffect(() => {
    if (label === null) return;
    const named = `[data-field="${CSS.escape(label)}"], input[aria-label="${CSS.escape(label)}"]`;
    const control = panel.current?.querySelector<HTMLElement>(
      label ? named : ".inspector :is(.field, button:not(.link))",
    );
    if (control) enter(control);
    editor.wantedFocus.set(null);
  }, [label]);
}

interface LiveProps {
  studio: Studio;
  editor: DiagramEditor;
  diagram: Diagram;
  agent: AgentOnDiagram;
  marks: Record<string, Map<number, string>>;
  follows: boolean;
}

/** It is apart so that only it is drawn again as the agent moves. */
function LiveCanvas({ studio, editor, diagram, agent, marks, follows }: LiveProps): JSX.Element {
  const live = agent.marks(useLive(studio.mind, panelRest()), (studio.frame.value?.tick ?? 0) - GLOW_TICKS);
  const innermost = Math.max(
    0,
    ...[...live].flatMap(([index, mark]) => (["active", "running"].includes(mark) ? index : [])),
  );
  useLayoutEffect(() => {
    const item = diagram.items[innermost];
    if (follows && item && innermost > 0) editor.camera.reveal(item.rect);
  }, [follows, innermost]);
  return <Canvas editor={editor} diagram={diagram} marks={{ ...marks, "data-live": live }} />;
}

/** What the selected agent last made of a transition or a node. */
function Verdict({
  studio,
  agent,
  index,
}: Pick<LiveProps, "studio" | "agent"> & { index: number }): JSX.Element | null {
  const said = agent.verdict(useLive(studio.mind, 250), index);
  if (!said) return null;
  return (
    <div class="verdict">
      <h3>
        The agent <TickLink tick={said.tick}>at tick {said.tick}</TickLink>
      </h3>
      <Options options={[said.option]} />
    </div>
  );
}

type ViewProps = Pick<LiveProps, "editor" | "diagram" | "follows"> & { setFollows(follows: boolean): void };

function ViewButtons({ editor: { camera, session }, diagram, follows, setFollows }: ViewProps): JSX.Element {
  const { zoom } = useLive(camera.view, 100);
  const download = (): void => {
    const href = URL.createObjectURL(new Blob([diagram.svg], { type: "image/svg+xml" }));
    const name = session.document.file.replace(/^.*[/\\]|\.[^.]*$/g, "");
    Object.assign(document.createElement("a"), { href, download: `${name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href));
  };
  return (
    <div class="view" role="toolbar" aria-label="View">
      <button type="button" aria-label="Zoom out" onClick={() => camera.zoomBy(0.8)}>
        −
      </button>
      <button type="button" title="Back to 100%" onClick={() => camera.zoomBy(1 / camera.view.value.zoom)}>
        {Math.round(zoom * 100)}%
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => camera.zoomBy(1.25)}>
        +
      </button>
      <button type="button" title="Shows all of it (0)" onClick={() => camera.fit(diagram.bounds)}>
        Fit
      </button>
      <button
        type="button"
        title="Keeps what the agent is doing in sight"
        aria-pressed={follows}
        onClick={() => setFollows(!follows)}
      >
        Follow
      </button>
      <button type="button" onClick={download}>
        Export SVG
      </button>
    </div>
  );
}
