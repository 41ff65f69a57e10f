import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DebugView, Ranked } from "../../generated/cases";
import type { EngineView, MindProps } from "../engines";
import "./cases.css";

/** The ranking shows this many from the top, and this many on each side of the window's edge. */
const [TOP, EDGE] = [4, 2];
const DASHES = ["", "6 2", "2 2", "8 2 2 2", "1 3", "4 4"];

export const cases: EngineView = {
  View: CasesView,
  caption: (state) => (state as DebugView).path.find(([, answer]) => answer === null)?.[0] ?? "",
  blocked: null,
  chosen: "Last cases",
};

function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}

function CasesView({ state }: MindProps): JSX.Element {
  const picture = state as DebugView;
  return (
    <div class="cases">
      <Path picture={picture} />
      <Ranking picture={picture} />
      <div class="pair">
        <Distance picture={picture} />
        <div>
          <Reward parts={picture.reward} />
          <Markers picture={picture} />
        </div>
      </div>
    </div>
  );
}

function Path({ picture: { chosen, adapted, path } }: { picture: DebugView }): JSX.Element {
  return (
    <section class="behaviour" aria-label="Behaviour">
      <h3>
        Behaviour{" "}
        <small>{chosen === null ? "between lives" : `from case #${chosen}; its variations are underlined`}</small>
      </h3>
      <p>{adapted.map(([word, isVaried]) => (isVaried ? <u key={word}>{word}</u> : <b key={word}>{word}</b>))}</p>
      <ol>
        {path.map(([text, answer]) => (
          <li key={text} class={answer === null ? "deed" : answer ? "yes" : "no"}>
            {answer === null ? text : <code>{text}</code>} {answer !== null && <i>{answer ? "yes" : "no"}</i>}
          </li>
        ))}
      </ol>
    </section>
  );
}

function Ranking({ picture: { cases, window, chosen, rule, lessons } }: { picture: DebugView }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const standings = cases.map(({ standing }) => standing);
  const [least, most] = [Math.min(...standings), Math.max(...standings)];
  const isShown = ({ id }: Ranked, rank: number): boolean =>
    isWhole || rank < TOP || id === chosen || (rank >= window - EDGE && rank < window + EDGE);
  return (
    <section class="ranking" aria-label="Case base">
      <h3>
        Case base
        <small>
          {rule} markers, {lessons} lessons{" "}
          <button type="button" aria-pressed={isWhole} onClick={() => setWhole(!isWhole)}>
            All {cases.length}
          </button>
        </small>
      </h3>
      <table>
        <tr>
          <th>rank</th>
          <th>case</th>
          <th>uses</th>
          <th>marker</th>
          <th title="The marker, plus the benefit of the doubt">standing</th>
        </tr>
        {cases.flatMap((row, rank) => [
          rank === window && (
            <tr key="edge" class="edge">
              <td colSpan={5}>the window of {window} ends here</td>
            </tr>
          ),
          isShown(row, rank) && (
            <tr key={row.id} class={rank < window ? "" : "outside"} aria-current={row.id === chosen}>
              <td>
                {row.id === chosen && "▶ "}
                {rank + 1}
              </td>
              <td title={row.learnt ? `${row.label} (learnt)` : row.label}>
                <small>#{row.id}</small> {row.learnt && "★ "}
                {row.label}
              </td>
              <td>{row.uses}</td>
              <td>{signed(row.marker)}</td>
              <td class="bar" style={{ "--share": (row.standing - least) / (most - least || 1) }}>
                {signed(row.standing)}
              </td>
            </tr>
          ),
        ])}
      </table>
    </section>
  );
}

function Distance({ picture: { gaps } }: { picture: DebugView }): JSX.Element {
  const total = gaps.reduce((sum, { distance }) => sum + distance, 0);
  const short = (value: number): number => Number(value.toFixed(value < 10 ? 2 : 0));
  return (
    <section class="distance" aria-label="Distance">
      <h3>
        Distance <small>{total.toFixed(0)}</small>
      </h3>
      <table>
        <tr>
          <th />
          <th>now</th>
          <th>case</th>
          <th>adds</th>
        </tr>
        {gaps.map(({ feature, now, then, distance }) => (
          <tr key={feature}>
            <th>{feature}</th>
            <td>{short(now)}</td>
            <td>{short(then)}</td>
            <td class="bar" style={{ "--share": distance / (total || 1) }}>
              {distance.toFixed(0)}
            </td>
          </tr>
        ))}
      </table>
    </section>
  );
}

function Reward({ parts }: { parts: DebugView["reward"] }): JSX.Element {
  return (
    <section aria-label="Last reward">
      <h3>
        Last reward <small>{parts.length > 0 && signed(parts.reduce((sum, [, value]) => sum + value, 0))}</small>
      </h3>
      {parts.length === 0 && <p class="quiet">None yet.</p>}
      <table>
        {parts.map(([name, value]) => (
          <tr key={name}>
            <th>{name}</th>
            <td class={value > 0 ? "yes" : value < 0 ? "no" : "quiet"}>{signed(value)}</td>
          </tr>
        ))}
      </table>
    </section>
  );
}

function Markers({ picture: { markers } }: { picture: DebugView }): JSX.Element {
  const values = markers.flatMap(([, line]) => line.filter((value) => value !== null));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const points = (line: (number | null)[]): string =>
    line
      .flatMap((value, at) =>
        value === null
          ? []
          : `${(200 * at) / Math.max(1, line.length - 1)},${86 - (82 * (value - least)) / (most - least || 1)}`,
      )
      .join(" ");
  return (
    <section class="markers" aria-label="Markers over time">
      <h3>
        Markers <small>{values.length > 0 && `${signed(least)} to ${signed(most)}`}</small>
      </h3>
      <svg viewBox="0 0 200 90" preserveAspectRatio="none" role="img" aria-label="The markers of the best cases">
        {markers.map(([id, line], at) => (
          <polyline key={id} class={`line${at}`} points={points(line)} stroke-dasharray={DASHES[at]} />
        ))}
      </svg>
      <p>
        {markers.map(([id], at) => (
          <span key={id} class={`line${at}`}>
            <svg viewBox="0 0 14 4" aria-hidden="true">
              <polyline points="0,2 14,2" stroke-dasharray={DASHES[at]} />
            </svg>
            #{id}
          </span>
        ))}
      </p>
    </section>
  );
}
