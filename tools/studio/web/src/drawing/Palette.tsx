import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { HostDeclaration, Role } from "../generated/core";
import type { NodeKind } from "../generated/drawing";
import { useLive } from "../shell/live";
import { Prose } from "../shell/ProblemList";
import { type DiagramEditor, type NewElement, newNode } from "./editor";
import { enter } from "./Field";
import { lineage } from "./items";
import { NEW_ELEMENT } from "./pointer";

interface Choice {
  group: string;
  name: string;
  /** Its parameters. */
  detail?: string;
  about: string;
  /** What dragging it adds. */
  element?: NewElement;
  choose(): unknown;
}

const SHAPES: [string, string, NewElement][] = [
  ["State", "Does something until a transition leaves it.", { tag: "state", attributes: [] }],
  ["Parallel", "All the states inside it are active at once.", { tag: "parallel", attributes: [] }],
  ["Final", "Ends its parent, or the whole chart.", { tag: "final", attributes: [] }],
  ["History", "Leads to the child that its parent was last in.", { tag: "history", attributes: [] }],
  ["Deep history", "The same, all the way down.", { tag: "history", attributes: [["type", "deep"]] }],
];
/** For each role that a chart can use, its heading and the fields that it goes into. */
const ROLES: Partial<Record<Role, [string, string[]]>> = {
  action: ["Actions", ["↘ On entry", "Actions"]],
  event: ["Events", ["Event"]],
  fact: ["Facts", ["Guard"]],
  function: ["Facts", ["Guard"]],
};
const GROUPS = [
  "Shapes",
  "Actions",
  "Events",
  "Facts",
  "Controls",
  "The game's actions",
  "The game's conditions",
  "Decorators",
  "The game's values",
  "Leaves",
  "Subtrees",
];

function chartChoices(editor: DiagramEditor, words: HostDeclaration[]): Choice[] {
  const shapes = SHAPES.map(([name, about, element]): Choice => {
    return { group: "Shapes", name, about, element, choose: () => editor.add(element, () => editor.usualSlot(true)) };
  });
  const hosts = words.flatMap(({ role, name, parameters, about }): Choice[] => {
    const [group, fields = []] = ROLES[role] ?? [];
    const isCalled = role === "action" || role === "function";
    const choose = (): void => {
      const panel = editor.camera.frame?.closest(".drawing");
      const usual = fields.map((label) => `.inspector [data-field="${label}"]`).join();
      const field = panel?.querySelector<HTMLElement>(".inspector .field:focus-within") ?? panel?.querySelector(usual);
      if (field) enter(field, isCalled ? `${name}()` : name);
      else editor.session.refuse(`select ${role === "action" ? "a state or " : ""}a transition to put \`${name}\` in`);
    };
    const detail = isCalled ? `(${parameters.map((it) => it.name).join(", ")})` : "";
    return group ? [{ group, name, detail, about, choose }] : [];
  });
  return [...shapes, ...hosts];
}

function treeChoices(editor: DiagramEditor, palette: NodeKind[]): Choice[] {
  const placing = editor.placing.value;
  const tree = editor.diagram.items[lineage(editor.diagram, editor.selected.value).at(-2) ?? 1]?.name;
  const fitting = palette.filter(({ kind, name }) =>
    placing === "wrap" ? kind === "control" || kind === "decorator" : kind !== "subtree" || name !== tree,
  );
  return fitting.map((node): Choice => {
    const [element, { name, kind, about, ports, isHosts }] = [newNode(node), node];
    const leaves = isHosts ? `The game's ${ports.at(-1)?.name === "result" ? "value" : kind}s` : "Leaves";
    const choose = (): unknown => {
      editor.placing.set("add");
      return placing === "wrap"
        ? editor.wrap(element)
        : editor.add(element, () => editor.usualSlot(placing === "after"));
    };
    const group = { control: "Controls", decorator: "Decorators", subtree: "Subtrees" }[kind as string] ?? leaves;
    return { group, name, detail: ports.map((port) => ` ${port.name}`).join(""), about, element, choose };
  });
}

/** The shapes or nodes, and the game's words. Choosing one adds it to what is selected. */
export function Palette({ editor, palette }: { editor: DiagramEditor; palette: NodeKind[] }): JSX.Element {
  const [[sought, seek], placing] = [useState(""), useLive(editor.placing)];
  const isChart = editor.diagram.language === "chart";
  const all = isChart ? chartChoices(editor, editor.session.document.offers) : treeChoices(editor, palette);
  const wanted = sought.trim().toLowerCase();
  const rank = ({ name, about }: Choice): number => {
    const own = name.toLowerCase();
    return [own === wanted, own.startsWith(wanted), own.includes(wanted), about.toLowerCase().includes(wanted)].indexOf(
      true,
    );
  };
  const shown = all.filter((choice) => rank(choice) >= 0);
  shown.sort((a, b) => rank(a) - rank(b) || GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  const choose = (choice: Choice | undefined): void => {
    seek("");
    choice?.choose();
  };
  return (
    <section class="palette" aria-label="Palette">
      <input
        type="search"
        aria-label="Find in the palette"
        placeholder={
          { add: isChart ? "Find a word" : "Add a node", after: "Add after it", wrap: "Wrap it in" }[placing]
        }
        value={sought}
        onInput={({ currentTarget }) => seek(currentTarget.value)}
        onKeyDown={({ key }) => {
          if (key === "Enter") choose(shown[0]);
          if (key !== "Escape") return;
          editor.placing.set("add");
          editor.focusCanvas();
        }}
      />
      <ul>
        {shown.length === 0 && <li class="quiet">Nothing is called that.</li>}
        {shown.map((choice, index) => (
          <li key={choice.group + choice.name}>
            {!wanted && choice.group !== shown[index - 1]?.group && <h3>{choice.group}</h3>}
            <button
              type="button"
              aria-label={choice.name}
              aria-description={choice.about}
              draggable={choice.element !== undefined}
              onDragStart={({ dataTransfer }) => dataTransfer?.setData(NEW_ELEMENT, JSON.stringify(choice.element))}
              // A word goes into the field that has the focus.
              onMouseDown={(event) => choice.element || event.preventDefault()}
              onClick={() => choose(choice)}
            >
              <code>
                <b>{choice.name}</b>
                {choice.detail}
              </code>
              <small>
                <Prose text={choice.about} />
              </small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
