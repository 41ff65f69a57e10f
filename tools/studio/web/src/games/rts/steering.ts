import { Vector2 } from "three";
import { isForThePage } from "../../shell/live";
import type { Lens } from "./art/lens";

const TURN_RADIANS_A_SECOND = 1.7;
const PAN_SCREENS_A_SECOND = 0.7;
/** A press that moves less than this is a click. */
const DRAG_PIXELS = 6;
const MIDDLE = new Vector2(0.5, 0.5);

/** The pointer and the keys that move the camera. */
export class Steering {
  /** Where the pointer is over the field, if it is. */
  pointer: Vector2 | null = null;
  /** Counts inputs, so that a paused game knows when to redraw. */
  changes = 0;
  private readonly held = new Set<string>();
  private press: { from: Vector2; isDrag: boolean } | null = null;

  constructor(private readonly lens: Lens) {}

  /** Returns a function that stops it. */
  listen(host: HTMLElement, click: (point: Vector2, isSecondary: boolean) => void): () => void {
    const stopper = new AbortController();
    const options = { signal: stopper.signal, passive: false };
    const locate = ({ clientX, clientY }: MouseEvent): Vector2 => {
      const box = host.getBoundingClientRect();
      this.changes++;
      return new Vector2((clientX - box.x) / box.width, (clientY - box.y) / box.height);
    };
    const onPress = (event: PointerEvent): void => {
      this.pointer = locate(event);
      this.press = { from: new Vector2(event.clientX, event.clientY), isDrag: false };
      host.setPointerCapture(event.pointerId);
    };
    const onMove = (event: PointerEvent): void => {
      const [{ press }, point] = [this, locate(event)];
      if (press) press.isDrag ||= press.from.distanceTo(new Vector2(event.clientX, event.clientY)) > DRAG_PIXELS;
      if (press?.isDrag && this.pointer) this.lens.drag(this.pointer, point);
      this.pointer = point;
    };
    const onRelease = (event: PointerEvent): void => {
      if (this.press && !this.press.isDrag) click(locate(event), event.button !== 0);
      this.press = null;
    };
    const onLeave = (event: PointerEvent): void => {
      locate(event);
      [this.pointer, this.press] = [null, null];
    };
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      this.lens.zoomAt(locate(event), 2 ** (-event.deltaY / 500));
    };
    host.addEventListener("pointerdown", onPress, options);
    host.addEventListener("pointermove", onMove, options);
    host.addEventListener("pointerup", onRelease, options);
    host.addEventListener("pointerleave", onLeave, options);
    host.addEventListener("wheel", onWheel, options);
    host.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    addEventListener("keydown", (event) => this.hold(event), options);
    addEventListener("keyup", (event) => this.held.delete(event.code), options);
    addEventListener("blur", () => this.held.clear(), options);
    return () => stopper.abort();
  }

  /** In a replay the arrows belong to the scrubber. */
  advance(seconds: number, hasArrows: boolean): void {
    const axis = (less: string, more: string): number => Number(this.held.has(more)) - Number(this.held.has(less));
    const turn = axis("KeyA", "KeyD");
    const pan = new Vector2(axis("ArrowLeft", "ArrowRight"), axis("ArrowUp", "ArrowDown")).multiplyScalar(
      Number(hasArrows),
    );
    if (turn === 0 && pan.length() === 0) return;
    this.lens.turn += turn * TURN_RADIANS_A_SECOND * seconds;
    this.lens.drag(pan.multiplyScalar(PAN_SCREENS_A_SECOND * seconds).add(MIDDLE), MIDDLE);
    this.changes++;
  }

  private hold(event: KeyboardEvent): void {
    if (!isForThePage(event)) return;
    this.held.add(event.code);
    // A tap may begin and end between two frames.
    if (!event.repeat) this.advance(1 / 30, false);
  }
}
