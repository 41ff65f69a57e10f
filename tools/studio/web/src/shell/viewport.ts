import { type Camera, ColorManagement, LinearSRGBColorSpace, type Scene, WebGLRenderer } from "three";

// The art is flat colour, so nothing needs converting, and a conversion in every pixel is slow without a GPU.
ColorManagement.enabled = false;

/** Something in three dimensions that can be drawn. */
export interface Shot {
  scene: Scene;
  camera: Camera;
}

/** Low detail draws fewer pixels, down to this share of each side, while frames are slower than SLOW_SECONDS. */
const LEAST_SCALE = 0.5;
const SCALE_STEP = 0.25;
const SLOW_SECONDS = 1 / 28;
const QUICK_SECONDS = 1 / 50;
const SAMPLE_SECONDS = 1.5;

function makeRenderer(antialias: boolean, alpha: boolean): WebGLRenderer {
  // The context that three.js makes is never opaque, and so the browser would draw all that lies behind it.
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("webgl2", { antialias, alpha }) ?? undefined;
  const renderer = new WebGLRenderer({ canvas, context, alpha });
  renderer.outputColorSpace = LinearSRGBColorSpace;
  return renderer;
}

function discard(renderer: WebGLRenderer): void {
  renderer.dispose();
  renderer.forceContextLoss();
}

/**
 * Fills `host` with a canvas, and on each frame of the display draws what `next` returns. `next` gets the
 * seconds since its last call, and returns null to keep the picture. Returns a function that stops it.
 */
export function runViewport(
  host: HTMLElement,
  highDetail: boolean,
  next: (seconds: number, aspect: number, isBlank: boolean) => Shot | null,
): () => void {
  const renderer = makeRenderer(highDetail, false);
  const canvas = renderer.domElement;
  host.prepend(canvas);
  let [width, height] = [host.clientWidth, host.clientHeight];
  const sizes = new ResizeObserver(() => {
    [width, height] = [host.clientWidth, host.clientHeight];
  });
  sizes.observe(host);

  let scale = highDetail ? Math.min(devicePixelRatio, 2) : 1;
  let [before, sampled, frames] = [performance.now(), 0, 0];
  renderer.setAnimationLoop((now) => {
    const seconds = Math.min(0.25, Math.max(0, now - before) / 1000);
    before = now;
    const [across, down] = [Math.ceil(width * scale), Math.ceil(height * scale)];
    if (across === 0 || down === 0) return;
    const isResized = canvas.width !== across || canvas.height !== down;
    if (isResized) {
      renderer.setSize(across, down, false);
      // Doubled pixels are sharper than smoothed ones, and quicker.
      canvas.style.imageRendering = scale === LEAST_SCALE ? "pixelated" : "";
    }
    const shot = next(seconds, width / height, isResized);
    if (!shot) return;
    renderer.render(shot.scene, shot.camera);

    [sampled, frames] = [sampled + seconds, frames + 1];
    if (highDetail || sampled < SAMPLE_SECONDS) return;
    if (sampled / frames > SLOW_SECONDS) scale = Math.max(LEAST_SCALE, scale - SCALE_STEP);
    else if (sampled / frames < QUICK_SECONDS) scale = Math.min(1, scale + SCALE_STEP);
    [sampled, frames] = [0, 0];
  });
  return () => {
    renderer.setAnimationLoop(null);
    sizes.disconnect();
    discard(renderer);
    canvas.remove();
  };
}

/** Draws each shot once, on a clear background, and returns them as image addresses. */
export function photograph(shots: Shot[], width: number, height: number): string[] {
  const renderer = makeRenderer(true, true);
  renderer.setSize(width, height, false);
  const pictures = shots.map(({ scene, camera }) => {
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL();
  });
  discard(renderer);
  return pictures;
}
