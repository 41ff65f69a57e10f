import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Activity } from "../games/page";
import { useKeys, useLive } from "./live";
import { panelRest } from "./settings";
import type { Studio } from "./studio";

const SPEEDS = [0.25, 1, 4];
const SKIP_SECONDS = 5;

interface Props {
  studio: Studio;
  activity: Activity;
  ticksPerSecond: number;
}

export function clock(ticks: number, ticksPerSecond: number): string {
  const seconds = Math.floor(ticks / ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Pause, step, speed and, for a replay, the scrubber. */
export function Transport({ studio, activity, ticksPerSecond }: Props): JSX.Element {
  const frame = useLive(studio.frame, panelRest());
  const match = useLive(studio.match);
  const [dragged, setDragged] = useState<number | null>(null);
  const [tick, length] = [frame?.tick ?? 0, match?.length ?? null];
  const isStill = !frame || frame.paused || frame.outcome !== null;

  const seek = (to: number): void => studio.send({ type: "seek", tick: Math.max(0, to) });
  const skip = (ticks: number): void => seek((studio.frame.value?.tick ?? 0) + ticks);
  const togglePause = (): void => {
    const { outcome, paused } = studio.frame.value ?? {};
    if (outcome && length !== null) seek(0);
    studio.send({ type: "pause", paused: !(paused || outcome) });
  };
  useKeys((event) => {
    const isOnButton = event.target instanceof HTMLButtonElement;
    if (event.code === "KeyP" || (event.code === "Space" && activity !== "play" && !isOnButton)) togglePause();
    else if (event.code === "Period") studio.send({ type: "step" });
    else if (length === null) return;
    else if (event.code === "Comma") {
      studio.send({ type: "pause", paused: true });
      skip(-1);
    } else if (event.code === "ArrowLeft") skip(-SKIP_SECONDS * ticksPerSecond);
    else if (event.code === "ArrowRight") skip(SKIP_SECONDS * ticksPerSecond);
  });

  return (
    <footer class="transport">
      <button
        type="button"
        class="icon"
        aria-label={isStill ? "Run" : "Pause"}
        title="Run or pause (P)"
        onClick={togglePause}
      >
        <Icon path={isStill ? "M4 2l10 6-10 6z" : "M3 2h4v12H3zm6 0h4v12H9z"} />
      </button>
      <button
        type="button"
        class="icon"
        aria-label="Step"
        title="One tick (.)"
        onClick={() => studio.send({ type: "step" })}
      >
        <Icon path="M2 2l8 6-8 6zm9 0h3v12h-3z" />
      </button>
      <span class="speeds">
        {SPEEDS.map((factor) => (
          <button
            type="button"
            key={factor}
            aria-pressed={frame?.speed === factor}
            onClick={() => studio.send({ type: "speed", factor })}
          >
            {factor === 0.25 ? "¼" : factor}×
          </button>
        ))}
      </span>
      <span class="clock">
        {clock(tick, ticksPerSecond)}
        {length !== null && ` / ${clock(length, ticksPerSecond)}`} <small>tick {tick}</small>
      </span>
      {length === null ? (
        <span class="spacer" />
      ) : (
        <input
          type="range"
          aria-label="Time"
          max={length}
          value={dragged ?? tick}
          onInput={({ currentTarget }) => {
            setDragged(currentTarget.valueAsNumber);
            seek(currentTarget.valueAsNumber);
          }}
          onChange={() => setDragged(null)}
          onPointerUp={({ currentTarget }) => currentTarget.blur()}
        />
      )}
      <small>seed {match?.seed}</small>
      {length === null && (
        <button type="button" onClick={() => studio.send({ type: "saveReplay" })}>
          Save replay
        </button>
      )}
    </footer>
  );
}

function Icon({ path }: { path: string }): JSX.Element {
  return (
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path fill="currentColor" d={path} />
    </svg>
  );
}
