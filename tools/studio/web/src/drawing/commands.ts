import type { Diagram, Edit, Item } from "../generated/drawing";
import type { DiagramEditor } from "./editor";
import { elementOf, isNode, isState, siblings } from "./items";

const NUDGE = 20;
const STATE = { tag: "state", attributes: [] };

/** Something that a button does, and a key. */
export interface Command {
  label: string;
  about: string;
  /** As `keyName` spells it. */
  key: string;
  /** The language that has it, if only one does. */
  only?: Diagram["language"];
  fits(item: Item, diagram: Diagram): boolean;
  run(editor: DiagramEditor): unknown;
}

const always = (): boolean => true;
const isPart = (item: Item): boolean => item.kind !== "root";

function choose(editor: DiagramEditor, placing: "add" | "after" | "wrap"): void {
  editor.placing.set(placing);
  editor.wantedFocus.set("Find in the palette");
}

function startPicking(editor: DiagramEditor, verb: "connect" | "move"): void {
  editor.picking.set({ verb, from: editor.selected.value });
  editor.wantedFocus.set("Find in the drawing");
}

function reorder(label: string, key: string, step: -1 | 1): Command {
  const neighbour = (item: Item, diagram: Diagram): Item | undefined => {
    const all = siblings(diagram, item);
    return all[all.indexOf(item) + step];
  };
  const edit = (item: Item, diagram: Diagram): Edit | null => {
    const other = neighbour(item, diagram)?.element;
    if (other === undefined) return null;
    return { type: "move", element: item.element, slot: step < 0 ? { before: other } : { after: other }, at: null };
  };
  return {
    label,
    about: `Has it tried ${label.toLowerCase()} than its neighbour`,
    key,
    fits: (item, diagram) => isPart(item) && neighbour(item, diagram) !== undefined,
    run: (editor) => editor.edit((item) => edit(item, editor.diagram)),
  };
}

function plain(type: "setInitial" | "extract" | "unpin" | "delete"): Command["run"] {
  return (editor) => editor.edit(({ element }) => ({ type, element }));
}

/** The selected element's text, with the indentation of its first line. */
export function copied(editor: DiagramEditor): string {
  const [text, [start, end]] = [editor.session.drawn.value?.text ?? "", elementOf(editor.diagram, editor.item).span];
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start) + 1))?.[0] ?? "";
  return indent + text.slice(start, end);
}

/** Beside the selected item, but in it if that is where such an element must go. */
export function paste(editor: DiagramEditor, text: string): Promise<boolean> {
  return editor.edit((item) => {
    const tag = /<(?:[\w-]+:)?(\w+)/.exec(text.replaceAll(/<!--.*?-->/gs, ""))?.[1];
    const beside = { after: item.element };
    if (tag === "BehaviorTree") return { type: "paste", slot: { inside: 0 }, text };
    if (tag === "transition")
      return { type: "paste", slot: item.kind === "transition" ? beside : { inside: item.element }, text };
    return { type: "paste", slot: editor.usualSlot(isState(item) || text === copied(editor)), text };
  });
}

