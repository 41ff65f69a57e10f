import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AgentId } from "../generated/core";
import type { WorldScene } from "../generated/messages";
import { Live } from "../shell/live";
import { settings } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { Camera, type Pixel } from "./camera";
import { boundsOf, type Content, merge } from "./content";
import { steer } from "./gestures";
import { type Picture, paint } from "./paint";
import { pick } from "./pick";
import { DOTS, type Legend, NAMES, Toolbar } from "./Toolbar";
import "./world.css";

// A fork and its original share these, so that the two can be compared.
const camera = new Camera();
const hidden = new Live<string[]>([]);

/** The shapes that a user's own game has sent, at the tick that is shown. */
export function World({ studio }: { studio: Studio }): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  const [legend, setLegend] = useState<Legend | null>(null);

  useLayoutEffect(() => {
    // With no GPU, a canvas in memory is many times quicker than an emulated one.
    const canvas = element.current?.getContext("2d", { willReadFrequently: !settings.highDetail.value });
    if (!canvas) return;
    let [request, picture]: [number, Picture | null] = [0, null];
    const draw = (): void => {
      request = 0;
      const content = merge(studio.scenery.value as WorldScene | null, studio.frame.value?.scene as WorldScene | null);
      camera.takeIn(boundsOf(content));
      picture = {
        content: shownOf(content),
        view: camera.projection(canvas.canvas.clientWidth, canvas.canvas.clientHeight),
        selected: bodyOf(studio, content),
        showsNames: !hidden.value.includes(NAMES),
      };
      clear(canvas);
      paint(canvas, picture);
      const next = studio.frame.value && legendOf(content);
      setLegend((shown) => (JSON.stringify(shown) === JSON.stringify(next) ? shown : next));
    };
    const schedule = (): void => {
      request ||= requestAnimationFrame(draw);
    };
    const select = (at: Pixel): void => {
      const agent = picture && !studio.isTwin ? pick(canvas, picture, at) : null;
      if (agent !== null) studio.select(agent, true);
    };
    const resizes = new ResizeObserver(schedule);
    resizes.observe(canvas.canvas);
    const stops = [
      ...[studio.frame, studio.scenery, studio.selected, camera.moved, hidden].map((live) => live.watch(schedule)),
      studio.match.watch((match) => !studio.isTwin && !match?.resumes && camera.fit()),
      steer(canvas.canvas, camera, select),
    ];
    return () => {
      for (const stop of stops) stop();
      resizes.disconnect();
      cancelAnimationFrame(request);
    };
  }, [studio]);

  const isEmpty = legend?.layers.length === 0 && !legend.hasDots;
  return (
    <div class="world">
      <canvas ref={element} tabIndex={0} data-steered aria-label={studio.isTwin ? "The original world" : "The world"} />
      {isEmpty && !studio.isTwin && <HowToDraw />}
      {legend && !isEmpty && <Toolbar legend={legend} camera={camera} hidden={hidden} />}
    </div>
  );
}

/** An agent's later brains are listed as `NAME/FILE`, and have its body. */
function bodyOf({ selected, frame }: Studio, { dots }: Content): AgentId | null {
  const name = frame.value?.agents?.find(({ id }) => id === selected.value)?.name;
  const owner = name?.includes("/") && dots.find((dot) => name.startsWith(`${dot.name}/`));
  return owner && !dots.some(({ agent }) => agent === selected.value) ? owner.agent : selected.value;
}

function shownOf({ layers, dots }: Content): Content {
  return {
    layers: layers.filter(({ name }) => !hidden.value.includes(name)),
    dots: hidden.value.includes(DOTS) ? [] : dots,
  };
}

function legendOf({ layers, dots }: Content): Legend {
  const { up, isTilted, isFlipped } = camera;
  return { layers: layers.map(({ name }) => name), hasDots: dots.length > 0, up, isTilted, isFlipped };
}

function clear(canvas: CanvasRenderingContext2D): void {
  const { clientWidth, clientHeight, width, height } = canvas.canvas;
  const [wide, tall] = [Math.round(clientWidth * devicePixelRatio), Math.round(clientHeight * devicePixelRatio)];
  if (wide !== width || tall !== height) [canvas.canvas.width, canvas.canvas.height] = [wide, tall];
  canvas.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  canvas.clearRect(0, 0, clientWidth + 1, clientHeight + 1);
}

function HowToDraw(): JSX.Element {
  return (
    <div class="how">
      <h2>Your world can be shown here</h2>
      <p>
        Declare a vector fact called <code>position</code>, and each agent is a dot. For walls, paths and cones of
        sight, draw a layer after each step:
      </p>
      <pre>{`// Rust
runtime.draw("walls", || vec![Shape::boxed([0.0, 0.0], [8.0, 1.0])]);

# Python
runtime.draw("walls", lambda: [Shape.box((0, 0), (8, 1))])

// JavaScript
runtime.draw("walls", [{ kind: "box", from, to }]);`}</pre>
      <p>The packages for C, C++, C# and Lua have the same call.</p>
    </div>
  );
}
