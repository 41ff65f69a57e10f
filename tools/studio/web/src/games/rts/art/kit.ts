import { type Color, Group, type Vector3 } from "three";
import type { Kind } from "../../../generated/rts";
import { Batch, LIGHT, SOLID } from "../../../shell/batch";
import { KINDS } from "../board";
import { BAR, BUBBLE, FENCE, MODELS, POOL, SPARK, WAVE } from "./shapes";

export interface Look {
  hull: Color;
  glow: Color;
  brightness: number;
  /** Its height, as a share of the whole. */
  rise: number;
  turn: number;
}

/** Everything that a frame can be drawn with. */
export class Kit extends Group {
  readonly bars = this.batch(BAR, SOLID);
  readonly beams = this.batch(BAR, LIGHT);
  readonly sparks = this.batch(SPARK, LIGHT);
  readonly pools = this.batch(POOL, LIGHT);
  readonly fences = this.batch(FENCE, LIGHT);
  readonly waves = this.batch(WAVE, LIGHT);
  readonly bubbles = this.batch(BUBBLE, LIGHT);
  private readonly models = new Map(
    KINDS.map((kind) => {
      const { body, head, glow } = MODELS[kind];
      return [kind, [body, head, glow].map((part) => part && this.batch(part, SOLID))];
    }),
  );

  reset(): void {
    for (const child of this.children) if (child instanceof Batch) child.reset();
  }

  structure(kind: Kind, at: Vector3, { hull, glow, brightness, rise, turn }: Look): void {
    const [body, head, lamp] = this.models.get(kind) ?? [];
    body?.stand(at, hull, brightness, 1, rise);
    head?.stand(at, hull, brightness, 1, rise, turn);
    lamp?.stand(at, glow, brightness, 1, rise, turn);
  }

  private batch(...made: ConstructorParameters<typeof Batch>): Batch {
    const batch = new Batch(...made);
    this.add(batch);
    return batch;
  }
}
