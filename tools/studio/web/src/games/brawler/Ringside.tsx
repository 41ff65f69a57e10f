import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../../shell/live";
import type { ViewProps } from "../page";
import { DIFFICULTIES, difficulty, MODES, mode, startMatch } from "./choices";
import { Controls } from "./controls";
import { Hud } from "./Hud";
import { playHero } from "./pad";
import { Stage } from "./Stage";
import { useSoundtrack } from "./soundtrack";

/** A match between charts, or a replay. */
export function Ringside({ studio, activity }: ViewProps): JSX.Element {
  const chosen = [useLive(mode(activity)), useLive(difficulty(activity))];
  const isOver = Boolean(useLive(studio.frame)?.outcome);
  const isLive = activity === "watch";
  const isTaken = useLive(studio.match)?.person === 0;
  useSoundtrack(studio, true);
  useLayoutEffect(() => {
    if (!isTaken) return;
    const controls = new Controls();
    const stops = [controls.listen(), playHero(studio, controls)];
    return () => stops.map((stop) => stop());
  }, [isTaken]);
  useLayoutEffect(() => {
    if (isLive) startMatch(studio, activity, "scripted");
  }, chosen);
  return (
    <div class="brawler">
      <Stage studio={studio} isWatched={!isTaken} />
      <Hud studio={studio} isPlayed={isTaken} />
      {isLive && (
        <div class="ringside">
          {(
            [
              [mode(activity), MODES],
              [difficulty(activity), DIFFICULTIES],
            ] as const
          ).map(([choice, among]) => (
            <span key={among[0]}>
              {among.map((name) => (
                <button type="button" key={name} aria-pressed={choice.value === name} onClick={() => choice.set(name)}>
                  {name}
                </button>
              ))}
            </span>
          ))}
          <button type="button" aria-pressed={isOver} onClick={() => startMatch(studio, activity, "scripted")}>
            {isOver ? "Game over: watch another" : "New match"}
          </button>
        </div>
      )}
    </div>
  );
}
