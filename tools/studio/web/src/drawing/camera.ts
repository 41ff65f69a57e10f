import type { Rect } from "../generated/drawing";
import { Live } from "../shell/live";
import type { Point } from "./items";

const [LEAST_ZOOM, MOST_ZOOM] = [0.04, 2.5];
/** Below this the small print cannot be read. */
export const READABLE_ZOOM = 0.8;
/** Below this it is left out. */
export const FAR_ZOOM = 0.4;
const MARGIN = 40;

/** Which part of a drawing is in sight. A point of it is shown at `shift` plus `zoom` times itself. */
export class Camera {
  readonly view = new Live({ shift: [0, 0] as Point, zoom: 1 });
  frame: HTMLElement | null = null;

  get size(): Point {
    return [this.frame?.clientWidth ?? 0, this.frame?.clientHeight ?? 0];
  }

  /** The pixel of the frame that a pointer is on. */
  pixel({ clientX, clientY }: MouseEvent): Point {
    const { left = 0, top = 0 } = this.frame?.getBoundingClientRect() ?? {};
    return [clientX - left, clientY - top];
  }

  /** The point of the drawing that a pointer is on. */
  point(event: MouseEvent): Point {
    const [{ shift, zoom }, [x, y]] = [this.view.value, this.pixel(event)];
    return [(x - shift[0]) / zoom, (y - shift[1]) / zoom];
  }

  pan(right: number, down: number): void {
    const { shift, zoom } = this.view.value;
    if (right || down) this.view.set({ shift: [shift[0] + right, shift[1] + down], zoom });
  }

  zoomBy(factor: number, [x, y]: Point = [this.size[0] / 2, this.size[1] / 2]): void {
    const { shift, zoom: before } = this.view.value;
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, before * factor));
    this.view.set({ shift: [x - ((x - shift[0]) * zoom) / before, y - ((y - shift[1]) * zoom) / before], zoom });
  }

  /** Shows all of a rectangle or, if that would take less than `least` zoom, its top left. */
  fit({ x, y, width, height }: Rect, least = LEAST_ZOOM): void {
    const [across, down] = this.size;
    const zoom = Math.max(least, Math.min(1, across / width, down / height));
    const spare = (room: number, length: number): number => Math.max(0, (room - length * zoom) / 2);
    this.view.set({ shift: [spare(across, width) - x * zoom, spare(down, height) - y * zoom], zoom });
  }

  /** Brings a rectangle that is out of sight, or within `margin` of that, to the middle; or its top left, if it is large. */
  reveal(rect: Rect, margin = MARGIN): void {
    const { shift, zoom } = this.view.value;
    const along = (start: number, length: number, room: number): number => {
      const fits = length <= room;
      if (start >= margin && start + (fits ? length : room / 2) <= room - margin) return 0;
      return (fits ? (room - length) / 2 : MARGIN) - start;
    };
    const [across, down] = this.size;
    this.pan(
      along(shift[0] + rect.x * zoom, rect.width * zoom, across),
      along(shift[1] + rect.y * zoom, rect.height * zoom, down),
    );
  }
}
