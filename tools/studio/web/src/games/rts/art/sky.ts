import { grain } from "./ground";

const [WIDTH, HEIGHT] = [1600, 900];
const CLOUDS: [x: number, y: number, radius: number, colour: string][] = [
  [150, 120, 620, "46 30 110"],
  [480, -60, 420, "96 30 110"],
  [60, 860, 520, "10 74 112"],
  [1480, 820, 620, "104 36 52"],
  [1350, 60, 480, "22 40 104"],
];

/** Nebulae, stars and a ringed planet. */
export function paintSky(): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  const glow = (x: number, y: number, radius: number, colour: string, strength: number): void => {
    const fade = pen.createRadialGradient(x, y, 0, x, y, radius);
    for (const stop of [0, 0.25, 0.5, 0.75, 1])
      fade.addColorStop(stop, `rgb(${colour} / ${strength * (1 - stop) ** 2})`);
    pen.fillStyle = fade;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  };
  pen.fillStyle = "#05050f";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (const cloud of CLOUDS) glow(...cloud, 0.8);
  for (let star = 0; star < 900; star++) {
    const [x, y, size] = [grain(star, 2) * WIDTH, grain(star, 3) * HEIGHT, grain(star, 4) ** 6];
    const colour = ["255 255 255", "170 210 255", "255 214 170"][star % 3] ?? "";
    if (size > 0.7) glow(x, y, 9, colour, 0.4);
    pen.fillStyle = `rgb(${colour} / ${0.3 + 0.7 * grain(star, 5)})`;
    pen.beginPath();
    pen.arc(x, y, 0.6 + 1.1 * size, 0, 7);
    pen.fill();
  }
  paintPlanet(pen, 1230, 690, 52);
  return canvas;
}

function paintPlanet(pen: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  const rings = (from: number): void => {
    for (const [size, width] of [
      [1.55, 5],
      [1.85, 3],
    ] as const) {
      [pen.strokeStyle, pen.lineWidth] = ["rgb(176 160 224 / 0.4)", width];
      pen.beginPath();
      pen.ellipse(x, y, size * radius, 0.24 * size * radius, -0.32, from, from + Math.PI);
      pen.stroke();
    }
  };
  rings(Math.PI);
  const shade = pen.createRadialGradient(
    x - radius / 2,
    y - radius / 2,
    0,
    x - radius / 3,
    y - radius / 3,
    1.35 * radius,
  );
  shade.addColorStop(0, "#9a86d0");
  shade.addColorStop(0.55, "#3c3178");
  shade.addColorStop(1, "#0a0a1e");
  pen.fillStyle = shade;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 7);
  pen.fill();
  rings(0);
}
