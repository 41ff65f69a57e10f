import type { AgentId } from "../generated/core";
import type { Pixel, Projection } from "./camera";
import { type Content, isFinitePoint } from "./content";

export const LABEL_FONT = '600 12px system-ui, "Segoe UI", "Liberation Sans", sans-serif';
export const LABEL_HEIGHT = 14;
/** More than this could not all be made room for, and trying would be slow. */
const MOST_MOVED = 40;

export interface Label {
  text: string;
  at: Pixel;
  width: number;
  colour: number | null;
  agent: AgentId | null;
}

/** A label that would cover an earlier one goes above it. The canvas must have the labels' font. */
export function placeLabels(canvas: CanvasRenderingContext2D, { layers }: Content, view: Projection): Label[] {
  const placed: Label[] = [];
  for (const { shapes } of layers)
    for (const { geometry, colour, agent } of shapes) {
      if (!("label" in geometry && isFinitePoint(geometry.label.at))) continue;
      const { text } = geometry.label;
      const [at, { width }] = [view.at(geometry.label.at), canvas.measureText(text)];
      // One whose place is in view is kept wholly in view.
      const edge = canvas.canvas.clientWidth;
      if (at[0] >= 0 && at[0] <= edge) at[0] = Math.max(width / 2, Math.min(edge - width / 2, at[0]));
      const inLine = placed.length < MOST_MOVED ? placed : [];
      const beside = inLine.filter((other) => Math.abs(other.at[0] - at[0]) < (other.width + width) / 2);
      for (const other of beside.sort((a, b) => b.at[1] - a.at[1]))
        if (Math.abs(other.at[1] - at[1]) < LABEL_HEIGHT) at[1] = other.at[1] - LABEL_HEIGHT;
      placed.push({ text, at, width, colour, agent });
    }
  return placed;
}
