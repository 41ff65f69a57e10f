import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Scene } from "../../generated/dungeon";
import { Choice } from "../../shell/Choice";
import { useLive } from "../../shell/live";
import { panelRest, remembered } from "../../shell/settings";
import type { Studio, UpdateOf } from "../../shell/studio";
import { rememberedPerActivity } from "../choices";
import type { ViewProps } from "../page";
import { Crypt } from "./Crypt";
import { CAST, character } from "./cast";
import { Chronicle } from "./chronicle";
import { Delay, Lines, Roster } from "./Ledger";

const RIVALS: Record<string, string[]> = {
  cunning: ["bdi", "scripted", "scripted", "scripted"],
  aimless: ["random", "random", "random", "random"],
};
const rivalsIn = rememberedPerActivity("dungeon.rivals", "cunning");
const playSpeed = remembered<number>("dungeon.playSpeed", 5);
const watchSpeed = remembered<number>("dungeon.watchSpeed", 3);

/** Starts battles, and shows the one in hand. While a player chooses, one goes on behind. */
export function Delve({ studio, activity }: ViewProps): JSX.Element {
  const [seat, setSeat] = useState<number | null>(null);
  const rivals = rivalsIn(activity);
  const [match, chosenRivals] = [useLive(studio.match), useLive(rivals)];
  const isChoosing = activity === "play" && seat === null;
  const again = (): void =>
    studio.start(
      "dungeon",
      (RIVALS[chosenRivals] ?? []).map((brain, index) => (index === seat ? "person" : brain)),
      [],
    );
  useLayoutEffect(() => (activity === "replay" ? undefined : again()), [seat, chosenRivals]);

  const buttons = activity !== "replay" && (
    <nav>
      <button type="button" class="again" onClick={again}>
        New battle
      </button>
      {activity === "play" ? (
        <button type="button" onClick={() => setSeat(null)}>
          Change character
        </button>
      ) : (
        <Choice label="Brains" choice={rivals} among={Object.keys(RIVALS)} />
      )}
    </nav>
  );
  return (
    <div class="dungeon">
      {match && (
        <Battle key={studio.matchKey} studio={studio} match={match} isBackdrop={isChoosing} buttons={buttons} />
      )}
      {isChoosing && (
        <section class="gate" aria-label="Choose a character">
          <h1>Last Light</h1>
          <p>
            Step onto another to fight: the stronger lives, with the difference. Traps are hidden until they are trodden
            on. Be the last one standing.
          </p>
          <div>
            {CAST.map(({ name, colour, blurb, picture }, index) => (
              <button type="button" key={name} style={{ "--tint": colour }} onClick={() => setSeat(index)}>
                <img src={picture} alt="" />
                <b>{name}</b>
                {blurb}
              </button>
            ))}
          </div>
          <Choice label="Rivals" choice={rivals} among={Object.keys(RIVALS)} />
        </section>
      )}
    </div>
  );
}

interface BattleProps {
  studio: Studio;
  match: UpdateOf<"started">;
  isBackdrop: boolean;
  buttons: JSX.Element | false;
}

function Battle({ studio, match, isBackdrop, buttons }: BattleProps): JSX.Element | null {
  const frame = useLive(studio.frame, panelRest());
  const chronicle = useMemo(() => new Chronicle(), []);
  useLayoutEffect(() => (isBackdrop ? undefined : chronicle.listen(studio)), [isBackdrop]);
  if (!frame || studio.match.value !== match) return null;
  const [scene, player, { outcome }] = [frame.scene as Scene, match.person, frame];
  const winner = outcome?.winner ?? null;
  const ending =
    winner === null
      ? "Nobody wins"
      : winner === player
        ? "You are the last one standing"
        : `The ${character(winner).name} wins`;
  const hint =
    player === null
      ? null
      : !scene.living[player]
        ? "You are dead, and see all"
        : scene.round < 4
          ? "Step with the arrow keys, or tap a cell"
          : null;
  return (
    <div class="battle">
      {!isBackdrop && (
        <aside data-over={Boolean(outcome)}>
          <h2>Round {scene.round}</h2>
          <Roster scene={scene} seats={match.seats} player={player} />
          <Lines chronicle={chronicle} />
          <Delay studio={studio} wanted={player === null ? watchSpeed : playSpeed} speed={frame.speed} />
          {buttons}
        </aside>
      )}
      <div class="crypt">
        <Crypt studio={studio} chronicle={chronicle} player={player} />
        {!isBackdrop && (outcome ? <h1 class="banner">{ending}</h1> : hint && <p class="banner">{hint}</p>)}
      </div>
    </div>
  );
}
