import {
  Color,
  DataArrayTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  RepeatWrapping,
} from "three";

const SIZE = 128;
type Pen = CanvasRenderingContext2D;

/** How a face is drawn. */
export interface Finish {
  pattern: number;
  tint: Color;
  /** From 0 to 1: how much it lights itself. */
  glow: number;
  flows: boolean;
  isClear: boolean;
}

/** The same speckle on every visit. */
function dice(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function grey(value: number): string {
  return `rgb(${value} ${value} ${value})`;
}

/** Raised blocks, every other row shifted by a share of one. */
function blocks(pen: Pen, across: number, down: number, shift: number, hasRivets = false): void {
  const [width, height, roll] = [SIZE / across, SIZE / down, dice(across * 31 + down)];
  pen.fillStyle = grey(105);
  pen.fillRect(0, 0, SIZE, SIZE);
  for (let row = 0; row < down; row++) {
    const shades = Array.from({ length: across }, () => 178 + roll() * 34);
    for (let column = -1; column < across; column++) {
      const [x, y, shade] = [(column + (row % 2) * shift) * width, row * height, shades.at(column) ?? 0];
      pen.fillStyle = grey(shade + 26);
      pen.fillRect(x + 1, y + 1, width - 2, height - 2);
      pen.fillStyle = grey(shade);
      pen.fillRect(x + 2, y + 2, width - 3, height - 3);
      pen.fillStyle = grey(125);
      for (const corner of hasRivets ? [0, 1, 2, 3] : [])
        pen.fillRect(x + (corner % 2 ? width - 8 : 6), y + (corner > 1 ? height - 8 : 6), 2, 2);
    }
  }
}

function cells(pen: Pen): void {
  const roll = dice(77);
  pen.fillStyle = grey(120);
  pen.fillRect(0, 0, SIZE, SIZE);
  for (let blob = 0; blob < 70; blob++) {
    const [x, y, radius, shade] = [roll() * SIZE, roll() * SIZE, 8 + roll() * 16, blob % 3 ? 255 : 30];
    for (let copy = 0; copy < 9; copy++) {
      const [atX, atY] = [x + ((copy % 3) - 1) * SIZE, y + (Math.floor(copy / 3) - 1) * SIZE];
      const fade = pen.createRadialGradient(atX, atY, 0, atX, atY, radius);
      fade.addColorStop(0, `rgb(${shade} ${shade} ${shade} / 0.6)`);
      fade.addColorStop(1, `rgb(${shade} ${shade} ${shade} / 0)`);
      pen.fillStyle = fade;
      pen.fillRect(atX - radius, atY - radius, 2 * radius, 2 * radius);
    }
  }
}

function stripes(pen: Pen): void {
  pen.fillStyle = grey(245);
  pen.fillRect(0, 0, SIZE, SIZE);
  [pen.strokeStyle, pen.lineWidth] = [grey(55), 11];
  for (let x = -SIZE; x <= SIZE; x += 32) pen.stroke(new Path2D(`M${x - 8} -8l${SIZE + 16} ${SIZE + 16}`));
}

const PATTERNS = {
  cells,
  plain: (pen: Pen) => {
    pen.fillStyle = grey(255);
    pen.fillRect(0, 0, SIZE, SIZE);
  },
  panel: (pen: Pen) => blocks(pen, 1, 2, 0.5, true),
  plate: (pen: Pen) => blocks(pen, 2, 2, 0, true),
  brick: (pen: Pen) => blocks(pen, 4, 8, 0.5),
  stone: (pen: Pen) => blocks(pen, 2, 4, 0.5),
  tile: (pen: Pen) => blocks(pen, 4, 4, 0),
  grate: (pen: Pen) => blocks(pen, 16, 8, 0.5),
  ribs: (pen: Pen) => blocks(pen, 8, 1, 0),
  stripes,
};
type Pattern = keyof typeof PATTERNS;

/** The first pattern is also the sky's clouds. */
export function paintPatterns(highDetail: boolean): DataArrayTexture {
  const pen = new OffscreenCanvas(SIZE, SIZE).getContext("2d", { willReadFrequently: true }) as unknown as Pen;
  const [painters, roll] = [Object.values(PATTERNS), dice(5)];
  const texels = new Uint8Array(4 * SIZE * SIZE * painters.length);
  painters.forEach((paint, layer) => {
    paint(pen);
    const { data } = pen.getImageData(0, 0, SIZE, SIZE);
    texels.set(layer < 2 ? data : data.map((value) => value - roll() * 12), layer * data.length);
  });
  const texture = new DataArrayTexture(texels, SIZE, SIZE, painters.length);
  return Object.assign(texture, {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: highDetail ? LinearMipmapLinearFilter : LinearMipmapNearestFilter,
    anisotropy: highDetail ? 8 : 1,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

const GLOWS: Record<string, string> = {
  amber: "#ffc061",
  cyan: "#7de4ff",
  green: "#8dffb0",
  rose: "#ff8cb3",
  violet: "#c3a0ff",
};

/** By a word in the texture's name. The first that fits applies. */
const FINISHES: [RegExp, Pattern, string][] = [
  [/^\*.*lava/, "cells", "#ff6a14"],
  [/^\*.*slime/, "cells", "#74c92a"],
  [/^\*.*tele/, "cells", "#9a6bff"],
  [/^[*!]/, "cells", "#3fb0d8"],
  [/^light/, "ribs", "#fff2d6"],
  [/hazard/, "stripes", "#ffc233"],
  [/^panel/, "panel", "#b7bcc9"],
  [/^plate/, "plate", "#9c9894"],
  [/^brick/, "brick", "#c9a58c"],
  [/^tile/, "tile", "#a3bcbc"],
  [/^stone/, "stone", "#c9bdc4"],
  [/^slab/, "plate", "#a39db3"],
  [/^grate/, "grate", "#98a3ad"],
  [/^(pillar|trim)/, "ribs", "#8792a6"],
  [/^crate/, "plate", "#d69a55"],
  [/^ceiling/, "panel", "#767b8c"],
];

/** No image is read: an unknown texture gets a pattern and a muted colour from its name. */
export function finishOf(texture: string): Finish {
  const hash = [...texture].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
  const guessed = (/metal|cop|tech/.test(texture) ? ["panel", "plate"] : ["stone", "brick", "tile"]) as Pattern[];
  const [, known, colour] = FINISHES.find(([name]) => name.test(texture)) ?? [];
  const [isLamp, flows] = [/^glow/.test(texture), /^[*!]/.test(texture)];
  const isClear = flows && !/lava|slime|tele/.test(texture);
  const muted = new Color().setHSL(
    hash % 3 ? 0.06 + (hash % 7) / 90 : 0.56,
    0.1 + (hash % 5) / 22,
    0.62 + (hash % 4) / 30,
  );
  return {
    pattern: Object.keys(PATTERNS).indexOf(isLamp ? "plain" : (known ?? guessed[hash % guessed.length] ?? "tile")),
    tint: isLamp ? new Color(GLOWS[texture.slice(5)] ?? "#fff2d6") : colour ? new Color(colour) : muted,
    glow: isLamp || (flows && !isClear) ? 1 : 0,
    flows,
    isClear,
  };
}
