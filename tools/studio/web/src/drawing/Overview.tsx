import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Diagram } from "../generated/drawing";
import { useLive } from "../shell/live";
import { type Camera, FAR_ZOOM } from "./camera";

const MOST_PIXELS = 2400;

/** A large drawing as one bitmap, for when it is seen from afar. Without a GPU, its shapes take seconds to paint. */
export function Overview({ diagram: { svg, bounds }, camera }: { diagram: Diagram; camera: Camera }): JSX.Element {
  const [canvas, painted] = [useRef<HTMLCanvasElement>(null), useRef("")];
  const isFar = useLive(camera.view, 100).zoom < FAR_ZOOM;
  useEffect(() => {
    if (!isFar || painted.current === svg) return;
    painted.current = svg;
    const [image, scale] = [new Image(), Math.min(FAR_ZOOM, MOST_PIXELS / Math.max(bounds.width, bounds.height))];
    image.onload = () => {
      URL.revokeObjectURL(image.src);
      if (!canvas.current || painted.current !== svg) return;
      const [width, height] = [bounds.width * scale, bounds.height * scale];
      Object.assign(canvas.current, { width, height });
      canvas.current.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0, width, height);
    };
    // Lines of their own width would fade away.
    const bolder = svg.replace("</style>", `.d-box, .d-wire { stroke-width: ${1.2 / scale} }$&`);
    image.src = URL.createObjectURL(new Blob([bolder], { type: "image/svg+xml" }));
  }, [isFar, svg]);
  const { x, y, width, height } = bounds;
  return (
    <canvas
      class="overview"
      ref={canvas}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    />
  );
}
