import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Reason } from "../generated/debugger";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import { ProblemCard, Prose } from "../shell/ProblemList";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { useSelectedName } from "./Agents";
import { SourceLink, TickLink, Verdict } from "./links";

const MOST_OFFERED = 60;
const SIGNS = { chosen: "✓", outscored: "–", blocked: "✕" };

/** `usualWithin` is the length in ticks that a test has unless another is typed. */
export function Why({ studio, usualWithin }: { studio: Studio; usualWithin: number }): JSX.Element {
  const { probe } = studio;
  const [why, not, name] = [useLive(probe.why, panelRest()), useLive(probe.not), useSelectedName(studio)];
  if (!why) return <p class="quiet">Select a character.</p>;
  const isAnswered = why.not === not && why.against.length > 0;
  const typed = not.trim().toLowerCase();
  const matching = why.alternatives.filter(({ label }) => label.toLowerCase().includes(typed));
  const offered = isAnswered || matching.length === 0 ? why.alternatives : matching;
  const sorted = offered
    .slice(0, MOST_OFFERED)
    .sort((a, b) => Number(!a.status) - Number(!b.status) || a.label.localeCompare(b.label));
  return (
    <>
      <section aria-label="Why">
        <h3>Why {name} did that</h3>
        {why.reasons.length === 0 && <p class="quiet">It has chosen nothing yet.</p>}
        <Reasons reasons={why.reasons} />
      </section>
      <section aria-label="Why not">
        <h3>Why not</h3>
        <input
          type="search"
          aria-label="Something that it did not do"
          placeholder="Type or pick something that it did not do"
          value={not}
          onInput={({ currentTarget }) => probe.not.set(currentTarget.value)}
        />
        <Reasons reasons={why.against} />
        {why.problem && matching.length === 0 && <ProblemCard problem={why.problem} />}
        <details class="alternatives" open={!isAnswered}>
          <summary>
            {offered.length} to pick from{offered.length > MOST_OFFERED && "; type to narrow them"}
          </summary>
          {sorted.map(({ label, status }) => (
            <button type="button" key={label} class={status ?? ""} onClick={() => probe.not.set(label)}>
              <span aria-hidden="true">{status ? SIGNS[status] : "○"}</span> {arrowed(label)}
            </button>
          ))}
        </details>
      </section>
      <Keep studio={studio} name={name} last={why.reasons[0]} usualWithin={usualWithin} />
    </>
  );
}

function Reasons({ reasons }: { reasons: Reason[] }): JSX.Element {
  return (
    <ul class="options reasons">
      {reasons.map(({ id, label, place, status, remarks }, order) => (
        <li key={`${id}${order}`} class={status ?? ""}>
          <header>
            <b>{arrowed(label)}</b> <Verdict status={status} /> <SourceLink place={place} />
          </header>
          {remarks.map(({ text, tick, aroundTick }, index) => {
            const [before, after] = (aroundTick ?? [text, ""]).map((words) => words.replaceAll(" -> ", " → "));
            return (
              <p key={index}>
                <Prose text={before ?? ""} />
                {tick !== null && <TickLink tick={tick}>tick {tick}</TickLink>}
                <Prose text={after ?? ""} />
              </p>
            );
          })}
        </li>
      ))}
    </ul>
  );
}

interface KeepProps {
  studio: Studio;
  name: string;
  /** Its last choice, which the test is about until another option is typed. */
  last: Reason | undefined;
  usualWithin: number;
}

function Keep({ studio, name, last, usualWithin }: KeepProps): JSX.Element {
  const [kept, isKeeping] = [useLive(studio.probe.kept), useLive(studio.probe.isKeeping)];
  const [typed, setTyped] = useState<string | null>(null);
  const option = typed ?? last?.label ?? "";
  // That choice was made at its own tick, and may not come again from the one shown.
  const from = option === last?.label ? last.lastPossible : null;
  const keep = (event: SubmitEvent): void => {
    event.preventDefault();
    if (studio.probe.isKeeping.value) return;
    const form = new FormData(event.target as HTMLFormElement);
    const [about, should] = [String(form.get("about")), form.get("should") === "should"];
    const expectation = { about, option, should, within: Number(form.get("within")) };
    studio.probe.kept.set(null);
    studio.probe.isKeeping.set(true);
    if (from === null) studio.send({ type: "pause", paused: true });
    else studio.goTo(from);
    studio.send({ type: "keep", expectation, mustPass: typed === null && should });
  };
  return (
    <section aria-label="Keep as a test">
      <h3>Keep this moment as a test</h3>
      <form class="fields" onSubmit={keep}>
        <span>{name}</span>
        <select name="should" aria-label="Expectation">
          <option>should</option>
          <option>should not</option>
        </select>
        <label class="wide">
          choose
          <input
            type="text"
            required
            value={option}
            onInput={({ currentTarget }) => {
              setTyped(currentTarget.value);
              studio.probe.forgetMistakes();
            }}
          />
        </label>
        <label>
          within <input type="number" name="within" required min={1} max={100000} defaultValue={usualWithin} /> ticks
          {from !== null && ` from ${from}`}
        </label>
        <input class="wide" type="text" name="about" aria-label="What it is about" placeholder="What it is about" />
        <button type="submit" disabled={isKeeping}>
          Keep
        </button>
      </form>
      {kept && (
        <div class="kept" role="status">
          <p>
            {kept.file ? (
              <>
                Wrote <b>{kept.file}</b>.{" "}
              </>
            ) : (
              "Nothing was written. "
            )}
            {kept.verdict &&
              (kept.verdict.passed ? "✓ It passes now: " : kept.file ? "✕ It fails now: " : "The test would fail: ")}
            <Prose text={kept.verdict ? `${kept.verdict.summary}.` : ""} />
            {kept.verdict && !kept.file && " To keep it all the same, type the option."}
          </p>
          {kept.problems.map((problem) => (
            <ProblemCard key={problem.message} problem={problem} />
          ))}
          {kept.text && <pre>{kept.text}</pre>}
        </div>
      )}
    </section>
  );
}
