/** The yard as shapes, which the canvas and the studio both draw. */

import type { Shape } from "cunning/charts-and-trees";
import { BEAM, bearing, HEIGHT, place, SIGHT, WIDTH, type Yard } from "./yard.js";

export function shapesOf({ watchers, coins, thief }: Yard, doing: (agent: number) => string): Shape[] {
  return [
    { kind: "box", from: place(0, 0), to: place(WIDTH, HEIGHT), colour: 0x1b2433 },
    ...coins.map((at): Shape => ({ kind: "point", at, radius: 0.2, colour: 0xffd04a })),
    ...watchers.flatMap(({ name, isDog, at, facing }, agent): Shape[] => {
      const lamp: Shape = {
        kind: "cone",
        at,
        towards: place(Math.cos(facing), Math.sin(facing)),
        angle: BEAM,
        reach: SIGHT,
        colour: 0xffe9a8,
      };
      return [
        ...(isDog ? [] : [lamp]),
        { kind: "point", at, radius: isDog ? 0.25 : 0.35, colour: isDog ? 0xc08a5a : 0xf0645a, agent },
        { kind: "label", at: place(at.x, at.y + 0.7), text: `${name}: ${doing(agent)}`, colour: 0xdde3ee },
      ];
    }),
    { kind: "point", at: thief, radius: 0.3, colour: 0x5ad1a0 },
  ];
}

export function paint(pen: CanvasRenderingContext2D, shapes: Shape[]): void {
  const scale = pen.canvas.width / WIDTH;
  for (const shape of shapes) {
    pen.fillStyle = `#${shape.colour?.toString(16)}${shape.kind === "cone" ? "30" : ""}`;
    pen.beginPath();
    if (shape.kind === "box") pen.rect(0, 0, pen.canvas.width, pen.canvas.height);
    if (!("at" in shape)) {
      pen.fill();
      continue;
    }
    // North is up, as in the studio.
    const [x, y] = [shape.at.x * scale, (HEIGHT - shape.at.y) * scale];
    if (shape.kind === "point") pen.arc(x, y, shape.radius * scale, 0, 2 * Math.PI);
    else if (shape.kind === "label")
      Object.assign(pen, { font: "14px system-ui", textAlign: "center" }).fillText(shape.text, x, y);
    else {
      const middle = -bearing(place(0, 0), place(shape.towards.x, shape.towards.y));
      pen.moveTo(x, y);
      pen.arc(x, y, shape.reach * scale, middle - shape.angle / 2, middle + shape.angle / 2);
    }
    pen.fill();
  }
}
