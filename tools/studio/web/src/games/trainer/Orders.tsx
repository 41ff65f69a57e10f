import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action, Member, Order, Question, Team } from "../../generated/trainer";
import { useKeys } from "../../shell/live";
import { Creature } from "./art/Creature";
import { Health } from "./Field";
import { moveInWords, tinted } from "./parts";

export const MOVE_KEYS = ["J", "K"];
export const RESERVE_KEYS = ["1", "2"];
/** After a prompt, presses that follow one another this closely are taken to be still meant for it. */
const LEFTOVER_MILLISECONDS = 600;

interface Props {
  team: Team;
  question: Question | null;
  tick: number;
  /** Null for a spectator. */
  act: ((action: Action) => void) | null;
}

export function reservesOf({ members, active }: Team): [number, Member][] {
  return members.flatMap((member, place): [number, Member][] => (member && place !== active ? [[place, member]] : []));
}

/** The near side's moves and reserves. Fast moves need no input; an order is kept until its fighter is free. */
export function Orders({ team, question, tick, act }: Props): JSX.Element {
  const [intent, setIntent] = useState<Order | null>(null);
  const sentAt = useRef(-1);
  const promptedAt = useRef(Number.NEGATIVE_INFINITY);
  const fighter = team.members[team.active];
  const [energy, [fast, ...charged], reserves] = [fighter?.vitals?.energy ?? 0, fighter?.moves ?? [], reservesOf(team)];
  const isLegal = (order: Order): boolean =>
    act !== null &&
    (question === null || question === "order") &&
    (fighter?.health ?? 0) > 0 &&
    (typeof order === "string" ||
      ("charged" in order
        ? (charged[order.charged]?.[0].energy ?? Infinity) <= energy
        : team.switchClock === 0 && order.switch !== team.active && (team.members[order.switch]?.health ?? 0) > 0));
  const isMeant = (order: Order): boolean => JSON.stringify(order) === JSON.stringify(intent);
  const give = (order: Order): void => {
    const isLeftover = performance.now() < promptedAt.current + LEFTOVER_MILLISECONDS;
    if (isLeftover) promptedAt.current = performance.now();
    const isThrow = typeof order === "object" && "charged" in order;
    if (isLegal(order) && (isThrow || !isLeftover)) setIntent(order === "wait" && isMeant(order) ? null : order);
  };
  const isPrompted = question !== null && question !== "order";
  useLayoutEffect(
    () => () => {
      if (isPrompted) promptedAt.current = performance.now();
    },
    [isPrompted],
  );

  useLayoutEffect(() => {
    if (intent && question !== "shield" && !isLegal(intent)) setIntent(null);
    else if (intent && question === "order" && sentAt.current !== tick) {
      sentAt.current = tick;
      act?.({ order: intent });
    }
  });
  useKeys(({ key, repeat }) => {
    const [slot, reserve] = [MOVE_KEYS.indexOf(key.toUpperCase()), reserves[RESERVE_KEYS.indexOf(key)]];
    if (slot >= 0) give({ charged: slot });
    else if (reserve) give({ switch: reserve[0] });
    else if (key.toUpperCase() === "H" && !repeat) give("wait");
  });

  return (
    <nav class="orders" aria-label="Orders">
      <button
        type="button"
        class="fast"
        style={tinted(fast?.[0].element)}
        title={fast && moveInWords(fast[0])}
        disabled={!act}
        aria-current={isMeant("wait")}
        onClick={() => give("wait")}
      >
        <b>{isMeant("wait") ? "Holding" : fast?.[0].name}</b>
        {act && (
          <small>
            <kbd>H</kbd> {isMeant("wait") ? "attack" : "hold"}
          </small>
        )}
      </button>
      {charged.map(([blow, potency], slot) => (
        <button
          type="button"
          key={blow.key}
          class={`charged ${energy >= blow.energy ? "ready" : ""}`}
          style={{ ...tinted(blow.element), "--share": Math.min(1, energy / blow.energy) }}
          title={moveInWords(blow)}
          disabled={!isLegal({ charged: slot })}
          aria-current={isMeant({ charged: slot })}
          onClick={() => give({ charged: slot })}
        >
          <b>{blow.name}</b>
          <small>
            {act && <kbd>{MOVE_KEYS[slot]}</kbd>} {blow.energy}{" "}
            {potency > 1.05 ? "▲ strong" : potency < 0.95 ? "▼ weak" : ""}
          </small>
        </button>
      ))}
      {reserves.map(([place, member], index) => (
        <button
          type="button"
          key={place}
          class="reserve"
          aria-label={`Switch to ${member.kind.name}`}
          title={member.kind.name}
          disabled={!isLegal({ switch: place })}
          aria-current={isMeant({ switch: place })}
          onClick={() => give({ switch: place })}
        >
          <Creature kind={member.kind} />
          <Health share={member.health} />
          {act && <kbd>{team.switchClock > 0 ? `${Math.ceil(team.switchClock / 1000)} s` : RESERVE_KEYS[index]}</kbd>}
        </button>
      ))}
    </nav>
  );
}
