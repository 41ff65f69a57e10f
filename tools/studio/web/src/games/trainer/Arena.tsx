import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action, Catalog, Scene } from "../../generated/trainer";
import { RatingChange } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import { useLive } from "../../shell/live";
import type { ViewProps } from "../page";
import { Builder } from "./Builder";
import { adaptive, challenger, FORMATS, format, LEAGUES, LEVELS, league, level, picked, startMatch } from "./choices";
import { Field } from "./Field";
import { Orders } from "./Orders";
import { Picks } from "./Picks";
import { ChargePrompt, ReplacePrompt, ShieldPrompt } from "./Prompts";
import { Review } from "./Review";

const PROMPTS = { charge: ChargePrompt, shield: ShieldPrompt, replace: ReplacePrompt };

export function Arena({ studio, activity }: ViewProps): JSX.Element {
  const [frame, match] = [useLive(studio.frame), useLive(studio.match)];
  const [scene, isPlayed] = [frame?.scene as Scene | undefined, match?.person === 0];
  const start = (): void => startMatch(studio, activity);
  useLayoutEffect(() => {
    if (activity !== "replay") start();
  }, [
    useLive(level(activity)),
    useLive(challenger),
    useLive(format(activity)),
    useLive(league(activity)),
    useLive(adaptive.wanted),
  ]);
  useLayoutEffect(() => (activity === "replay" ? undefined : picked.watch(start)), []);

  useLayoutEffect(
    () =>
      studio.refusals.watch((refusals) => {
        // A bad file is dropped without a word to the watchers, who would start a match and clear its error.
        if (picked.value && refusals.some(({ file }) => file?.startsWith("picked/"))) picked.value = null;
      }),
    [],
  );

  // The builder stays up while a change of opponent starts the match again.
  const catalog = useRef<Catalog | null>(null);
  if (scene) catalog.current = scene.catalog;
  const act = (action: Action): void => studio.send({ type: "act", action });
  const named = (side: number): string => {
    const seat = (match?.seats[side] ?? "").replace("tuned:level=", "level ");
    return seat === "person" ? (isPlayed ? "You" : "Player") : seat.charAt(0).toUpperCase() + seat.slice(1);
  };
  const names: [string, string] =
    named(0) === named(1) ? [`Near ${named(0)}`, `Far ${named(1)}`] : [named(0), named(1)];
  const Prompt = scene?.question && scene.question in PROMPTS && PROMPTS[scene.question as keyof typeof PROMPTS];
  return (
    <div class="trainer">
      {catalog.current && (
        <Builder
          key={`${catalog.current.file} ${catalog.current.cpLimit}`}
          studio={studio}
          catalog={catalog.current}
          size={format(activity).value === "single" ? 3 : 6}
        />
      )}
      {scene?.phase === "picks" && <Picks scene={scene} act={act} />}
      {frame && scene?.phase === "battle" && scene.field && (
        <div class="battle" key={`${match?.seed} ${scene.results.length}`}>
          <Field field={scene.field} names={names} />
          <Orders team={scene.field.teams[0]} question={scene.question} tick={frame.tick} act={isPlayed ? act : null} />
          {Prompt && <Prompt key={frame.tick} field={scene.field} isPaused={frame.paused} act={act} />}
        </div>
      )}
      {scene?.report && (
        <Review scene={scene} report={scene.report} names={names} isPlayed={isPlayed}>
          <RatingChange studio={studio} />
          {(activity !== "replay" || scene.question === "proceed") && (
            <button type="button" class="go" onClick={scene.question === "proceed" ? () => act("proceed") : start}>
              {scene.question === "proceed" ? "Next round" : "Again"}
            </button>
          )}
        </Review>
      )}
      {activity === "watch" && (
        <footer>
          <Choice label="Near" choice={challenger} among={LEVELS} />
          <Choice label="Far" choice={level(activity)} among={[...LEVELS, "adaptive"]} />
          <Choice label="Format" choice={format(activity)} among={FORMATS} />
          <Choice label="CP limit" choice={league(activity)} among={LEAGUES} />
        </footer>
      )}
    </div>
  );
}
