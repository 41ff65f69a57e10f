import type { JSX } from "preact";
import type { Count } from "../generated/debugger";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import type { Studio, UpdateOf } from "../shell/studio";
import { SourceLink } from "./links";

export function countsIn(covered: UpdateOf<"covered"> | null, file: string): Count[] {
  return covered?.coverage.counts.filter(({ part }) => part.source.file === file) ?? [];
}

export function brief(runs: number): string {
  return runs === 0 ? "never" : `${runs.toLocaleString("en", { notation: "compact" })}×`;
}

/** `playsMatches` is false for a game of the user's own, of which only what was recorded can be counted. */
export function Coverage({ studio, playsMatches }: { studio: Studio; playsMatches: boolean }): JSX.Element {
  const { probe } = studio;
  const [covered, covering] = [useLive(probe.covered), useLive(probe.covering)];
  const isRecorded = useLive(probe.attached)?.isRecorded;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    if (!covering) probe.covered.set(null);
    probe.cover(covering ? 0 : Number(new FormData(event.target as HTMLFormElement).get("matches") ?? 1));
  };
  const isUsed = (file: string): boolean => countsIn(covered, file).some(({ runs }) => runs > 0);
  const matches = covered?.coverage.matches ?? 0;
  return (
    <>
      <section>
        <form class="fields" onSubmit={submit}>
          {playsMatches && (
            <label>
              Play{" "}
              <input type="number" name="matches" aria-label="Matches" required min={1} max={10000} defaultValue={20} />{" "}
              matches like this one
            </label>
          )}
          <button type="submit">{covering ? "Stop" : "Count what runs"}</button>
          {covering > 0 && <progress max={covering} value={matches} />}
        </form>
        <p class="quiet" role="status">
          {covered && playsMatches && `Counted over ${matches} ${matches === 1 ? "match" : "matches"}. `}
          {!playsMatches &&
            (isRecorded
              ? "This counts every agent, over the whole recording. "
              : "This counts what the watched agents have reported. ")}
          The counts also show on the chart and beside the source.
        </p>
      </section>
      {covered?.sources
        .toSorted(([a], [b]) => Number(isUsed(b)) - Number(isUsed(a)))
        .map(([file, text]) => {
          const counts = countsIn(covered, file).sort(
            (a, b) => Math.sign(a.runs) - Math.sign(b.runs) || b.runs - a.runs,
          );
          const [never, most] = [
            counts.filter(({ runs }) => runs === 0).length,
            Math.max(1, ...counts.map(({ runs }) => runs)),
          ];
          return (
            <details class="covered" key={file} open={covered.sources.length === 1}>
              <summary>
                <b>{file}</b> {counts.length - never} of {counts.length} ran {never > 0 && <em>{never} never did</em>}
              </summary>
              <ul class="rows">
                {counts.map(({ part, runs }) => (
                  <li key={part.id} class={runs === 0 ? "never" : ""}>
                    <data value={runs} style={{ "--share": Math.log1p(runs) / Math.log1p(most) }}>
                      {brief(runs)}
                    </data>
                    <span>
                      {arrowed(part.name)} <small>{part.kind}</small>
                    </span>
                    <SourceLink place={part.source} text={text} />
                  </li>
                ))}
              </ul>
            </details>
          );
        })}
    </>
  );
}
