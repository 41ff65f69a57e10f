import type { JSX } from "preact";
import { placeText } from "../../debugger/place";
import type { Cooling, CurveView, Odds } from "../../generated/lottery";
import { Curve, type Point } from "./Curve";
import { short } from "./numbers";

export interface TicketProps {
  odds: Odds;
  hasWon: boolean;
  /** The weight of the winner, if the lottery picks the best. */
  best: number | null;
  /** As it stands now, which may be after the draw. */
  cooling: Cooling | undefined;
  /** Those of its option. */
  curves: CurveView[];
}

function told(readings: Odds["readings"]): string {
  return readings.map((reading) => `\n${reading.name} = ${reading.value}`).join("");
}

export function Ticket({ odds, hasWon, best, cooling, curves }: TicketProps): JSX.Element {
  const { name, chance, weight, blocked, factors, readings, source } = odds;
  const [share, score] = best === null ? [chance, `${short(chance * 100)}%`] : [weight / (best || 1), short(weight)];
  const weighed = (curve: CurveView): Point | null => {
    const factor = factors.find(({ name }) => name === curve.factor);
    return typeof factor?.input?.value === "number" ? [factor.input.value, factor.value] : null;
  };
  return (
    <div class={`ticket ${hasWon ? "won" : ""} ${blocked === null ? "" : "out"}`}>
      <span class="odds" style={{ "--share": share }} title={placeText(source) + told(readings)}>
        <b>{name}</b> {blocked === null && score}
      </span>
      <span class="factors">
        {cooling && <Cooldown cooling={cooling} />}
        {odds.cooling && !cooling && <span class="cooldown">ready again</span>}
        {blocked !== null && !odds.cooling && <code title={told(readings).trim()}>{blocked}</code>}
        {factors
          .filter(({ share, input }) => share > 0.02 && input === null)
          .map(({ name, value, share, readings }) => (
            <span
              key={name}
              class={value < 1 ? "down" : "up"}
              title={`${Math.round(share * 100)}% of the push${told(readings)}`}
              style={{ "--share": share }}
            >
              {name} ×{short(value, name === "inertia" ? 3 : 2)}
            </span>
          ))}
      </span>
      <Curves curves={curves} weighed={weighed} />
    </div>
  );
}

/** An option that the last draw did not weigh, or that has had no draw yet. */
export function Unweighed({
  name,
  cooling,
  curves,
}: { name: string } & Pick<TicketProps, "cooling" | "curves">): JSX.Element {
  return (
    <div class="ticket">
      <span class="odds" style={{ "--share": 0 }}>
        <b>{name}</b>
      </span>
      <span class="factors">{cooling && <Cooldown cooling={cooling} />}</span>
      <Curves curves={curves} weighed={() => null} />
    </div>
  );
}

function Cooldown({ cooling: { left, length } }: { cooling: Cooling }): JSX.Element {
  return (
    <span class="cooldown" style={{ "--share": left / length }} title={`of a cooldown of ${short(length, 3)} s`}>
      ready in {left < 100 ? left.toFixed(1) : short(left)} s
    </span>
  );
}

function Curves({ curves, weighed }: { curves: CurveView[]; weighed(curve: CurveView): Point | null }): JSX.Element {
  return (
    <div class="curves">
      {curves.map((curve) => (
        <Curve key={curve.factor} curve={curve} present={curve.present} weighed={weighed(curve)} />
      ))}
    </div>
  );
}
