import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Scene } from "../../generated/dungeon";
import { type Live, useLive } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { CAST, character } from "./cast";
import type { Chronicle } from "./chronicle";

/** The delay between steps at a speed of 1, and the speeds that the server takes. */
const STEP_SECONDS = 0.2;
const [SLOWEST, FASTEST] = [0.1, 16];

export function Roster({
  scene,
  seats,
  player,
}: {
  scene: Scene;
  seats: string[];
  player: number | null;
}): JSX.Element {
  return (
    <ul class="roster">
      {CAST.map(({ name, colour, picture }, seat) => {
        const life = scene.figures.find((figure) => figure.seat === seat)?.life;
        const share = Math.min(100, (100 * (life ?? 0)) / (scene.full[seat] ?? 1));
        return (
          <li key={name} style={{ "--tint": colour, "--value": `${share}%` }} data-dead={!scene.living[seat]}>
            <img src={picture} alt="" />
            <b>{name}</b>
            <small>{seat === player ? "you" : seats[seat]}</small>
            <span class="life">{scene.living[seat] ? (life ?? "unseen") : "dead"}</span>
          </li>
        );
      })}
    </ul>
  );
}

export function Lines({ chronicle }: { chronicle: Chronicle }): JSX.Element {
  return (
    <ol class="chronicle" aria-label="Chronicle">
      {useLive(chronicle.lines).map(({ key, seat, text }) => (
        <li key={key}>
          <b style={{ color: character(seat).colour }}>{character(seat).name}</b> {text}
        </li>
      ))}
    </ol>
  );
}

/** `wanted` is remembered from match to match; `speed` is what the server is doing. */
export function Delay({ studio, wanted, speed }: { studio: Studio; wanted: Live<number>; speed: number }): JSX.Element {
  const chosen = useLive(wanted);
  useEffect(() => studio.send({ type: "speed", factor: Math.min(FASTEST, Math.max(SLOWEST, chosen)) }), [chosen]);
  const seconds = STEP_SECONDS / speed;
  return (
    <label class="delay">
      Step delay <small>{seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`}</small>
      <input
        type="range"
        min={-Math.log2(FASTEST)}
        max={-Math.log2(SLOWEST)}
        step="any"
        value={-Math.log2(speed)}
        onInput={({ currentTarget }) => wanted.set(2 ** -currentTarget.valueAsNumber)}
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
    </label>
  );
}
