/** A transition between two states, by their indices. */
export interface Arrow {
  source: number;
  target: number;
  colour: string;
  /** From 0 to 1. */
  strength: number;
}

const HEAD = 7;

/** Draws over the boxes that stand beside the canvas, from one state's name to another's. */
export function drawArrows(canvas: HTMLCanvasElement, arrows: Arrow[]): void {
  const whole = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [whole.width * devicePixelRatio, whole.height * devicePixelRatio];
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(-whole.x, -whole.y);
  const nameOf = (state: number): DOMRect | undefined =>
    canvas.parentElement?.querySelector(`[data-state="${state}"] > button`)?.getBoundingClientRect();

  for (const { source, target, colour, strength } of arrows) {
    const [from, to] = [nameOf(source), nameOf(target)];
    if (!from || !to) continue;
    const rise = Math.abs(to.y - from.y) < 8 ? 0 : Math.sign(to.y - from.y);
    // Arrows leave right of centre and arrive left of it, so that a pair of opposites does not overlap.
    const [startX, startY] = [from.x + from.width * 0.65, rise > 0 ? from.bottom : from.top];
    const [endX, endY] = [to.x + to.width * 0.35, rise < 0 ? to.bottom : to.top];
    const bend = Math.max(16, Math.abs(endY - startY) / 2);
    const arriving = rise < 0 ? -1 : 1;
    Object.assign(pen, { globalAlpha: strength, strokeStyle: colour, fillStyle: colour, lineWidth: 1.75 });
    pen.beginPath();
    pen.moveTo(startX, startY);
    pen.bezierCurveTo(
      startX,
      startY + (rise > 0 ? bend : -bend),
      endX,
      endY - arriving * (bend + 4),
      endX,
      endY - arriving * 3,
    );
    pen.stroke();
    pen.beginPath();
    pen.arc(startX, startY, 2.5, 0, 2 * Math.PI);
    pen.moveTo(endX, endY + arriving);
    pen.lineTo(endX - HEAD * 0.6, endY - arriving * HEAD);
    pen.lineTo(endX + HEAD * 0.6, endY - arriving * HEAD);
    pen.fill();
  }
}
