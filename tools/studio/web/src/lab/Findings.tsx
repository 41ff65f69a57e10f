import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Summary } from "../generated/lab";

function Download({ name, text, label }: { name: string; text: string; label: string }): JSX.Element {
  const address = useMemo(() => URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })), [text]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <a class="button" href={address} download={name}>
      {label}
    </a>
  );
}

/** Links a report's replays to this studio. Only the origin goes in: the rest of the page's address may hold its secret. */
function linked(html: string): string {
  return html.replaceAll('<a data-replay="', `<a href="${location.origin}/#/replay/`);
}

/** A report, whole or as it stands. `html` is given once it is whole. */
export function Findings({
  summary: { title, headline, tables, plots, matches, rules, curve },
  html,
}: {
  summary: Summary;
  html: string | null;
}): JSX.Element {
  const forfeits = matches.filter(({ forfeited }) => forfeited).length;
  return (
    <article class="findings" aria-label="Report" data-draft={html === null}>
      <header>
        <div>
          <small>{title}; brackets and bars are 95% intervals</small>
          <h2>
            {html === null && <em>Draft</em>} {headline}
          </h2>
        </div>
        {rules && <Download name="balanced.toml" text={rules} label="Save rules" />}
        {curve && <Download name="curve.toml" text={curve} label="Save curve" />}
        {html && <Download name="report.html" text={linked(html)} label="Save report" />}
      </header>
      {tables.map(({ title: name, columns, rows }) => (
        <section key={name}>
          <h3>{name}</h3>
          <table>
            <tr>
              {columns.map((text) => (
                <th>{text}</th>
              ))}
            </tr>
            {rows.map((row) => (
              <tr>
                {row.map(({ value, interval }) => (
                  <td>
                    {value} <small>{interval && `(${interval[0]} to ${interval[1]})`}</small>
                  </td>
                ))}
              </tr>
            ))}
          </table>
        </section>
      ))}
      {plots.map(([name, svg]) => (
        <section key={name}>
          <h3>{name}</h3>
          <img alt={name} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
        </section>
      ))}
      <details open={forfeits > 0}>
        <summary>Matches{forfeits > 0 && `, with ${forfeits} forfeited`}</summary>
        <p>
          <small>These are the first {matches.length}; the saved report lists all.</small>
        </p>
        <table>
          {matches.map(({ lineup, seed, result, replay }) => (
            <tr key={replay || `${lineup} ${seed}`}>
              <td>{lineup}</td>
              <td>{replay ? <a href={`#/replay/${encodeURIComponent(replay)}`}>seed {seed}</a> : `seed ${seed}`}</td>
              <td class="result">{result}</td>
            </tr>
          ))}
        </table>
      </details>
    </article>
  );
}
