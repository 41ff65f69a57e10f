import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.4, 3, 1.25];

/** Pans by dragging or the arrow keys, and zooms by its buttons, + and -, or Ctrl and the wheel. */
export function Viewport({ tools, children }: { tools: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const scale = (steps: number): void =>
    setZoom((before) => Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, before * ZOOM_STEP ** steps)));
  return (
    <>
      <h3>
        {tools}
        <button type="button" aria-label="Zoom out" onClick={() => scale(-1)}>
          −
        </button>
        <button type="button" title="Back to 100%" onClick={() => setZoom(1)}>
          {Math.round(zoom * 100)}%
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => scale(1)}>
          +
        </button>
      </h3>
      <figure
        class="viewport"
        aria-label="The chart"
        data-steered
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        tabIndex={0}
        onKeyDown={({ key }) => scale({ "+": 1, "=": 1, "-": -1 }[key] ?? 0)}
        onMouseDown={(event) => event.preventDefault()}
        onPointerMove={({ buttons, movementX, movementY, currentTarget }) => {
          if (buttons === 1) currentTarget.scrollBy(-movementX, -movementY);
        }}
        onWheel={(event) => {
          if (!event.ctrlKey) return;
          event.preventDefault();
          scale(-event.deltaY / 100);
        }}
      >
        <div style={{ zoom, width: `${Math.max(1, zoom) * 100}%` }}>{children}</div>
      </figure>
    </>
  );
}
