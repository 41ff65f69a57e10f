import type { Point } from "../generated/core";
import { Live } from "../shell/live";
import type { Bounds } from "./content";
import { corners, dot, mix } from "./vectors";

export type Pixel = [number, number];
export type UpAxis = "y" | "z";

/** A parallel projection from the game's units to CSS pixels. */
export interface Projection {
  at(point: Point): Pixel;
  /** Pixels for each unit. */
  scale: number;
  up: Point;
  isTilted: boolean;
}

const MARGIN_PIXELS = 18;
/** A world that is lower than this share of its breadth counts as flat. */
const FLAT = 0.02;
/** The share of its size by which the view grows beyond what has left it, so that it need not grow at each frame. */
const SLACK = 0.12;

/** Where the world is seen from. Until the user moves it, it takes in all that there has been. */
export class Camera {
  /** Is set whenever the user has changed the view. */
  readonly moved = new Live(null);
  /** The user's choices, or null where the world's own extent decides. */
  chosenUp: UpAxis | null = null;
  chosenTilt: boolean | null = null;
  isFlipped = false;
  private seen: Bounds | null = null;
  private framed: Bounds | null = null;
  private isHeld = false;
  private yaw = -0.45;
  private pitch = 0.85;
  private zoom = 1;
  private shift: Pixel = [0, 0];

  get up(): UpAxis {
    const [, y, z] = this.extent();
    return this.chosenUp ?? (y < z ? "y" : "z");
  }

  get isTilted(): boolean {
    const [x, y, z] = this.extent();
    return this.chosenTilt ?? (this.up === "y" ? y : z) > FLAT * Math.max(x, y, z);
  }

  takeIn(bounds: Bounds | null): void {
    if (!bounds || this.isHeld) return;
    this.seen = grown(this.seen ?? bounds, bounds, 0);
    this.framed = grown(this.framed ?? bounds, bounds, SLACK);
  }

  /** Fits the view to whatever is drawn next. */
  fit(): void {
    [this.seen, this.framed, this.isHeld, this.zoom, this.shift] = [null, null, false, 1, [0, 0]];
    this.moved.set(null);
  }

  pan(right: number, down: number): void {
    this.shift = [this.shift[0] + right, this.shift[1] + down];
    this.isHeld = this.framed !== null;
    this.moved.set(null);
  }

  /** `about` stays where it is, and is measured from the middle of the view. */
  zoomBy(factor: number, about: Pixel): void {
    const zoom = Math.min(1e4, Math.max(0.1, this.zoom * factor));
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.shift[0] - about[0]) * growth, (this.shift[1] - about[1]) * growth);
  }

  orbit(right: number, down: number): void {
    this.yaw -= right * 0.008;
    this.pitch = Math.min(Math.PI / 2, Math.max(0, this.pitch + down * 0.008));
    this.moved.set(null);
  }

  projection(width: number, height: number): Projection {
    const { isTilted } = this;
    const [yaw, pitch] = isTilted ? [this.yaw, this.pitch] : [0, Math.PI / 2];
    const away = this.isFlipped ? -1 : 1;
    const east: Point = [1, 0, 0];
    const north: Point = this.up === "z" ? [0, away, 0] : [0, 0, -away];
    const up: Point = this.up === "z" ? [0, 0, 1] : [0, 1, 0];
    const right = mix(east, Math.cos(yaw), north, Math.sin(yaw));
    const top = mix(mix(east, -Math.sin(yaw), north, Math.cos(yaw)), Math.sin(pitch), up, Math.cos(pitch));

    const { least, most } = this.framed ?? { least: [0, 0, 0], most: [0, 0, 0] };
    const [middle, size] = [mix(least, 0.5, most, 0.5), mix(most, 1, least, -1)];
    const across = (axis: Point): number =>
      Math.max(...corners(mix(size, -1, size, 0), size).map((it) => dot(it, axis)));
    // A tilted view is fitted for any yaw, so that it keeps its size as it turns.
    const ground = Math.hypot(dot(size, east), dot(size, north));
    const [wide, tall] = isTilted
      ? [ground, ground * Math.sin(pitch) + dot(size, up) * Math.cos(pitch)]
      : [across(right), across(top)];
    const room = (pixels: number): number => Math.max(1, pixels - 2 * MARGIN_PIXELS);
    const fitted = Math.max(wide, tall) > 1e-6 ? Math.min(room(width) / wide, room(height) / tall) : 20;
    const scale = fitted * this.zoom;
    const x = width / 2 + this.shift[0] - dot(middle, right) * scale;
    const y = height / 2 + this.shift[1] + dot(middle, top) * scale;
    return { at: (point) => [x + dot(point, right) * scale, y - dot(point, top) * scale], scale, up, isTilted };
  }

  private extent(): Point {
    return this.seen ? mix(this.seen.most, 1, this.seen.least, -1) : [0, 0, 0];
  }
}

function grown(old: Bounds, next: Bounds, slack: number): Bounds {
  const [least, most]: [Point, Point] = [[...old.least], [...old.most]];
  for (const axis of [0, 1, 2] as const) {
    const spare = slack * (Math.max(most[axis], next.most[axis]) - Math.min(least[axis], next.least[axis]));
    if (next.least[axis] < least[axis]) least[axis] = next.least[axis] - spare;
    if (next.most[axis] > most[axis]) most[axis] = next.most[axis] + spare;
  }
  return { least, most };
}
