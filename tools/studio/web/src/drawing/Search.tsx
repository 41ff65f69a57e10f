import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Diagram } from "../generated/drawing";
import { READABLE_ZOOM } from "./camera";
import type { DiagramEditor } from "./editor";
import { wordsOf } from "./items";

/** The items that a search finds, the best first, and the field for it. During a picking it chooses the second item. */
export function useSearch(editor: DiagramEditor, diagram: Diagram): [number[], JSX.Element] {
  const [sought, seek] = useState("");
  const [words, picking] = [useMemo(() => wordsOf(diagram), [diagram]), editor.picking.value];
  useLayoutEffect(() => seek(""), [picking]);
  const find = (text: string): number[] => {
    const wanted = text.trim().toLowerCase();
    const rank = (index: number): number => {
      const name = diagram.items[index]?.name.toLowerCase() ?? "";
      return [name === wanted, !name.includes("→") && name.includes(wanted), true].indexOf(true);
    };
    const all = words.flatMap((own, index) => (wanted && index > 0 && own.includes(wanted) ? index : []));
    return all.filter((index) => editor.canBePicked(index)).sort((a, b) => rank(a) - rank(b));
  };
  const found = useMemo(() => find(sought), [sought, words]);
  const go = (index: number | undefined): void => {
    if (index === undefined) return;
    editor.camera.zoomBy(Math.max(1, READABLE_ZOOM / editor.camera.view.value.zoom));
    editor.select(index);
    editor.camera.reveal(editor.item.rect);
  };
  const at = found.indexOf(editor.selected.value);
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey } = event;
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: shiftKey ? -1 : 1 }[key];
    if (key === "Enter" && picking) void (sought && at < 0 ? null : editor.pick(editor.selected.value));
    else if (step && sought) go(found.at((at + step) % found.length));
    else if (step) editor.select(editor.selected.value + step);
    else if (key === "Escape") {
      editor.picking.set(null);
      seek("");
      editor.focusCanvas();
    } else return;
    event.preventDefault();
  };
  return [
    found,
    <span key="search" class="search">
      <input
        type="search"
        aria-label="Find in the drawing"
        placeholder={picking ? "Its name" : "Find"}
        value={sought}
        onInput={({ currentTarget: { value } }) => {
          seek(value);
          go(find(value)[0]);
        }}
        onKeyDown={onKeyDown}
      />
      <small role="status">{sought.trim() && (found.length > 0 ? `${at + 1} of ${found.length}` : "none")}</small>
    </span>,
  ];
}
