import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Cue, Field as FieldScene, Team } from "../../generated/trainer";
import { clock } from "../../shell/Transport";
import { Backdrop } from "./art/Backdrop";
import { Creature } from "./art/Creature";
import { effectInWords, ShieldIcon, stagesInWords, Types, tinted } from "./parts";
import { sound } from "./sounds";

const TURN_MILLISECONDS = 500;
const SPARKS = [0, 1, 2, 3, 4, 5, 6, 7];

/** The two fighters, their teams' standing, and what is flying between them. */
export function Field({ field, names }: { field: FieldScene; names: [string, string] }): JSX.Element {
  const bodies = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const acted = useRef(field.cues.at(-1)?.number ?? -1);
  useLayoutEffect(() => {
    for (const cue of field.cues.filter(({ number }) => number > acted.current)) {
      sound(cue);
      react(cue, bodies[cue.side]?.current, bodies[1 - cue.side]?.current);
    }
    acted.current = field.cues.at(-1)?.number ?? acted.current;
  }, [field]);

  const [thrower, thrown] = field.throwing ?? [];
  const last = field.cues.findLast(({ kind }) => kind === "threw" || kind === "shielded");
  return (
    <div class="field">
      <Backdrop />
      {field.teams.map((team, side) => {
        const member = team.members[team.active];
        return (
          member && (
            <div
              key={`${side} ${team.active}`}
              class={`fighter side-${side} ${member.health === 0 ? "fainted" : ""} ${thrower === side ? "charging" : ""}`}
              style={tinted(thrown?.element)}
            >
              <div ref={bodies[side]}>
                <Creature kind={member.kind} />
              </div>
            </div>
          )
        );
      })}
      {field.cues.map((cue) => (
        <Flourish key={cue.number} cue={cue} />
      ))}
      {field.teams.map((team, side) => (
        <Standing key={names[side] + String(side)} team={team} side={side} name={names[side] ?? ""} />
      ))}
      <time>{clock(field.timeLeft, 1000)}</time>
      {field.turn === 0 && (
        <p class="call count" key={Math.ceil(field.rest / 2)}>
          {Math.ceil(field.rest / 2) || "Go!"}
        </p>
      )}
      {last?.blow && thrower === undefined && (
        <p class="call" key={last.number} style={tinted(last.blow.element)} role="status">
          <b>{last.blow.name}</b>
          {[
            last.kind === "shielded"
              ? "Shielded!"
              : last.potency > 1.05
                ? "It hits hard!"
                : last.potency < 0.95
                  ? "Resisted"
                  : "",
            last.effect ? effectInWords(last.blow) : "",
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      )}
    </div>
  );
}

function react(
  { kind, blow }: Cue,
  user: HTMLElement | null | undefined,
  target: HTMLElement | null | undefined,
): void {
  if (kind === "began")
    user?.animate(
      { transform: ["none", "translate(-3%, 1%) rotate(-4deg)", "translate(9%, -3%) rotate(6deg)", "none"] },
      Math.min(600, (blow?.turns ?? 1) * 350),
    );
  if (kind === "threw" || kind === "shielded")
    user?.animate({ transform: ["none", "translate(26%, -8%) rotate(10deg) scale(1.1)", "none"] }, 500);
  if (kind === "landed")
    target?.animate({ transform: ["none", "translateX(-4%) scale(0.97, 1.02)", "none"], opacity: [1, 0.6, 1] }, 200);
  if (kind === "threw")
    target?.animate(
      {
        transform: ["none", "translateX(-20%) rotate(-14deg)", "translateX(-8%) rotate(5deg)", "none"],
        opacity: [1, 0.3, 1, 1],
      },
      { duration: 650, delay: 180 },
    );
}

function Flourish({ cue: { kind, side, blow } }: { cue: Cue }): JSX.Element | null {
  if (!blow) return null;
  const flight = kind === "began" ? (blow.turns - 1) * TURN_MILLISECONDS : 220;
  return (
    <div
      class={`flourish ${kind} from-${side}`}
      style={{ ...tinted(blow.element), "--flight": `${Math.max(140, flight)}ms` }}
    >
      {kind !== "landed" && <span class="shot" />}
      {kind === "shielded" && <span class="bubble" />}
      {(kind === "landed" || kind === "threw") &&
        SPARKS.slice(0, kind === "threw" ? 8 : 4).map((spark, _, all) => (
          <i key={spark} style={{ "--turn": `${(spark + 0.4) / all.length}turn` }} />
        ))}
    </div>
  );
}

function Standing({ team, side, name }: { team: Team; side: number; name: string }): JSX.Element | null {
  const member = team.members[team.active];
  if (!member) return null;
  const { kind, health, vitals, stages, moves } = member;
  return (
    <section class={`standing side-${side}`} aria-label={side ? "Far side" : "Near side"}>
      <header>
        <small>{name}</small>
        {team.members.map((other) => (
          <span class={`pip ${other?.health === 0 ? "out" : ""}`} title={other?.kind.name}>
            {other ? <Creature kind={other.kind} /> : "?"}
          </span>
        ))}
        <span class="shields" role="img" aria-label={`${team.shields} shields`}>
          {Array.from({ length: team.shields }, () => (
            <ShieldIcon />
          ))}
        </span>
      </header>
      <h2>
        {kind.name} <Types types={kind.types} />
      </h2>
      <Health key={kind.key} share={health} />
      <p>
        {vitals
          ? `${vitals.hp} / ${vitals.fullHp} HP · ${vitals.energy} energy`
          : moves.map(([{ name }]) => name).join(", ")}
        {team.switchClock > 0 && ` · locked ${Math.ceil(team.switchClock / 1000)} s`}
      </p>
      {stages.some(Boolean) && <p class="stages">{stagesInWords(stages).join(", ")}</p>}
    </section>
  );
}

export function Health({ share }: { share: number }): JSX.Element {
  return (
    <span
      class="health"
      style={{ "--share": share, "--fill": share > 0.5 ? "#5fe08a" : share > 0.22 ? "#ffcf4a" : "#ff6464" }}
    />
  );
}
