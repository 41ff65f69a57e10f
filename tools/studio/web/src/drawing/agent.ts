import { lineMapper } from "../debugger/editor/lines";
import type { Candidate } from "../generated/core";
import type { Count } from "../generated/debugger";
import type { Diagram } from "../generated/drawing";
import type { DebugView as ChartView } from "../generated/statechart";
import type { DebugView as TreeView } from "../generated/tree";
import { type InnerMind, innerOf } from "../minds/Inner";
import type { UpdateOf } from "../shell/studio";

/** The states of the selected agent's brain, and of all that it runs. */
export function mindsOf(update: UpdateOf<"mind"> | null): Pick<InnerMind, "engine" | "state">[] {
  const all = (mind: Pick<InnerMind, "engine" | "state">): Pick<InnerMind, "engine" | "state">[] => [
    mind,
    ...innerOf(mind.state).flatMap(all),
  ];
  return update?.mind ? all(update.mind) : [];
}

/** Finds the parts of the running brain in the drawing of a text that may have been edited since. */
export class AgentOnDiagram {
  private readonly byName = new Map<string, number[]>();
  private readonly lines = new Map<number, number>();
  private readonly moved: (line: number) => number;

  constructor(
    private readonly diagram: Diagram,
    private readonly file: string,
    running: string,
    text: string,
  ) {
    this.moved = lineMapper(running, text);
    for (const [index, { name }] of diagram.items.entries()) {
      this.byName.set(name, [...(this.byName.get(name) ?? []), index]);
    }
  }

  /** For each item that the agent has to do with, a word such as `active`, `taken` or `failure`. */
  marks(update: UpdateOf<"mind"> | null, since: number): Map<number, string> {
    const marks = new Map<number | undefined, string>();
    for (const option of update?.latest?.options ?? []) {
      if (option.status === "blocked" && this.diagram.language === "chart") marks.set(this.itemOf(option), "blocked");
    }
    for (const { engine, state } of mindsOf(update)) {
      if (engine === "statechart" && (state as ChartView).file === this.file) {
        const { states, transitions, recent } = state as ChartView;
        for (const { id, line } of states.filter(({ active }) => active)) marks.set(this.find(line, id), "active");
        for (const taken of recent.filter(({ tick }, index) => tick >= since || index === recent.length - 1)) {
          const { source = 0, targets = [], line = 0 } = transitions[taken.transition] ?? {};
          const name = `${states[source]?.id} → ${targets.map((it) => states[it]?.id).join(" + ") || "stays"}`;
          marks.set(this.find(line, name), "taken");
        }
      } else if (engine === "tree") {
        const own = (state as TreeView).nodes.filter((it) => it.place.file === this.file && it.status !== "idle");
        // A subtree is drawn once however often it is used, so the use that runs comes last.
        own.sort((a, b) => Number(a.status === "running") - Number(b.status === "running"));
        for (const { place, label, status } of own) marks.set(this.find(place.line, label), status);
      }
    }
    marks.delete(undefined);
    return marks as Map<number, string>;
  }

  /** How often each item ran, of those that were counted. */
  runs(counts: Count[]): Map<number, number> {
    const found = counts.map(({ part, runs }) => [this.itemOf({ place: part.source, label: part.name }), runs]);
    return new Map(found.filter((entry): entry is [number, number] => entry[0] !== undefined));
  }

  /** The last that the agent made of an item. */
  verdict(update: UpdateOf<"mind"> | null, index: number): { tick: number; option: Candidate } | undefined {
    const decisions = [...(update?.latest ? [update.latest] : []), ...(update?.history ?? [])];
    const all = decisions.flatMap(({ tick, options }) => options.map((option) => ({ tick, option })));
    return all.find(({ option }) => this.itemOf(option) === index);
  }

  private itemOf({ place, label }: Pick<Candidate, "place" | "label">): number | undefined {
    return place?.file === this.file
      ? this.find(place.line, label.replace("->", "→").replace("(stays)", "→ stays"))
      : undefined;
  }

  /** By its name, and among namesakes by its line. */
  private find(line: number, name: string): number | undefined {
    const namesakes = this.byName.get(name) ?? [];
    if (namesakes.length < 2) return namesakes[0];
    if (!this.lines.has(line)) this.lines.set(line, this.moved(line));
    return namesakes.find((index) => this.diagram.items[index]?.line === this.lines.get(line));
  }
}
