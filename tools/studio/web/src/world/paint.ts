import type { AgentId, Geometry } from "../generated/core";
import type { DrawnLayer, DrawnShape } from "../generated/messages";
import type { Pixel, Projection } from "./camera";
import type { Content } from "./content";
import { LABEL_FONT, placeLabels } from "./labels";
import { type Marker, markers } from "./markers";
import { Outline } from "./outlines";

const NAME_FONT = '10px system-ui, "Segoe UI", "Liberation Sans", sans-serif';
const [INK, TEXT, FAINT, ACCENT, DOT, WALL] = ["#0e0c14", "#efe9f5", "#c4bbd6", "#ffa23a", "#6cc7ff", "#383049"];
const LAYER_COLOURS = ["#6cc7ff", "#6fdc9a", "#ffd166", "#ff7a78", "#c79bff", "#5fe0d0"];
/** Among more agents than this, only the selected one is named. */
const MOST_NAMED = 40;
/** The time to fill a path grows faster than its length. */
const MOST_IN_A_PATH = 250;

/** The opacity of each kind's areas and of its lines. */
const OPACITY: Record<string, [number, number]> = {
  point: [1, 0],
  path: [0, 0.6],
  cone: [0.22, 0.3],
  box: [0.2, 0.8],
  grid: [1, 0.25],
};

export interface Picture {
  content: Content;
  view: Projection;
  selected: AgentId | null;
  showsNames: boolean;
}

export function paint(canvas: CanvasRenderingContext2D, { content, view, selected, showsNames }: Picture): void {
  [canvas.lineJoin, canvas.textAlign, canvas.textBaseline] = ["round", "center", "middle"];
  for (const layer of content.layers) paintLayer(canvas, layer, view, selected);
  const agents = markers(content, view);
  paintDots(canvas, agents);
  const chosen = agents.find(({ agent }) => agent === selected);
  if (chosen) paintRing(canvas, chosen);
  canvas.font = NAME_FONT;
  for (const marker of agents) {
    if (marker.name === null || !(marker === chosen || (showsNames && agents.length <= MOST_NAMED))) continue;
    const [x, y] = marker.at;
    paintText(canvas, marker.name, [x, y + marker.radius + 12], marker === chosen ? ACCENT : FAINT);
  }
  // Words go over everything, whatever their layer.
  canvas.font = LABEL_FONT;
  for (const { text, at, colour } of placeLabels(canvas, content, view))
    paintText(canvas, text, at, colour === null ? TEXT : css(colour));
}

/** Neighbours that look alike are painted as one, which is quicker and leaves no seam between them. */
function paintLayer(
  canvas: CanvasRenderingContext2D,
  { shapes, order }: DrawnLayer,
  view: Projection,
  selected: AgentId | null,
): void {
  const isSelected = ({ agent }: DrawnShape): boolean => agent !== null && agent === selected;
  let [outline, count] = [new Outline(), 0];
  for (const [index, shape] of shapes.entries()) {
    const [kind, next] = [kindOf(shape.geometry), shapes[index + 1]];
    outline.add(shape.geometry, view);
    const isLikeNext = next?.colour === shape.colour && kind in next.geometry && isSelected(next) === isSelected(shape);
    if (isLikeNext && ++count < MOST_IN_A_PATH) continue;
    const usual = kind === "grid" ? WALL : (LAYER_COLOURS[order % LAYER_COLOURS.length] as string);
    const [[areas, lines], boost] = [OPACITY[kind] ?? [0, 0], isSelected(shape) ? 1.7 : 1];
    canvas.fillStyle = canvas.strokeStyle = shape.colour === null ? usual : css(shape.colour);
    canvas.globalAlpha = Math.min(1, areas * boost);
    canvas.fill(outline.areas);
    [canvas.globalAlpha, canvas.lineWidth] = [Math.min(1, lines * boost), 1.25 * boost];
    if (kind === "grid") canvas.strokeStyle = FAINT;
    canvas.stroke(outline.lines);
    [outline, count] = [new Outline(), 0];
  }
  canvas.globalAlpha = 1;
}

function paintDots(canvas: CanvasRenderingContext2D, agents: Marker[]): void {
  canvas.fillStyle = DOT;
  for (const { at, radius, isDot } of agents) {
    if (!isDot) continue;
    if (radius <= 2) canvas.fillRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius);
    else {
      canvas.beginPath();
      canvas.arc(...at, radius, 0, 2 * Math.PI);
      canvas.fill();
    }
  }
}

function paintRing(canvas: CanvasRenderingContext2D, { at, radius }: Marker): void {
  canvas.beginPath();
  canvas.arc(...at, radius + 4, 0, 2 * Math.PI);
  [canvas.strokeStyle, canvas.lineWidth] = [INK, 4.5];
  canvas.stroke();
  [canvas.strokeStyle, canvas.lineWidth] = [ACCENT, 2];
  canvas.stroke();
}

function paintText(canvas: CanvasRenderingContext2D, text: string, at: Pixel, colour: string): void {
  [canvas.strokeStyle, canvas.lineWidth, canvas.fillStyle] = [INK, 3.5, colour];
  canvas.strokeText(text, ...at);
  canvas.fillText(text, ...at);
}

function kindOf(geometry: Geometry): string {
  for (const kind in geometry) return kind;
  return "";
}

function css(colour: number): string {
  return `#${(colour & 0xffffff).toString(16).padStart(6, "0")}`;
}
