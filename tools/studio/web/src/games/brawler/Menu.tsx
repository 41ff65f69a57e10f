import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Controls } from "./controls";

export interface Item {
  label: string;
  /** Makes it a setting, which left and right also change. */
  value?: string;
  /** `step` is -1 for left, and otherwise 1. */
  choose(step: number): void;
}

interface Props {
  controls: Controls;
  name: string;
  items: Item[];
  /** What the pause key does. */
  back?: () => void;
  /** Ignores the fighting buttons for a moment, for a player who is still mashing them. */
  isSudden?: boolean;
  children: ComponentChildren;
}

const SUDDEN_MILLISECONDS = 1500;

/** A screen over the game, worked by the game's own controls or the mouse. */
export function Menu({ controls, name, items, back, isSudden, children }: Props): JSX.Element {
  const [, redraw] = useState(0);
  const { current: state } = useRef({ index: 0, items, back, opened: performance.now() });
  Object.assign(state, { items, back });
  const point = (index: number): void => {
    state.index = (index + items.length) % items.length;
    redraw(state.index);
  };
  useLayoutEffect(
    () =>
      controls.presses.watch((control) => {
        const item = state.items[state.index];
        if (isSudden && control !== "confirm" && performance.now() - state.opened < SUDDEN_MILLISECONDS) return;
        if (control === "up" || control === "down") point(state.index + (control === "up" ? -1 : 1));
        else if (control === "pause") state.back?.();
        else if (control === "confirm" || control === "attack" || control === "jump") item?.choose(1);
        else if (control && item?.value) item.choose(control === "left" ? -1 : 1);
      }),
    [],
  );
  return (
    <section class="screen" aria-label={name}>
      {children}
      <nav>
        {items.map(({ label, value, choose }, index) => (
          <button
            type="button"
            key={label}
            aria-current={index === state.index}
            onPointerMove={() => point(index)}
            onClick={() => choose(1)}
          >
            {label} {value && <em>‹ {value} ›</em>}
          </button>
        ))}
      </nav>
    </section>
  );
}
