import type { Window } from "../generated/debugger";

export const ROW = 18;

/** A label keeps its colour, and is also written wherever there is room. */
function colourOf(label: string): string {
  const hash = [...label].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 3593, 7);
  return `hsl(${(hash * 47) % 360} 38% ${26 + (hash % 3) * 6}%)`;
}

/** The first row has every event; each lane has its own agent's as well. */
export function drawLanes(canvas: HTMLCanvasElement, width: number, { from, to, lanes, marks }: Window): void {
  const height = (lanes.length + 1) * ROW;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `11px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle" });
  const across = (tick: number): number => ((tick - from) / (to - from)) * width;

  lanes.forEach(({ spans }, index) => {
    const top = (index + 1) * ROW;
    for (const [start, end, label] of spans) {
      const [left, room] = [across(start), across(end) - across(start)];
      pen.fillStyle = colourOf(label);
      pen.fillRect(left, top + 1, Math.max(1, room - 1), ROW - 2);
      if (room < 22) continue;
      const text = label.replace("->", "→");
      const fitting = Math.floor((text.length * (room - 8)) / pen.measureText(text).width);
      pen.fillStyle = "#efe9f5";
      pen.fillText(
        fitting >= text.length ? text : `${text.slice(0, Math.max(1, fitting - 1))}…`,
        left + 3,
        top + ROW / 2 + 1,
      );
    }
  });

  pen.fillStyle = "#ffe9b8";
  const diamond = (x: number, y: number, size: number): void =>
    pen.fill(new Path2D(`M${x} ${y - size}l${size} ${size} ${-size} ${size} ${-size} ${-size}z`));
  for (const { tick, agent } of marks) {
    diamond(across(tick), ROW / 2, 4);
    const lane = lanes.findIndex((each) => each.agent === agent);
    if (lane >= 0) diamond(across(tick), (lane + 1) * ROW + 2, 3);
  }
}
