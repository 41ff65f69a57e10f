import type { Diagram, Edit, Item, NodeKind, Slot } from "../generated/drawing";
import { Live } from "../shell/live";
import { Camera } from "./camera";
import { elementOf, isNode, isState, itemAtOffset, lineage } from "./items";
import type { DrawingSession } from "./session";

/** An element to add, as the palette offers it. */
export interface NewElement {
  tag: string;
  attributes: [string, string][];
}

/** A command that waits for a second item. */
export interface Picking {
  verb: "connect" | "move";
  from: number;
}

export function newNode({ name, kind, ports }: NodeKind): NewElement {
  if (kind === "subtree" && name !== "SubTree") return { tag: "SubTree", attributes: [["ID", name]] };
  return { tag: name, attributes: ports.flatMap(({ name, starter }) => (starter ? [[name, starter]] : [])) };
}

/** What is selected in a chart or a tree, and the things that can be done to it. The text's cursor is the selection. */
export class DiagramEditor {
  readonly selected = new Live(0, true);
  readonly picking = new Live<Picking | null>(null, true);
  /** What the palette does with the node that is chosen next. */
  readonly placing = new Live<"add" | "after" | "wrap">("add", true);
  /** The label of the control that is to have the focus, once it is on the page. */
  readonly wantedFocus = new Live<string | null>(null, true);
  readonly camera = new Camera();

  constructor(readonly session: DrawingSession) {
    this.followCursor();
  }

  get diagram(): Diagram {
    const drawing = this.session.drawn.value?.drawing;
    if (drawing?.type !== "diagram") throw new Error("there is no diagram");
    return drawing.diagram;
  }

  get item(): Item {
    return this.diagram.items[this.selected.value] ?? (this.diagram.items[0] as Item);
  }

  /** Follows the cursor, until the returned function is called. */
  follow(): () => void {
    const [{ cursor, drawn }, update] = [this.session, () => this.followCursor()];
    update();
    const stops = [cursor.watch(update), drawn.watch(update), drawn.watch(() => this.picking.set(null))];
    return () => {
      for (const stop of stops) stop();
    };
  }

  select(index: number): void {
    const item = this.diagram.items[index];
    if (!item) return;
    if (this.session.isCurrent) this.session.moveCursor(elementOf(this.diagram, item).span[0] + 1);
    this.selected.set(index);
  }

  focusCanvas(): void {
    this.camera.frame?.focus({ preventScroll: true });
  }

  /** `make` is given the item that is selected when its turn comes. */
  edit(make: (item: Item) => Edit | Edit[] | null): Promise<boolean> {
    return this.session.edit(() => make(this.item));
  }

  /** In the selected item if that has room and `isAfter` is false, and else after it. */
  usualSlot(isAfter = false): Slot {
    const { items, language } = this.diagram;
    const item = this.item.kind === "transition" ? (items[this.item.parent] ?? this.item) : this.item;
    if (item.kind === "root") {
      const empty = language === "tree" ? items.find((it) => it.hasRoom) : undefined;
      return { inside: (empty ?? item).element };
    }
    return item.kind === "tree" || (item.hasRoom && !isAfter) ? { inside: item.element } : { after: item.element };
  }

  /** Adds an element, and goes to the first field that it needs filled. */
  async add({ tag, attributes }: NewElement, slot: () => Slot): Promise<void> {
    if (await this.edit(() => ({ type: "add", slot: slot(), tag, attributes }))) this.editNew();
  }

  async wrap({ tag, attributes }: NewElement): Promise<void> {
    if (await this.edit(({ element }) => ({ type: "wrap", element, tag, attributes }))) this.editNew();
  }

  /** Ends the picking with this item as the second. */
  async pick(index: number): Promise<void> {
    const [picking, { items }] = [this.picking.value, this.diagram];
    this.picking.set(null);
    const [from, to] = [items[picking?.from ?? -1], items[index]];
    if (!picking || !from || !to) return;
    this.select(picking.from);
    this.focusCanvas();
    if (picking.verb === "connect") return this.connect(from, to);
    const slot = to.hasRoom ? { inside: to.element } : { after: to.element };
    await this.edit(() => ({ type: "move", element: from.element, slot, at: null }));
  }

  canBePicked(index: number): boolean {
    const [picking, item] = [this.picking.value, this.diagram.items[index]];
    if (!picking || !item) return true;
    if (picking.verb === "connect") return isState(item);
    return item.kind !== "transition" && !lineage(this.diagram, index).includes(picking.from);
  }

  async connect(from: Item, to: Item): Promise<void> {
    if (!isState(to)) return;
    const isDone = await this.edit(() => ({ type: "connect", from: from.element, to: to.element }));
    if (isDone && isState(from)) this.wantedFocus.set("Event");
  }

  private followCursor(): void {
    const { cursor, document, isCurrent } = this.session;
    const index = isCurrent ? itemAtOffset(this.diagram, document.text, cursor.value) : this.selected.value;
    if (index !== this.selected.value) this.selected.set(index);
  }

  private editNew(): void {
    const drawing = this.session.drawn.value?.drawing;
    const { tag } = elementOf(this.diagram, this.item);
    const kind = drawing?.type === "diagram" ? drawing.palette.find(({ name }) => name === tag) : undefined;
    const port = kind?.ports.find(({ starter }) => starter || this.item.kind !== "control");
    if (!isNode(this.item)) this.wantedFocus.set("Name");
    else if (tag === "SubTree") this.wantedFocus.set("Tree");
    else if (port) this.wantedFocus.set(port.name);
    else this.focusCanvas();
  }
}
