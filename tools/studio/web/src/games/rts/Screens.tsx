import type { JSX } from "preact";
import type { Outcome } from "../../generated/core";
import type { Scene, Standing } from "../../generated/rts";
import { Actions } from "../../shell/Actions";
import { RatingChange, WinRate } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import { useKeys, useLive } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { clock } from "../../shell/Transport";
import { portrait } from "./art/portraits";
import { SIDES, TICKS_PER_SECOND } from "./board";
import { adaptive, MAPS, map, OPPONENTS, opponent } from "./choices";
import { BUILT, PURPOSES } from "./Hud";

export function Briefing({ begin }: { begin: () => void }): JSX.Element {
  useKeys(({ code, target }) => code === "Enter" && target === document.body && begin());
  return (
    <section class="screen" aria-label="Briefing">
      <h1>Filament</h1>
      <p>
        Grow a line of power from your base, and destroy the enemy's. Whatever is cut off from its base goes dark, so
        guard your links and strike at theirs.
      </p>
      <ul class="arsenal">
        {BUILT.map((kind, index) => (
          <li key={kind}>
            <img src={portrait(kind, 0)} alt="" />
            <b>
              <kbd>{index + 1}</kbd> {kind}
            </b>
            {PURPOSES[kind]}
          </li>
        ))}
      </ul>
      <p class="keys">
        Click a lit cell to build · <kbd>Esc</kbd> cancels · <kbd>A</kbd> <kbd>D</kbd> turn · wheel zooms · drag pans
      </p>
      <nav>
        <Choice label="Opponent" choice={opponent} among={[...OPPONENTS, "adaptive"]} />
        {useLive(opponent) === "adaptive" && <WinRate adaptive={adaptive} />}
        <Choice label="Map" choice={map("play")} among={MAPS} />
        <button type="button" class="button primary" onClick={begin}>
          Begin
        </button>
      </nav>
    </section>
  );
}

const ROWS: [string, (standing: Standing) => number][] = [
  ["Built", ({ tally }) => tally.built],
  ["Lost", ({ tally }) => tally.lost],
  ["Earned", ({ tally }) => tally.earned],
];

interface VerdictProps {
  studio: Studio;
  scene: Scene;
  tick: number;
  outcome: Outcome;
  names: string[];
  isPlayed: boolean;
  actions: Record<string, () => void>;
}

export function Verdict({
  studio,
  scene,
  tick,
  outcome: { winner },
  names,
  isPlayed,
  actions,
}: VerdictProps): JSX.Element {
  const headline = winner === null ? "A draw" : isPlayed ? ["Victory", "Defeat"][winner] : `${SIDES[winner]} wins`;
  return (
    <section class={`screen verdict side${winner}`} aria-label="Result">
      <h1>{headline}</h1>
      <table>
        <thead>
          <tr>
            <th>{clock(tick, TICKS_PER_SECOND)}</th>
            <th class="side0">{names[0]}</th>
            <th class="side1">{names[1]}</th>
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([name, read]) => (
            <tr key={name}>
              <th>{name}</th>
              <td>{read(scene.sides[0])}</td>
              <td>{read(scene.sides[1])}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <RatingChange studio={studio} />
      <Actions actions={actions} />
    </section>
  );
}
