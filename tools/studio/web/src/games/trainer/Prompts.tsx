import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action, Field } from "../../generated/trainer";
import { useKeys } from "../../shell/live";
import { Creature } from "./art/Creature";
import { Health } from "./Field";
import { MOVE_KEYS, RESERVE_KEYS, reservesOf } from "./Orders";
import { ShieldIcon, Types, tinted } from "./parts";
import { chime } from "./sounds";

const STEP = 100;
const [CHARGE_TIME, SHIELD_TIME, BRACE_TIME] = [3000, 6000, 600];
/** Of a full charge, for each tap and for each STEP that the button is held. */
const [EACH_TAP, EACH_HELD] = [14, 4];

export interface PromptProps {
  field: Field;
  isPaused: boolean;
  act(action: Action): void;
}

/** Counts milliseconds while the game runs, and answers once: when asked to, or with `atLast` when time is up. */
function useAnswer(
  { isPaused, act }: PromptProps,
  limit: number,
  atLast: () => Action,
): [number, (action: Action) => void] {
  const [elapsed, setElapsed] = useState(0);
  const hasAnswered = useRef(false);
  const answer = (action: Action): void => {
    if (!hasAnswered.current) act(action);
    hasAnswered.current = true;
  };
  useLayoutEffect(() => {
    if (isPaused) return;
    const timer = setInterval(() => setElapsed((now) => Math.min(limit, now + STEP)), STEP);
    return () => clearInterval(timer);
  }, [isPaused]);
  useLayoutEffect(() => {
    if (elapsed >= limit) answer(atLast());
  }, [elapsed]);
  return [elapsed, answer];
}

function Fuse({ left }: { left: number }): JSX.Element {
  return <span class="fuse" style={{ "--share": left }} />;
}

export function ChargePrompt(props: PromptProps): JSX.Element {
  const [charge, setCharge] = useState(0);
  const isHeld = useRef(false);
  const [elapsed, answer] = useAnswer(props, CHARGE_TIME, () => ({ charge }));
  const add = (amount: number): void => setCharge((now) => Math.min(100, now + amount));
  const press = (): void => {
    isHeld.current = true;
    add(EACH_TAP);
    chime(charge / 100);
  };
  const isChargeKey = (key: string): boolean => [...MOVE_KEYS, " ", "ENTER"].includes(key.toUpperCase());
  useKeys(({ key, repeat }) => {
    if (isChargeKey(key) && !repeat) press();
    else if (isChargeKey(key)) isHeld.current = true;
  });
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const event of ["keyup", "pointerup", "pointercancel"])
      addEventListener(
        event,
        () => {
          isHeld.current = false;
        },
        listening,
      );
    return () => listening.abort();
  }, []);
  useLayoutEffect(() => add(isHeld.current ? EACH_HELD : 0), [elapsed]);
  useLayoutEffect(() => {
    if (charge === 100) answer({ charge });
  }, [charge]);
  const blow = props.field.throwing?.[1];
  return (
    <section
      class="prompt charge"
      aria-label="Charge"
      style={{ ...tinted(blow?.element), "--charge": charge / 100 }}
      onPointerDown={press}
    >
      <h1>{blow?.name}</h1>
      <span class="orb">{charge === 100 ? "Full!" : `${charge}%`}</span>
      <p>
        Tap or hold to charge <kbd>J</kbd>
      </p>
      <Fuse left={1 - elapsed / CHARGE_TIME} />
    </section>
  );
}

export function ShieldPrompt(props: PromptProps): JSX.Element | null {
  const [{ shields }, foe] = props.field.teams;
  const [elapsed, answer] = useAnswer(props, shields > 0 ? SHIELD_TIME : BRACE_TIME, () => ({ shield: false }));
  useKeys(({ key }) => {
    if (shields > 0 && /^[sd]$/i.test(key)) answer({ shield: key.toLowerCase() === "s" });
  });
  if (shields === 0) return null;
  return (
    <section class="prompt" aria-label="Shield">
      <h1>{foe.members[foe.active]?.kind.name} is charging!</h1>
      <div class="row">
        <button type="button" class="go" onClick={() => answer({ shield: true })}>
          <ShieldIcon /> Shield ({shields}) <kbd>S</kbd>
        </button>
        <button type="button" onClick={() => answer({ shield: false })}>
          Take it <kbd>D</kbd>
        </button>
      </div>
      <Fuse left={1 - elapsed / SHIELD_TIME} />
    </section>
  );
}

export function ReplacePrompt(props: PromptProps): JSX.Element {
  const { longestPause, teams } = props.field;
  const reserves = reservesOf(teams[0]);
  const first = reserves.find(([, { health }]) => health > 0)?.[0] ?? 0;
  const [pause, answer] = useAnswer(props, longestPause, () => ({ replace: { place: first, pause: longestPause } }));
  useKeys(({ key }) => {
    const [place, member] = reserves[RESERVE_KEYS.indexOf(key)] ?? [];
    if (place !== undefined && member?.health) answer({ replace: { place, pause } });
  });
  return (
    <section class="prompt" aria-label="Replace">
      <h1>Who comes in?</h1>
      <div class="row">
        {reserves.map(
          ([place, { kind, health }], index) =>
            health > 0 && (
              <button
                type="button"
                class="tile"
                key={place}
                style={tinted(kind.types[0])}
                onClick={() => answer({ replace: { place, pause } })}
              >
                <em>{RESERVE_KEYS[index]}</em>
                <Creature kind={kind} />
                <b>{kind.name}</b>
                <Types types={kind.types} />
                <Health share={health} />
              </button>
            ),
        )}
      </div>
      <Fuse left={1 - pause / longestPause} />
    </section>
  );
}
