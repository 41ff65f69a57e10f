import { CanvasTexture, LinearFilter, type Texture } from "three";

export type Brush = CanvasRenderingContext2D;

export const INK = "#1d0f14";
export const LETTERING = '"Arial Black", Impact, "DejaVu Sans", sans-serif';

export function painting(width: number, height: number, paint: (brush: Brush) => void): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const brush = canvas.getContext("2d", { willReadFrequently: true });
  if (brush) paint(brush);
  // Each is painted at about the size that it is seen, so mipmaps would only blur it.
  return Object.assign(new CanvasTexture(canvas), { generateMipmaps: false, minFilter: LinearFilter });
}

export function block(brush: Brush, colour: string | CanvasGradient, x: number, y: number, w: number, h: number): void {
  brush.fillStyle = colour;
  brush.fillRect(x, y, w, h);
}

export function disc(brush: Brush, colour: string | CanvasGradient, x: number, y: number, radius: number): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
  brush.fill();
}

export function polygon(brush: Brush, colour: string, corners: [number, number][]): void {
  brush.fillStyle = colour;
  brush.beginPath();
  for (const [x, y] of corners) brush.lineTo(x, y);
  brush.closePath();
  brush.fill();
}

export function star(x: number, y: number, points: number, outer: number, inner: number): [number, number][] {
  return Array.from({ length: points * 2 }, (_, index) => {
    const [angle, radius] = [(index * Math.PI) / points, index % 2 ? inner : outer];
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
  });
}

export function bolt(x: number, y: number, size: number): [number, number][] {
  const corners = [
    [0.35, -1],
    [-0.55, 0.15],
    [-0.05, 0.15],
    [-0.35, 1],
    [0.55, -0.2],
    [0.08, -0.2],
  ] as const;
  return corners.map(([across, down]) => [x + across * size, y + down * size]);
}

export function fade(brush: Brush, top: number, bottom: number, ...colours: string[]): CanvasGradient {
  const gradient = brush.createLinearGradient(0, top, 0, bottom);
  for (const [index, colour] of colours.entries()) gradient.addColorStop(index / (colours.length - 1), colour);
  return gradient;
}

export interface Letters {
  size: number;
  colour: string;
  /** The text is squeezed to fit. */
  width: number;
  outline?: string;
}

export function letter(
  brush: Brush,
  text: string,
  x: number,
  y: number,
  { size, colour, width, outline }: Letters,
): void {
  Object.assign(brush, { font: `italic 900 ${size}px ${LETTERING}`, textAlign: "center", textBaseline: "middle" });
  if (outline) {
    Object.assign(brush, { strokeStyle: outline, lineWidth: size / 4, lineJoin: "round" });
    brush.strokeText(text, x, y, width);
  }
  brush.fillStyle = colour;
  brush.fillText(text, x, y, width);
}

/** A number from 0 to 1 that looks random, and is the same for the same `key`. */
export function scatter(key: number): number {
  return Math.abs(Math.sin(key * 12.9898 + 4.1) * 43758.5453) % 1;
}
