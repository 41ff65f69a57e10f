import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Scene } from "../../generated/brawler";
import { useLive } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { bestScore, cycle, DIFFICULTIES, difficulty, MODES, mode, startMatch } from "./choices";
import { Controls } from "./controls";
import { Hud } from "./Hud";
import { Menu } from "./Menu";
import { playHero } from "./pad";
import { Stage } from "./Stage";
import { Instructions, Intro } from "./Story";
import { useSoundtrack } from "./soundtrack";

type Screen = "intro" | "menu" | "instructions" | "fight" | "pause" | "help" | "over";

/** A demonstration runs behind these. */
const FOYER: Screen[] = ["intro", "menu", "instructions"];

/** The game as a person plays it, from the intro to game over. */
export function Arcade({ studio }: { studio: Studio }): JSX.Element {
  const controls = useMemo(() => new Controls(), []);
  const [screen, show] = useState<Screen>("intro");
  const [chosenMode, chosenDifficulty] = [useLive(mode("play")), useLive(difficulty("play"))];
  const bestStore = useMemo(bestScore, [chosenMode, chosenDifficulty]);
  const best = useLive(bestStore);
  /** The best score as the fight began; null during a demonstration, whose score is not the player's. */
  const [toBeat, setToBeat] = useState<number | null>(null);
  const match = useLive(studio.match);
  /** In a fork, the hero may repeat what the player did. */
  const isEchoed = match?.resumes === true && match.person === null;
  const isInFoyer = FOYER.includes(screen);
  useSoundtrack(studio, !isInFoyer);
  useLayoutEffect(() => controls.listen(), []);

  useLayoutEffect(() => {
    if (!isInFoyer) return;
    setToBeat(null);
    startMatch(studio, "play", "scripted");
    return studio.frame.watch((frame) => frame?.outcome && startMatch(studio, "play", "scripted"));
  }, [isInFoyer, chosenMode]);

  // A score counts as soon as it is made, however the player then leaves.
  useLayoutEffect(() => {
    if (toBeat === null) return;
    return studio.frame.watch((frame) => {
      const score = (frame?.scene as Scene | undefined)?.score ?? 0;
      if (studio.match.value?.person === 0 && score > bestStore.value) bestStore.set(score);
    });
  }, [toBeat, bestStore]);

  useLayoutEffect(() => {
    if (screen !== "fight") return;
    const stops = [
      isEchoed ? () => {} : playHero(studio, controls),
      controls.presses.watch((control) => control === "pause" && pause(true)),
      studio.frame.watch((frame) => frame?.outcome && studio.match.value?.person === 0 && show("over")),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [screen, isEchoed]);

  // A match that is wound back or forked is no longer over.
  useLayoutEffect(() => {
    if (screen === "over") return studio.frame.watch((frame) => frame && !frame.outcome && show("fight"));
  }, [screen]);

  // The shell's own controls can also set a paused game going.
  useLayoutEffect(() => {
    if (screen !== "pause" && screen !== "help") return;
    let wasPaused = studio.frame.value?.paused;
    return studio.frame.watch((frame) => {
      if (wasPaused && !frame?.paused) show("fight");
      wasPaused = frame?.paused;
    });
  }, [screen]);

  function pause(paused: boolean): void {
    studio.send({ type: "pause", paused });
    show(paused ? "pause" : "fight");
  }
  function fight(): void {
    setToBeat(bestStore.value);
    startMatch(studio, "play", "person");
    show("fight");
  }
  const goTo = (next: Screen) => (): void => show(next);
  const quit = { label: "Quit", choose: goTo("menu") };
  const back = goTo(screen === "help" ? "pause" : "menu");

  return (
    <div class="brawler">
      <Stage studio={studio} isWatched={false} />
      {!isInFoyer && <Hud studio={studio} isPlayed best={best} />}
      {screen === "intro" && <Intro controls={controls} done={goTo("menu")} />}
      {screen === "menu" && (
        <Menu
          controls={controls}
          name="Menu"
          items={[
            { label: "Play", choose: fight },
            { label: "Mode", value: chosenMode, choose: (step) => cycle(mode("play"), MODES, step) },
            { label: "Gang", value: chosenDifficulty, choose: (step) => cycle(difficulty("play"), DIFFICULTIES, step) },
            { label: "Instructions", choose: goTo("instructions") },
            { label: "Quit", choose: () => location.assign("#/") },
          ]}
        >
          <h1>
            <span>Fists of</span> Thunder
          </h1>
          {best > 0 && <h2>Your best: {best}</h2>}
          <p>Arrows move, J attacks, K jumps</p>
        </Menu>
      )}
      {(screen === "instructions" || screen === "help") && (
        <Menu controls={controls} name="Instructions" back={back} items={[{ label: "Back", choose: back }]}>
          <Instructions />
        </Menu>
      )}
      {screen === "pause" && (
        <Menu
          controls={controls}
          name="Paused"
          back={() => pause(false)}
          items={[{ label: "Continue", choose: () => pause(false) }, { label: "Help", choose: goTo("help") }, quit]}
        >
          <h1>Paused</h1>
          {best > 0 && <h2>Your best: {best}</h2>}
        </Menu>
      )}
      {screen === "over" && (
        <Menu controls={controls} name="Game over" isSudden items={[{ label: "Try again", choose: fight }, quit]}>
          <Result scene={studio.frame.value?.scene as Scene | undefined} toBeat={toBeat ?? 0} />
        </Menu>
      )}
    </div>
  );
}

function Result({ scene, toBeat }: { scene: Scene | undefined; toBeat: number }): JSX.Element {
  const [{ score, demolished }] = useState({ score: scene?.score ?? 0, demolished: scene?.demolished ?? 0 });
  return (
    <>
      <h1>Game over</h1>
      <h2>{score} points</h2>
      <p>
        {demolished} demolished. {score > toBeat ? "Your best yet!" : `Your best is ${toBeat}.`}
      </p>
    </>
  );
}