export const COMMANDS: Command[] = [
  {
    label: "Add state",
    about: "Adds a state beside the selected one",
    key: "A",
    only: "chart",
    fits: always,
    run: (editor) => editor.add(STATE, () => editor.usualSlot(true)),
  },
  {
    label: "Add inside",
    about: "Adds a state inside the selected one",
    key: "Shift+A",
    only: "chart",
    fits: (item) => isState(item) && item.hasRoom,
    run: (editor) => editor.add(STATE, () => editor.usualSlot()),
  },
  {
    label: "Add node",
    about: "Adds a node from the palette: inside the selected one if that has room, and else after it",
    key: "A",
    only: "tree",
    fits: always,
    run: (editor) => choose(editor, "add"),
  },
  {
    label: "Add after",
    about: "Adds a node from the palette after the selected one",
    key: "Shift+A",
    only: "tree",
    fits: isNode,
    run: (editor) => choose(editor, "after"),
  },
  {
    label: "Transition",
    about: "Draws a transition from the selected state, or turns the selected one to another target",
    key: "T",
    only: "chart",
    fits: (item) => isPart(item) && item.kind !== "final",
    run: (editor) => startPicking(editor, "connect"),
  },
  {
    label: "Initial",
    about: "Makes it the state that its parent starts in",
    key: "I",
    only: "chart",
    fits: (item, { items }) => isState(item) && items[item.parent]?.kind !== "parallel",
    run: plain("setInitial"),
  },
  {
    label: "Main",
    about: "Makes it the tree that an agent runs",
    key: "I",
    only: "tree",
    fits: (item) => item.kind === "tree" && !item.isInitial,
    run: plain("setInitial"),
  },
  {
    label: "Wrap",
    about: "Puts a new parent round it",
    key: "W",
    fits: (item) => isState(item) || isNode(item),
    run: (editor) => (isState(editor.item) ? editor.wrap(STATE) : choose(editor, "wrap")),
  },
  {
    label: "Extract",
    about: "Makes the selected branch a subtree",
    key: "E",
    only: "tree",
    fits: isNode,
    run: async (editor) => (await plain("extract")(editor)) && editor.wantedFocus.set("Name"),
  },
  {
    label: "Move to",
    about: "Puts it inside another",
    key: "M",
    fits: (item) => isPart(item) && item.kind !== "tree",
    run: (editor) => startPicking(editor, "move"),
  },
  reorder("Earlier", "Alt+ArrowUp", -1),
  reorder("Later", "Alt+ArrowDown", 1),
  {
    label: "Duplicate",
    about: "Adds a copy after it. Ctrl+C, Ctrl+X and Ctrl+V work too",
    key: "D",
    fits: isPart,
    run: (editor) => paste(editor, copied(editor)),
  },
  { label: "Delete", about: "Deletes it, with all inside it", key: "Delete", fits: isPart, run: plain("delete") },
  {
    label: "Tidy",
    about: "Gives it, and all inside it, back to the automatic layout",
    key: "L",
    fits: (_, { items }) => items.some(({ isPinned }) => isPinned),
    run: plain("unpin"),
  },
];

/** Such as `Ctrl+Shift+Z`. A letter of another script counts as the Latin one on its key. */
export function keyName({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = /^\p{L}$/u.test(key) ? (/^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "")) : key;
  const isSign = name.length === 1 && !/[A-Z]/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey && !isSign ? "Shift+" : ""}${name}`;
}

/** What a key does in the drawing, if anything. */
export function actionFor(key: string, editor: DiagramEditor): (() => unknown) | undefined {
  const { diagram, item, camera, picking, session } = editor;
  const [index, steps] = [editor.selected.value, { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] }];
  const keys: Record<string, () => unknown> = {
    ArrowUp: () => editor.select(Math.max(0, index - 1)),
    ArrowDown: () => editor.select(index + 1),
    ArrowLeft: () => editor.select(item.parent),
    ArrowRight: () => diagram.items[index + 1]?.parent === index && editor.select(index + 1),
    Home: () => editor.select(0),
    End: () => editor.select(diagram.items.length - 1),
    Enter: () => (picking.value ? editor.pick(index) : editor.wantedFocus.set("")),
    F2: () => editor.wantedFocus.set(""),
    Escape: () => (picking.value ? picking.set(null) : editor.select(0)),
    G: () => item.targets[0] && editor.select(item.targets[0]),
    "/": () => editor.wantedFocus.set("Find in the drawing"),
    "Ctrl+F": () => editor.wantedFocus.set("Find in the drawing"),
    "+": () => camera.zoomBy(1.25),
    "=": () => camera.zoomBy(1.25),
    "-": () => camera.zoomBy(0.8),
    "0": () => camera.fit(diagram.bounds),
  };
  for (const [name, [right = 0, down = 0]] of Object.entries(steps)) {
    keys[`Ctrl+Arrow${name}`] = () => camera.pan(-80 * right, -80 * down);
    keys[`Shift+Arrow${name}`] = () =>
      editor.edit(({ element, rect }) => ({
        type: "pin",
        element,
        at: [rect.x + NUDGE * right, rect.y + NUDGE * down],
      }));
  }
  const wanted = key === "Backspace" ? "Delete" : key;
  const command = COMMANDS.find((it) => it.key === wanted && (it.only ?? diagram.language) === diagram.language);
  // The letters of a name that is typed before its field has come must not be taken for commands.
  const isReady = !session.isBusy.value || key.includes("Arrow");
  return keys[key] ?? (command && (() => isReady && command.fits(item, diagram) && command.run(editor)));
}
