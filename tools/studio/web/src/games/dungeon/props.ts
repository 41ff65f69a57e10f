import type { Cell, Cue, Thing } from "../../generated/dungeon";
import { box, grain, oval, type Pen } from "./masonry";

export const CUE_SECONDS = 1.4;

/** A canvas will not set type a fraction of a pixel high, so this works at a hundred times the size. */
export function letter(pen: Pen, text: string, colour: string, x: number, y: number, size: number): void {
  pen.save();
  pen.translate(x, y);
  pen.scale(0.01, 0.01);
  Object.assign(pen, {
    font: `700 ${100 * size}px system-ui, sans-serif`,
    textAlign: "center",
    lineWidth: 20 * size,
    lineJoin: "round",
    strokeStyle: "#120c18",
    fillStyle: colour,
  });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

function spikes(pen: Pen, { x, y }: Cell, height: number): void {
  for (let spike = 0; spike < 9; spike++) {
    const [atX, atY] = [x + 0.27 + 0.23 * (spike % 3), y + 0.33 + 0.22 * Math.floor(spike / 3)];
    oval(pen, "#120c18", atX, atY, 0.08, 0.055);
    pen.fillStyle = "#f0f2fa";
    pen.fill(new Path2D(`M${atX - 0.055} ${atY}l0.055 ${-height} 0.055 ${height}z`));
  }
}

export function paintThing(pen: Pen, { name, cell }: Thing, seconds: number): void {
  const [x, y] = [cell.x + 0.5, cell.y + 0.5];
  if (name === "Trap") {
    box(pen, "#a8362f", cell.x + 0.07, cell.y + 0.07, 0.86, 0.86, 0.08);
    box(pen, "#3a2a33", cell.x + 0.13, cell.y + 0.13, 0.74, 0.74, 0.05);
    spikes(pen, cell, 0.14);
  } else if (name === "Fountain") {
    oval(pen, "#57506b", x, y + 0.14, 0.47, 0.34);
    oval(pen, "#c3bdd4", x, y + 0.05, 0.47, 0.33);
    oval(pen, "#2fa8f0", x, y + 0.05, 0.36, 0.23);
    for (let drop = 0; drop < 12; drop++) {
      const flight = (seconds + drop / 12) % 1;
      oval(pen, "#d6f4ff", x + flight * 0.3 * Math.cos(drop * 2.4), y + 0.05 - 2.4 * flight * (1 - flight), 0.045);
    }
  } else {
    oval(
      pen,
      `hsl(${360 * grain(name.length, name.charCodeAt(0))} 80% 60% / ${0.65 + 0.2 * Math.sin(3 * seconds)})`,
      x,
      y,
      0.32,
    );
    letter(pen, name.slice(0, 14), "#fff", x, y + 0.1, 0.3);
  }
}

export function paintGrave(pen: Pen, { x, y }: Cell, colour: string): void {
  oval(pen, "rgb(110 20 28 / 0.6)", x + 0.5, y + 0.66, 0.42, 0.22);
  oval(pen, "#eee6d2", x + 0.5, y + 0.46, 0.22, 0.2);
  box(pen, "#eee6d2", x + 0.38, y + 0.55, 0.24, 0.18, 0.04);
  for (const side of [-1, 1]) {
    oval(pen, "#17101c", x + 0.5 + 0.09 * side, y + 0.48, 0.065);
    oval(pen, colour, x + 0.5 + 0.09 * side, y + 0.48, 0.025);
  }
}

export function paintTorch(pen: Pen, { x, y }: Cell, seconds: number): void {
  const sway = Math.sin(seconds * 11 + x * 3 + y);
  box(pen, "#2a1a14", x + 0.45, y + 0.56, 0.1, 0.34, 0.03);
  oval(pen, "rgb(255 140 40 / 0.16)", x + 0.5, y + 0.42, 0.42 + 0.03 * sway);
  for (const [colour, size] of [
    ["#ff7a26", 1],
    ["#ffe58a", 0.55],
  ] as const) {
    const [wide, tall] = [0.3 * size, (0.5 + 0.05 * sway) * size];
    pen.fillStyle = colour;
    pen.fill(
      new Path2D(
        `M${x + 0.5} ${y + 0.6}q${-wide} ${-tall / 4} ${0.04 * sway} ${-tall}q${wide} ${(3 * tall) / 4} ${-0.04 * sway} ${tall}`,
      ),
    );
  }
}

/** `share` is how much of its time has gone. */
export function paintCue(pen: Pen, { what, cell }: Cue, share: number): void {
  const [x, y, rise] = [cell.x + 0.5, cell.y + 0.5, Math.sqrt(share)];
  const scatter = (colour: string, count: number, reach: number): void => {
    for (let spark = 0; spark < count; spark++) {
      const [angle, far] = [7 * grain(spark, x), reach * rise * (0.4 + grain(spark, y, 1))];
      oval(pen, colour, x + far * Math.cos(angle), y + far * Math.sin(angle), 0.09 * (1 - share));
    }
  };
  pen.globalAlpha = Math.min(1, 3 * (1 - share));
  if (what === "sprang") {
    spikes(pen, cell, 0.55 * Math.max(0.25, 1 - 2 * share));
    scatter("#ff4d4d", 8, 0.8);
  } else if (what === "disarmed") letter(pen, "disarmed", "#bfe6ff", x, y - 0.9 - 0.5 * rise, 0.42);
  else if (what === "died") scatter("#e8e0ff", 18, 1.9);
  else if ("changed" in what) {
    const isGain = what.changed > 0;
    letter(
      pen,
      `${isGain ? "+" : "−"}${Math.abs(what.changed)}`,
      isGain ? "#7dffa8" : "#ff7a70",
      x,
      y - 0.9 - 0.8 * rise,
      0.7,
    );
  } else {
    const flash = Math.max(0, 1 - 2.5 * share);
    for (const angle of [0.7, -0.7]) {
      pen.fillStyle = "#fff6d0";
      pen.beginPath();
      pen.ellipse(x, y - 0.1, 1.5 * Math.sqrt(flash), 0.13 * flash, angle, 0, 7);
      pen.fill();
    }
    scatter("#ffd35c", 16, 1.5);
  }
  pen.globalAlpha = 1;
}
