import type { Problem } from "../generated/core";
import type { Diagram, ElementView, Item, Rect, Slot } from "../generated/drawing";

export type Point = [number, number];

export function isState({ kind }: Item): boolean {
  return ["state", "parallel", "final", "history", "deepHistory"].includes(kind);
}

export function isNode(item: Item): boolean {
  return !isState(item) && !["root", "tree", "transition"].includes(item.kind);
}

export function elementOf({ elements }: Diagram, { element }: Item): ElementView {
  return elements[element] ?? { tag: "", attributes: [], children: [], text: "", span: [0, 0] };
}

export function attribute({ attributes }: ElementView, name: string): string {
  return attributes.find(([own]) => own === name)?.[1] ?? "";
}

/** An item's number, and then that of each that holds it. */
export function lineage({ items }: Diagram, index: number): number[] {
  const all = [index];
  for (let item = index; item > 0; all.push(item)) item = items[item]?.parent ?? 0;
  return all;
}

/** The others of its parent that are of its sort, and itself, in their order. */
export function siblings({ items }: Diagram, item: Item): Item[] {
  return items.filter((it) => it.kind !== "root" && it.parent === item.parent && isState(it) === isState(item));
}

/** The innermost item that is written round a place in the text. */
export function itemAtOffset(diagram: Diagram, text: string, offset: number): number {
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1);
  const indentEnd = text.length - line.replace(/^[ \t]+/, "").length;
  const at = Math.max(offset, indentEnd);
  const holds = ([start, end]: [number, number]): boolean => start <= at && at <= end;
  return Math.max(
    0,
    diagram.items.findLastIndex((item) => holds(elementOf(diagram, item).span)),
  );
}

/** An excerpt counts characters, and the page UTF-16 units. */
export function offsetOf(text: string, { excerpt }: Problem): number {
  const lines = text.split("\n", excerpt?.line ?? 0);
  const before = [...(lines.pop() ?? "")].slice(0, (excerpt?.column ?? 1) - 1).join("");
  return lines.reduce((length, line) => length + line.length + 1, before.length);
}

function contains({ x, y, width, height }: Rect, [across, down]: Point, slack: number): boolean {
  return across >= x && across <= x + width && down >= y - slack && down <= y + height + slack;
}

/** The topmost item at a point that passes the test, or else the root. */
export function itemAtPoint(diagram: Diagram, point: Point, test: (item: Item, index: number) => boolean): number {
  const slack = diagram.language === "tree" ? 5 : 0;
  const all = [...diagram.items.entries()].filter(([at, item]) => contains(item.rect, point, slack) && test(item, at));
  return (all.findLast(([, item]) => item.kind === "transition") ?? all.at(-1))?.[0] ?? 0;
}

/** Where something that is let go at a point would be put. `dragged` is an item's number, or -1 for a new one. */
export function slotAt(diagram: Diagram, point: Point, dragged: number): { slot: Slot; index: number } | null {
  const own = diagram.items[dragged];
  const isOther = (index: number): boolean => index > 0 && !lineage(diagram, index).includes(dragged);
  const fits = (item: Item, index: number): boolean => {
    if (diagram.language === "tree") return own?.kind !== "tree";
    if (own?.kind !== "transition") return item.hasRoom;
    if (item.kind === "transition") return item.parent === own.parent;
    // The inside of a compound state is where its labels lie.
    return index !== own.parent && item.hasRoom && point[1] < item.rect.y + item.header;
  };
  const index = itemAtPoint(diagram, point, (item, at) => isOther(at) && fits(item, at));
  const target = diagram.items[index];
  if (!target) return null;
  const { element, rect, hasRoom } = target;
  if (diagram.language === "chart" && own?.kind !== "transition")
    return index === own?.parent ? null : { slot: { inside: element }, index };
  if (index === 0) return null;
  const share = (point[1] - rect.y) / rect.height;
  if (isState(target) || target.kind === "tree" || (hasRoom && Math.abs(share - 0.5) < 0.25))
    return { slot: { inside: element }, index };
  return { slot: share < 0.5 ? { before: element } : { after: element }, index };
}

/** What is written on an item and its statements, in lower case, for a search. */
export function wordsOf(diagram: Diagram): string[] {
  const drawn = new Set(diagram.items.map(({ element }) => element));
  const words = (element: ElementView | undefined): string[] =>
    element
      ? [
          ...element.attributes.map(([, value]) => value),
          element.text,
          ...element.children.flatMap((child) => (drawn.has(child) ? [] : words(diagram.elements[child]))),
        ]
      : [];
  return diagram.items.map((item) => {
    const element = elementOf(diagram, item);
    return [item.name, diagram.language === "tree" ? element.tag : "", ...words(element)].join(" ").toLowerCase();
  });
}
