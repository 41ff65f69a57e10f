import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Live, useKeys, useLive } from "./live";
import { Switch } from "./Switch";
import { panelRest } from "./settings";
import type { Studio } from "./studio";

const SPEEDS = [0.25, 1, 4];
const SKIP_SECONDS = 5;
const LAST_TICK = 2 ** 32 - 1;

interface Props {
  studio: Studio;
  /** Whether the space bar is the game's. */
  isPlayed: boolean;
  ticksPerSecond: number;
  lanesSwitch: Live<boolean> | null;
}

export function clock(ticks: number, ticksPerSecond: number): string {
  const seconds = Math.floor(ticks / ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Pause, steps, speed and the scrubber. */
export function Transport({ studio, isPlayed, ticksPerSecond, lanesSwitch }: Props): JSX.Element {
  const frame = useLive(studio.frame, panelRest());
  const match = useLive(studio.match);
  const isRecorded = useLive(studio.probe.attached)?.isRecorded;
  const [dragged, setDragged] = useState<number | null>(null);
  const { tick = 0, first = 0, end = 0, paused = true, outcome = null } = frame ?? {};
  const [isLive, isStill] = [match?.length === null, paused || outcome !== null];
  const isPast = end - tick > (paused ? 0 : ticksPerSecond / 4);

  const now = (): number => studio.frame.value?.tick ?? 0;
  // A live game would run on from under the hand.
  const seek = (to: number): void => (isLive ? studio.goTo(to) : studio.send({ type: "seek", tick: Math.max(0, to) }));
  const skip = (sign: number): void => seek(now() + sign * SKIP_SECONDS * ticksPerSecond);
  const [back, step] = [(): void => studio.goTo(now() - 1), (): void => studio.send({ type: "step" })];
  const toChoice = (isForward: boolean): void => studio.send({ type: "stepToChoice", isForward });
  const togglePause = (): void => {
    const { outcome, paused } = studio.frame.value ?? {};
    if (outcome && !isLive) seek(0);
    studio.send({ type: "pause", paused: !(paused || outcome) });
  };
  const goLive = (): void => {
    studio.send({ type: "seek", tick: LAST_TICK });
    studio.send({ type: "pause", paused: false });
  };
  useKeys(({ code, shiftKey, target }) => {
    const isSpaceFree = !isPlayed && match?.person === null && !(target as Element).matches("button, summary");
    if (code === "KeyP" || (code === "Space" && isSpaceFree)) togglePause();
    else if (shiftKey && (code === "Period" || code === "Comma")) toChoice(code === "Period");
    else if (code === "Period") step();
    else if (code === "Comma") back();
    else if (code === "BracketLeft" || (code === "ArrowLeft" && !isLive)) skip(-1);
    else if (code === "BracketRight" || (code === "ArrowRight" && !isLive)) skip(1);
  });

  return (
    <footer class="transport">
      <span class="steps">
        <Icon label="Last decision" keys="Shift+," act={() => toChoice(false)} path="M15 2L8 8l7 6zM4 4l4 4-4 4-4-4z" />
        <Icon label="Back a tick" keys="," act={back} path="M14 2L6 8l8 6zM2 2h3v12H2z" />
        <Icon
          label={isStill ? "Run" : "Pause"}
          keys="P"
          act={togglePause}
          path={isStill ? "M4 2l10 6-10 6z" : "M3 2h4v12H3zm6 0h4v12H9z"}
        />
        <Icon label="Step" keys="." act={step} path="M2 2l8 6-8 6zm9 0h3v12h-3z" />
        <Icon label="Next decision" keys="Shift+." act={() => toChoice(true)} path="M1 2l7 6-7 6zM12 4l4 4-4 4-4-4z" />
      </span>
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
        {!isLive && ` / ${clock(end, ticksPerSecond)}`} <small>tick {tick}</small>
      </span>
      <input
        type="range"
        aria-label="Time"
        min={first}
        max={end}
        value={dragged ?? tick}
        onInput={({ currentTarget }) => {
          setDragged(currentTarget.valueAsNumber);
          seek(currentTarget.valueAsNumber);
        }}
        onChange={() => setDragged(null)}
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      {isLive && isPast && dragged === null && (
        <button type="button" title="Leave the past, and go on" onClick={goLive}>
          To now
        </button>
      )}
      {match?.seed && <small>seed {match.seed}</small>}
      {lanesSwitch && <Switch setting={lanesSwitch} label="Lanes" />}
      {isLive && (match?.game !== "" || isRecorded) && (
        <button type="button" onClick={() => studio.send({ type: "saveReplay" })}>
          {isRecorded ? "Save recording" : "Save replay"}
        </button>
      )}
    </footer>
  );
}

function Icon({ label, keys, act, path }: { label: string; keys: string; act: () => void; path: string }): JSX.Element {
  return (
    <button type="button" class="icon" aria-label={label} title={`${label} (${keys})`} onClick={act}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path fill="currentColor" d={path} />
      </svg>
    </button>
  );
}
