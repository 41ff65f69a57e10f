import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Action, Scene } from "../../generated/trainer";
import { useKeys } from "../../shell/live";
import { Creature } from "./art/Creature";
import { Types, tinted } from "./parts";

/** Both rosters, before a round of a tournament. */
export function Picks({ scene, act }: { scene: Scene; act(action: Action): void }): JSX.Element {
  const [picks, setPicks] = useState<number[]>([]);
  const isAsked = scene.question === "pick";
  const toggle = (place: number): void =>
    setPicks((now) => (now.includes(place) ? now.filter((other) => other !== place) : [...now, place].slice(0, 3)));
  const begin = (): void => {
    if (picks.length === 3) act({ pick: picks as [number, number, number] });
  };
  useKeys(({ key, target }) => {
    if (isAsked && /^[1-6]$/.test(key)) toggle(Number(key) - 1);
    if (key === "Enter" && !(target instanceof HTMLButtonElement)) begin();
  });
  return (
    <section class="sheet picks" aria-label="Picks">
      <h1>Round {scene.results.length + 1}</h1>
      {[1, 0].map((side) => (
        <div key={side}>
          <h2>{!isAsked ? ["Near", "Far"][side] : side ? "Their six" : "Pick three. The first leads."}</h2>
          <div class="row">
            {scene.rosters[side]?.map((kind, place) => (
              <button
                type="button"
                class="tile"
                key={kind.key}
                style={tinted(kind.types[0])}
                disabled={side === 1 || !isAsked}
                aria-current={side === 0 && picks.includes(place)}
                onClick={() => toggle(place)}
              >
                {side === 0 && picks.includes(place) && <em>{["lead", "2", "3"][picks.indexOf(place)]}</em>}
                <Creature kind={kind} />
                <b>{kind.name}</b>
                <Types types={kind.types} />
              </button>
            ))}
          </div>
        </div>
      ))}
      {isAsked && (
        <button type="button" class="go" disabled={picks.length < 3} onClick={begin}>
          Battle
        </button>
      )}
    </section>
  );
}
