import type { Item, Rect, Slot } from "../generated/drawing";
import type { Live } from "../shell/live";
import type { DiagramEditor, NewElement } from "./editor";
import { isState, itemAtPoint, lineage, type Point, slotAt } from "./items";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
/** The type of what is dragged from the palette. */
export const NEW_ELEMENT = "application/x-cunning-element";

/** What is drawn over the diagram during a drag. */
export interface Drag {
  /** Where the dragged item would be. */
  ghost?: Rect;
  /** The transition that is being drawn. */
  line?: [Point, Point];
  /** The item that it would go in or beside. */
  target?: { index: number; slot: Slot } | null;
}

interface Gesture {
  move(event: PointerEvent): void;
  drop?(event: PointerEvent): void;
  click?(): void;
}

/** Has the pointer select, pan, zoom, drag and connect, until the returned function is called. */
export function steer(frame: HTMLElement, editor: DiagramEditor, drag: Live<Drag | null>): () => void {
  const [listening, { camera }] = [new AbortController(), editor];
  const on = <K extends keyof HTMLElementEventMap>(type: K, hear: (event: HTMLElementEventMap[K]) => void): void =>
    frame.addEventListener(type, hear, { signal: listening.signal, passive: false });
  let press: { at: Point; hasMoved: boolean; gesture: Gesture } | null = null;
  const end = (): void => {
    press = null;
    drag.set(null);
  };

  on("pointerdown", (event) => {
    // A field gives up its value before the selection leaves it.
    editor.focusCanvas();
    event.preventDefault();
    frame.setPointerCapture(event.pointerId);
    press = { at: camera.pixel(event), hasMoved: false, gesture: gestureFor(event, editor, drag) };
  });
  on("pointermove", (event) => {
    const [x, y] = camera.pixel(event);
    if (press) press.hasMoved ||= Math.hypot(x - press.at[0], y - press.at[1]) >= CLICK_PIXELS;
    if (press?.hasMoved) press.gesture.move(event);
  });
  on("pointerup", (event) => {
    if (press?.hasMoved) press.gesture.drop?.(event);
    else if (event.button === 0) press?.gesture.click?.();
    end();
  });
  on("pointercancel", end);
  on("keydown", ({ key }) => key === "Escape" && end());
  on("dblclick", (event) => {
    const { item } = editor;
    const isOnBlank = item.kind === "root" || camera.point(event)[1] > item.rect.y + item.header;
    if (editor.diagram.language === "chart" && item.hasRoom && isOnBlank)
      void editor.add({ tag: "state", attributes: [] }, () => editor.usualSlot());
    else editor.wantedFocus.set("");
  });
  on("wheel", (event) => {
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey) camera.zoomBy(Math.exp(-event.deltaY * scale * 0.003), camera.pixel(event));
    else camera.pan(-event.deltaX * scale, -event.deltaY * scale);
  });
  on("dragover", (event) => {
    if (!event.dataTransfer?.types.includes(NEW_ELEMENT)) return;
    event.preventDefault();
    drag.set({ target: slotAt(editor.diagram, camera.point(event), -1) });
  });
  on("dragleave", end);
  on("drop", (event) => {
    const [text, target] = [event.dataTransfer?.getData(NEW_ELEMENT), slotAt(editor.diagram, camera.point(event), -1)];
    event.preventDefault();
    if (text) void editor.add(JSON.parse(text) as NewElement, () => target?.slot ?? editor.usualSlot());
    end();
  });
  return () => listening.abort();
}

function gestureFor(event: PointerEvent, editor: DiagramEditor, drag: Live<Drag | null>): Gesture {
  const [target, start] = [event.target as Element, editor.camera.point(event)];
  const index = Number(target.closest<SVGElement>("[data-item]")?.dataset.item ?? 0);
  const item = editor.diagram.items[index];
  const click = (): void => (editor.picking.value ? void editor.pick(index) : editor.select(index));
  if (event.button === 0 && target.closest(".connector")) return connecting(editor, start, drag);
  // A large state fills the view, so it is held by its name, and its inside pans.
  const isHeld = item && index > 0 && (!isState(item) || start[1] <= item.rect.y + item.header);
  if (item && isHeld && event.button === 0 && !editor.picking.value && !target.matches(".d-wire")) {
    editor.select(index);
    return moving(editor, [index, item], start, drag);
  }
  let last = editor.camera.pixel(event);
  const move = (event: PointerEvent): void => {
    const now = editor.camera.pixel(event);
    editor.camera.pan(now[0] - last[0], now[1] - last[1]);
    last = now;
  };
  return { move, click };
}

function connecting(editor: DiagramEditor, start: Point, drag: Live<Drag | null>): Gesture {
  const under = (event: PointerEvent): number => itemAtPoint(editor.diagram, editor.camera.point(event), isState);
  return {
    move(event) {
      const index = under(event);
      drag.set({ line: [start, editor.camera.point(event)], target: { index, slot: { inside: index } } });
    },
    drop(event) {
      const to = editor.diagram.items[under(event)];
      if (to) void editor.connect(editor.item, to);
    },
    click: () => editor.picking.set({ verb: "connect", from: editor.selected.value }),
  };
}

function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function moving(editor: DiagramEditor, [index, item]: [number, Item], start: Point, drag: Live<Drag | null>): Gesture {
  const { diagram } = editor;
  const at = (event: PointerEvent): Required<Pick<Drag, "ghost" | "target">> => {
    const point = editor.camera.point(event);
    const along = (from: number, axis: 0 | 1): number => 10 * Math.round((from + point[axis] - start[axis]) / 10);
    const ghost = { ...item.rect, x: along(item.rect.x, 0), y: along(item.rect.y, 1) };
    const [target, home] = [slotAt(diagram, point, index), diagram.items[item.parent]?.rect];
    // A parent fits its children closely, so one that is dragged over its edge only makes it larger.
    const isLeaving = isState(item) && target !== null && lineage(diagram, index).includes(target.index);
    return { ghost, target: event.altKey || (isLeaving && home && overlap(ghost, home)) ? null : target };
  };
  return {
    move: (event) => drag.set(at(event)),
    drop(event) {
      const [{ ghost, target }, { element }] = [at(event), item];
      const [corner, parent]: [Point, Item | undefined] = [[ghost.x, ghost.y], diagram.items[target?.index ?? 0]];
      // A state that had no children has no inside to aim at.
      const keepsPlace = isState(item) && parent && (parent.kind === "root" || parent.header < parent.rect.height);
      void editor.edit(({ element: selected }) => {
        if (selected !== element) return null;
        if (!target) return { type: "pin", element, at: corner };
        return { type: "move", element, slot: target.slot, at: keepsPlace ? corner : null };
      });
    },
  };
}
