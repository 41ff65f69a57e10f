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
  const [chosenMode, chosenDifficulty] = [useLive(mode), useLive(difficulty)];
  const match = useLive(studio.match);
  /** In a fork, the hero may repeat what the player did. */
  const isEchoed = match?.resumes === true && match.person === null;
  const isInFoyer = FOYER.includes(screen);
  useSoundtrack(studio, !isInFoyer);
  useLayoutEffect(() => controls.listen(), []);

  useLayoutEffect(() => {
    if (!isInFoyer) return;
    startMatch(studio, "scripted");
    return studio.frame.watch((frame) => frame?.outcome && startMatch(studio, "scripted"));
  }, [isInFoyer, chosenMode]);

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
    startMatch(studio, "person");
    show("fight");
  }
  const goTo = (next: Screen) => (): void => show(next);
  const quit = { label: "Quit", choose: goTo("menu") };
  const back = goTo(screen === "help" ? "pause" : "menu");

  return (
    <div class="brawler">
      <Stage studio={studio} isWatched={false} />
      {!isInFoyer && <Hud studio={studio} isPlayed />}
      {screen === "intro" && <Intro controls={controls} done={goTo("menu")} />}
      {screen === "menu" && (
        <Menu
          controls={controls}
          name="Menu"
          items={[
            { label: "Play", choose: fight },
            { label: "Mode", value: chosenMode, choose: (step) => cycle(mode, MODES, step) },
            { label: "Gang", value: chosenDifficulty, choose: (step) => cycle(difficulty, DIFFICULTIES, step) },
            { label: "Instructions", choose: goTo("instructions") },
            { label: "Quit", choose: () => location.assign("#/") },
          ]}
        >
          <h1>
            <span>Fists of</span> Thunder
          </h1>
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
        </Menu>
      )}
      {screen === "over" && (
        <Menu controls={controls} name="Game over" isSudden items={[{ label: "Try again", choose: fight }, quit]}>
          <Result scene={studio.frame.value?.scene as Scene | undefined} />
        </Menu>
      )}
    </div>
  );
}

function Result({ scene }: { scene: Scene | undefined }): JSX.Element {
  const [{ score, demolished, before }] = useState({
    score: scene?.score ?? 0,
    demolished: scene?.demolished ?? 0,
    before: bestScore().value,
  });
  useLayoutEffect(() => bestScore().set(Math.max(before, score)), []);
  return (
    <>
      <h1>Game over</h1>
      <h2>{score} points</h2>
      <p>
        {demolished} demolished. {score > before ? "Your best yet!" : `Your best is ${before}.`}
      </p>
    </>
  );
}
