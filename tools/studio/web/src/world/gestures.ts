import type { Camera, Pixel } from "./camera";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const KEY_PIXELS = 40;
const ARROWS: Record<string, Pixel> = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Has the pointer and the keys move the camera, until the returned function is called. */
export function steer(canvas: HTMLCanvasElement, camera: Camera, onClick: (at: Pixel) => void): () => void {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(type: K, hear: (event: HTMLElementEventMap[K]) => void): void =>
    canvas.addEventListener(type, hear, { signal: listening.signal, passive: false });
  let press: { at: Pixel; isDrag: boolean } | null = null;

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    press = { at: [event.offsetX, event.offsetY], isDrag: false };
  });
  on("pointermove", ({ offsetX, offsetY, shiftKey, buttons }) => {
    if (!press) return;
    const [right, down] = [offsetX - press.at[0], offsetY - press.at[1]];
    if (!press.isDrag && Math.hypot(right, down) < CLICK_PIXELS) return;
    press = { at: [offsetX, offsetY], isDrag: true };
    if (camera.isTilted && buttons === 1 && !shiftKey) camera.orbit(right, down);
    else camera.pan(right, down);
  });
  on("pointerup", ({ button }) => {
    if (press && !press.isDrag && button === 0) onClick(press.at);
    press = null;
  });
  on("pointercancel", () => {
    press = null;
  });
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const about: Pixel = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
    camera.zoomBy(Math.exp(-pixels * 0.002), about);
  });
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow)
      camera[camera.isTilted && !event.shiftKey ? "orbit" : "pan"](arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    else if (event.key === "+" || event.key === "=") camera.zoomBy(1.25, [0, 0]);
    else if (event.key === "-") camera.zoomBy(0.8, [0, 0]);
    else return;
    event.preventDefault();
  });
  return () => listening.abort();
}
