import type { ComponentChildren, JSX } from "preact";
import type { Advice, Report, Scene, Tally } from "../../generated/trainer";
import { Creature } from "./art/Creature";
import { COLOURS } from "./art/palette";

const [WIDTH, HEIGHT, LANE] = [600, 96, 13];
const SIDE_COLOURS = ["#5fd0ff", "#ff8a7a"];

interface Props {
  scene: Scene;
  report: Report;
  names: [string, string];
  isPlayed: boolean;
  children: ComponentChildren;
}

/** After a round: the result, the timeline, the figures and the coach. */
export function Review({ scene, report, names, isPlayed, children }: Props): JSX.Element {
  const wins = [0, 1].map((side) => scene.results.filter((winner) => winner === side).length) as [number, number];
  const winner =
    scene.phase === "over" ? (wins[0] === wins[1] ? null : Number(wins[1] > wins[0])) : (scene.results.at(-1) ?? null);
  const prize =
    scene.format === "single" ? "" : scene.phase === "over" ? " the tournament" : ` round ${scene.results.length}`;
  return (
    <section class="sheet review" aria-label="Review">
      <header>
        <h1>
          {winner === null ? "A draw" : `${names[winner]} ${isPlayed && winner === 0 ? "win" : "wins"}${prize}`}
          {scene.format === "tournament" && <small> {wins.join("–")}</small>}
        </h1>
        {children}
      </header>
      <Timeline report={report} names={names} />
      <div class="columns">
        <div class="coach">
          {(isPlayed ? [0] : [0, 1]).map((side) => (
            <Coach
              key={side}
              title={isPlayed ? "Coach" : `Coach, to ${names[side]}`}
              advice={report.advice[side] ?? []}
            />
          ))}
        </div>
        <table>
          <tr>
            {["", "Damage", "Shields used", "Shields drawn", "Energy gained", "Energy wasted"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
          {report.tallies.flatMap((tallies, side) => tallies.map((tally) => <Figures tally={tally} side={side} />))}
        </table>
      </div>
    </section>
  );
}

function Figures({ tally, side }: { tally: Tally; side: number }): JSX.Element {
  return (
    <tr>
      <th style={{ color: SIDE_COLOURS[side] }}>
        <Creature kind={tally.kind} /> {tally.kind.name}
      </th>
      {[tally.damage, tally.shieldsUsed, tally.shieldsDrawn, tally.energyGained, tally.energyWasted].map((figure) => (
        <td>{figure}</td>
      ))}
    </tr>
  );
}

function Coach({ title, advice }: { title: string; advice: Advice[] }): JSX.Element {
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return (
    <>
      <h2>{title}</h2>
      {advice.length === 0 && <p>No single decision cost much.</p>}
      <ol>
        {advice.map(({ turn, matchup, did, better, wins, health }) => (
          <li key={turn}>
            <small>
              Turn {turn}, {matchup}
            </small>
            <p>
              Try <b>{better}</b> instead of {did}.
            </p>
            <small>
              {wins[1] - wins[0] >= 0.05
                ? `Played out, it wins ${percent(wins[1])} of the time, against ${percent(wins[0])}.`
                : `Played out, it is worth ${percent(health)} of a creature's HP.`}
            </small>
          </li>
        ))}
      </ol>
    </>
  );
}

function Timeline({
  report: { timeline, marks, advice },
  names,
}: {
  report: Report;
  names: [string, string];
}): JSX.Element {
  const last = timeline.at(-1)?.[0] || 1;
  const x = (turn: number): number => 8 + (turn / last) * (WIDTH - 16);
  const lane = (side: number): number => HEIGHT + 12 + side * (LANE + 3);
  return (
    <figure>
      <svg viewBox={`0 -4 ${WIDTH} ${lane(1) + LANE}`} role="img" aria-label="Timeline">
        {[0, 1, 2, 3].map((third) => (
          <path key={third} d={`M0 ${(third * HEIGHT) / 3}H${WIDTH}`} stroke="#ffffff14" />
        ))}
        {advice[0].map(({ turn }, index) => (
          <g key={turn} fill="var(--accent)">
            <path d={`M${x(turn)} 0V${HEIGHT}`} stroke="var(--accent)" stroke-dasharray="2 3" />
            <text x={x(turn) + 3} y={HEIGHT - 4} font-size="10">
              {index + 1}
            </text>
          </g>
        ))}
        {SIDE_COLOURS.map((colour, side) => (
          <g key={colour} stroke={colour}>
            <path
              d={`M${x(0)} 0${timeline.map(([turn, health]) => `H${x(turn)}V${(1 - (health[side] ?? 0)) * HEIGHT}`).join("")}`}
              fill="none"
              stroke-width="2"
            />
            <path d={`M0 ${lane(side)}H${WIDTH}`} stroke-width={LANE} opacity=".16" />
          </g>
        ))}
        {marks.map(({ turn, side, kind, element, text }) => (
          <g
            transform={`translate(${x(turn) + (kind === "faint" ? 3 : 0)} ${lane(side)})`}
            stroke={COLOURS[element]}
            stroke-width="1.8"
          >
            <title>{`Turn ${turn}. ${text}`}</title>
            {kind === "hit" || kind === "shielded" ? (
              <circle r="4" fill={kind === "hit" ? COLOURS[element] : "transparent"} />
            ) : (
              <path d={kind === "faint" ? "M-4-4l8 8m0-8l-8 8" : "M-3-4l6 4l-6 4z"} fill="#fff" />
            )}
          </g>
        ))}
      </svg>
      <figcaption>
        Team HP of <b style={{ color: SIDE_COLOURS[0] }}>{names[0]}</b> and{" "}
        <b style={{ color: SIDE_COLOURS[1] }}>{names[1]}</b> over {last} turns. ● charged move, ○ shielded, ▶ switch, ✕
        faint
      </figcaption>
    </figure>
  );
}
