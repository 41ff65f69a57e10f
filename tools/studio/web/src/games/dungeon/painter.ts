import type { Cell, Cue, Figure, Scene } from "../../generated/dungeon";
import { character, SPRITES } from "./cast";
import { isSeen, Light } from "./light";
import { box, oval, type Pen, paintMasonry } from "./masonry";
import { CUE_SECONDS, paintCue, paintGrave, paintThing, paintTorch } from "./props";

/** A player sees about this many cells from top to bottom, and the view follows them. */
const PLAYER_ROWS = 13;
/** A larger map is followed too. */
const MOST_ROWS = 40;
const SPRITE_CELLS = 1.4;
const WIDEST_CANVAS = 4000;

interface Walker extends Cell {
  facing: number;
}

/** Draws scenes one after another, and eases what moves between them. */
export class Painter {
  private readonly walkers = new Map<number, Walker>();
  private effects: { cue: Cue; began: number }[] = [];
  private backdrop: { key: string; canvas: HTMLCanvasElement; light: Light } | null = null;
  private seconds = 0;
  /** Pixels a cell, and where the corner of the map is. */
  private view = { scale: 1, x: 0, y: 0 };

  show(cue: Cue): void {
    this.effects.push({ cue, began: this.seconds });
  }

  cellAt(x: number, y: number): Cell {
    return { x: Math.floor((x - this.view.x) / this.view.scale), y: Math.floor((y - this.view.y) / this.view.scale) };
  }

  paint(pen: Pen, scene: Scene, elapsed: number, player: number | null): void {
    this.seconds += elapsed;
    const { rows, figures, things, graves } = scene;
    const [columns, lines, { seconds }] = [(rows[0]?.length ?? 0) + 2, rows.length + 2, this];
    this.walk(figures, elapsed);
    this.aim(pen.canvas, columns, lines, player === null ? undefined : this.walkers.get(player));
    const { canvas, light } = this.backdropFor(rows, columns, lines);

    pen.resetTransform();
    pen.fillStyle = "#07050c";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.setTransform(this.view.scale, 0, 0, this.view.scale, this.view.x, this.view.y);
    pen.drawImage(canvas, -1, -1, columns, lines);
    for (const grave of graves) paintGrave(pen, grave.cell, character(grave.seat).colour);
    pen.globalCompositeOperation = "multiply";
    pen.drawImage(light.shine(rows, [...this.walkers.values()], seconds), -1, -1, columns, lines);
    pen.globalCompositeOperation = "source-over";
    for (const thing of things) {
      pen.globalAlpha = isSeen(rows, thing.cell.x, thing.cell.y) ? 0.9 : 0.4;
      paintThing(pen, thing, seconds);
    }
    pen.globalAlpha = 1;
    for (const torch of light.torches) if (isSeen(rows, torch.x, torch.y + 1)) paintTorch(pen, torch, seconds);
    for (const figure of [...figures].sort((a, b) => a.cell.y - b.cell.y)) {
      this.paintFigure(pen, figure, scene.full[figure.seat] ?? 1, figure.seat === player && scene.turn === player);
    }
    this.effects = this.effects.filter(({ began }) => seconds - began < CUE_SECONDS);
    for (const { cue, began } of this.effects) paintCue(pen, cue, (seconds - began) / CUE_SECONDS);
  }

  private walk(figures: Figure[], elapsed: number): void {
    for (const seat of this.walkers.keys())
      if (figures.every((figure) => figure.seat !== seat)) this.walkers.delete(seat);
    for (const { seat, cell } of figures) {
      const walker = this.walkers.get(seat) ?? { ...cell, facing: seat % 2 ? -1 : 1 };
      const [across, down] = [cell.x - walker.x, cell.y - walker.y];
      const far = Math.hypot(across, down);
      const share = far > 5 ? 1 : Math.min(1, (elapsed * (3 + 7 * far)) / (far || 1));
      const facing = Math.abs(across) > 0.1 ? Math.sign(across) : walker.facing;
      this.walkers.set(seat, { x: walker.x + across * share, y: walker.y + down * share, facing });
    }
  }

  private aim({ width, height }: HTMLCanvasElement, columns: number, lines: number, player: Walker | undefined): void {
    const whole = Math.min(width / (columns - 1), height / (lines - 0.6));
    const scale = Math.max(
      1,
      Math.floor(Math.max(whole, Math.min(width, height) / (player ? PLAYER_ROWS : MOST_ROWS))),
    );
    const focus = player ?? [...this.walkers.values()][0] ?? { x: 0, y: 0 };
    const corner = (room: number, cells: number, at: number): number => {
      const slack = room - cells * scale;
      return Math.round(
        scale + (slack > -1.5 * scale ? slack / 2 : Math.min(0, Math.max(slack, room / 2 - (at + 1.5) * scale))),
      );
    };
    this.view = { scale, x: corner(width, columns, focus.x), y: corner(height, lines, focus.y) };
  }

  private backdropFor(rows: string[], columns: number, lines: number): NonNullable<Painter["backdrop"]> {
    const scale = Math.min(this.view.scale, Math.floor(WIDEST_CANVAS / Math.max(columns, lines)));
    const key = `${scale} ${rows.join("/").replaceAll(",", ".")}`;
    if (this.backdrop?.key === key) return this.backdrop;
    const canvas = Object.assign(document.createElement("canvas"), { width: columns * scale, height: lines * scale });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen?.setTransform(scale, 0, 0, scale, scale, scale);
    if (pen) paintMasonry(pen, rows);
    this.backdrop = { key, canvas, light: new Light(rows) };
    return this.backdrop;
  }

  private paintFigure(pen: Pen, { seat, life }: Figure, full: number, isAwaited: boolean): void {
    const [walker, sprite, { colour }] = [this.walkers.get(seat), SPRITES[seat], character(seat)];
    if (!walker || !sprite) return;
    const hop = 0.14 * Math.abs(Math.sin(Math.PI * (walker.x + walker.y)));
    const breath = 1 + 0.02 * Math.sin(3 * this.seconds + seat);
    pen.save();
    pen.translate(walker.x + 0.5, walker.y + 0.85);
    oval(pen, isAwaited ? `${colour}aa` : "rgb(0 0 0 / 0.4)", 0, -0.04, 0.44, 0.17);
    box(pen, "#120c18", -0.48, -1.56, 0.96, 0.19, 0.06);
    box(pen, colour, -0.44, -1.52, 0.88 * Math.max(0, Math.min(1, life / full)), 0.11, 0.04);
    pen.scale(walker.facing, breath);
    pen.drawImage(sprite, -SPRITE_CELLS / 2, 0.05 - SPRITE_CELLS - hop, SPRITE_CELLS, SPRITE_CELLS);
    pen.restore();
  }
}
