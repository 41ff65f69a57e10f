import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagram, Rect } from "../generated/drawing";
import { Live, useLive } from "../shell/live";
import { FAR_ZOOM, READABLE_ZOOM } from "./camera";
import { actionFor, copied, keyName, paste } from "./commands";
import type { DiagramEditor } from "./editor";
import { elementOf, isState, lineage } from "./items";
import { Overview } from "./Overview";
import { type Drag, steer } from "./pointer";

/** A drawing with more items than this has an `Overview`. */
const LARGE = 250;

interface Props {
  editor: DiagramEditor;
  diagram: Diagram;
  /** For each kind of mark, the items that have one, and its value. Each becomes a `data-` attribute. */
  marks: Record<string, Map<number, string>>;
}

/** The drawing itself. Its SVG comes from the server, and is only marked here. */
export function Canvas({ editor, diagram, marks }: Props): JSX.Element {
  const [frame, layer, sheet] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const [drag] = useState(() => new Live<Drag | null>(null));
  const groups = useRef<Element[]>([]);
  const { camera } = editor;
  const selected = editor.selected.value;

  useLayoutEffect(() => {
    if (!frame.current) return;
    camera.frame = frame.current;
    const stops = [
      steer(frame.current, editor, drag),
      camera.view.watch(({ shift: [x, y], zoom }) => {
        // Only the outer of the two moves while panning, so that nothing is painted again.
        layer.current?.style.setProperty("transform", `translate(${Math.round(x)}px, ${Math.round(y)}px)`);
        layer.current?.style.setProperty("--zoom", String(zoom));
        layer.current?.classList.toggle("far", zoom < FAR_ZOOM);
      }),
    ];
    camera.fit(diagram.bounds, READABLE_ZOOM);
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  useLayoutEffect(() => {
    if (sheet.current) groups.current = mount(sheet.current, diagram);
  }, [diagram]);
  const isNew = useRef(true);
  useLayoutEffect(() => {
    // What is clicked is in sight already, and must not move from under the pointer.
    if (frame.current?.matches(":active")) return;
    const [{ bounds, items }, [width, height], { zoom }] = [diagram, camera.size, camera.view.value];
    const item =
      selected > 0
        ? editor.item
        : isNew.current && items.find((it) => it.isInitial && isState(it) && it.header === it.rect.height);
    if (bounds.width * zoom <= width && bounds.height * zoom <= height) camera.reveal(bounds, 0);
    else if (item) camera.reveal(item.rect, isNew.current ? Number.POSITIVE_INFINITY : undefined);
    isNew.current = false;
  }, [diagram, selected]);
  const shown = useRef<{ diagram?: Diagram; marks: Props["marks"] }>({ marks: {} });
  useLayoutEffect(() => {
    const before = shown.current.diagram === diagram ? shown.current.marks : {};
    for (const [name, now] of Object.entries(marks)) {
      for (const index of before[name]?.keys() ?? []) if (!now.has(index)) groups.current[index]?.removeAttribute(name);
      for (const [index, value] of now) {
        if (before[name]?.get(index) !== value) groups.current[index]?.setAttribute(name, value);
      }
    }
    shown.current = { diagram, marks };
  });

  const copy = (event: ClipboardEvent): boolean => {
    if (editor.item.kind === "root") return false;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", copied(editor));
    return true;
  };
  useLayoutEffect(() => {
    // A browser sends these to the text that is selected or else to the body, and not to what has the focus.
    const listening = new AbortController();
    const on = (type: "copy" | "cut" | "paste", hear: (event: ClipboardEvent) => unknown): void =>
      document.addEventListener(type, (event) => document.activeElement === frame.current && hear(event), listening);
    on("copy", copy);
    on("cut", (event) => copy(event) && editor.edit(({ element }) => ({ type: "delete", element })));
    on("paste", (event) => paste(editor, event.clipboardData?.getData("text/plain") ?? ""));
    return () => listening.abort();
  }, []);

  return (
    <div
      class="canvas"
      ref={frame}
      role="tree"
      aria-label="The drawing"
      aria-activedescendant={selected > 0 ? `drawn-${selected}` : undefined}
      tabIndex={0}
      onFocus={() => getSelection()?.removeAllRanges()}
      onKeyDown={(event) => {
        const action = actionFor(keyName(event), editor);
        if (!action) return;
        event.preventDefault();
        event.stopPropagation();
        action();
      }}
    >
      <div class="layer" ref={layer}>
        <div class={`zoomed ${diagram.items.length > LARGE ? "large" : ""}`}>
          {diagram.items.length > LARGE && <Overview diagram={diagram} camera={camera} />}
          <div
            ref={sheet}
            style={{ position: "absolute", left: `${diagram.bounds.x}px`, top: `${diagram.bounds.y}px` }}
          />
          <Overlay editor={editor} diagram={diagram} drag={drag} />
        </div>
      </div>
    </div>
  );
}

/** Gives each item's group. The server has escaped all that a user wrote. */
function mount(sheet: HTMLElement, diagram: Diagram): Element[] {
  sheet.innerHTML = diagram.svg;
  sheet.querySelector("title")?.remove();
  sheet.firstElementChild?.setAttribute("role", "none");
  const groups: Element[] = [];
  for (const group of sheet.querySelectorAll<SVGElement>("[data-item]")) {
    const [index, item] = [Number(group.dataset.item), diagram.items[Number(group.dataset.item)]];
    if (!item) continue;
    const kind = diagram.language === "chart" ? item.kind : elementOf(diagram, item).tag;
    const written = [...group.querySelectorAll(".d-line")].map((line) => line.textContent);
    const attributes = {
      id: `drawn-${index}`,
      role: "treeitem",
      "aria-label": item.name,
      "aria-level": String(lineage(diagram, index).length - 1),
      "aria-description": [item.isInitial ? "initial" : "", kind, ...written].join(" "),
    };
    for (const [name, value] of Object.entries(attributes)) group.setAttribute(name, value);
    groups[index] = group;
  }
  return groups;
}

function Overlay({ editor, diagram, drag }: Omit<Props, "marks"> & { drag: Live<Drag | null> }): JSX.Element {
  const now = useLive(drag);
  const item = diagram.items[useLive(editor.selected)];
  const canConnect = item && !now && (item.kind === "transition" || (isState(item) && item.kind !== "final"));
  return (
    <svg class="overlay" aria-hidden="true">
      {now?.target && now.target.index > 0 && <rect class="target" rx="6" {...aimedAt(diagram, now.target)} />}
      {now?.ghost && <rect class="ghost" rx="8" {...now.ghost} />}
      {now?.ghost && now.target && (
        <text x={now.ghost.x} y={now.ghost.y - 6}>
          {Object.keys(now.target.slot)[0]} {diagram.items[now.target.index]?.name || "the file"}
        </text>
      )}
      {now?.line && <path class="ghost" d={`M${now.line[0].join(" ")}L${now.line[1].join(" ")}`} />}
      {canConnect && (
        <g class="connector" transform={`translate(${item.rect.x + item.rect.width + 5} ${item.rect.y + 10})`}>
          <title>Drag this to a state</title>
          <circle r="9" />
          <path d="M-4 0h8m-3.5 -3.5l3.5 3.5l-3.5 3.5" />
        </g>
      )}
    </svg>
  );
}

/** The whole of an item, or a bar on the side of it that something would go to. */
function aimedAt({ items }: Diagram, { index, slot }: NonNullable<Drag["target"]>): Rect {
  const { x = 0, y = 0, width = 0, height = 0 } = items[index]?.rect ?? {};
  if ("inside" in slot) return { x: x - 3, y: y - 3, width: width + 6, height: height + 6 };
  return { x, y: "before" in slot ? y - 7 : y + height + 3, width, height: 4 };
}
