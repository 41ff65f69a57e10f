import type { JSX } from "preact";
import type { Excerpt, Problem } from "../generated/core";
import { useLive } from "./live";
import type { Studio } from "./studio";

const MOST_SHOWN = 2;
/** Characters of a long line that are shown before the mistake. */
const LEAD_IN = 60;

export function ProblemList({ studio }: { studio: Studio }): JSX.Element | null {
  const refusals = useLive(studio.refusals);
  const problems = [...refusals, ...useLive(studio.problems)];
  if (problems.length === 0) return null;
  return (
    <div class="problems" role="alert">
      {problems.slice(0, MOST_SHOWN).map((problem) => (
        <ProblemCard key={JSON.stringify(problem)} problem={problem} />
      ))}
      {problems.length > MOST_SHOWN && <p>And {problems.length - MOST_SHOWN} more.</p>}
      {refusals.length > 0 && (
        <button type="button" onClick={() => studio.refusals.set([])}>
          Dismiss
        </button>
      )}
    </div>
  );
}

export function ProblemCard({
  problem: { severity, file, excerpt, message, help },
}: {
  problem: Problem;
}): JSX.Element {
  return (
    <div class={`problem ${severity}`}>
      <p>
        {file && <b>{excerpt ? `${file}:${excerpt.line}:${excerpt.column}` : file}</b>} <Prose text={message} />
      </p>
      {excerpt && <Line excerpt={excerpt} />}
      {help && (
        <p class="help">
          <Prose text={help} />
        </p>
      )}
    </div>
  );
}

function Line({ excerpt: { text, column, length } }: { excerpt: Excerpt }): JSX.Element {
  const letters = [...text];
  const [start, end] = [column - 1, column - 1 + length];
  return (
    <pre>
      {letters
        .slice(Math.max(0, start - LEAD_IN), start)
        .join("")
        .trimStart()}
      <mark>{letters.slice(start, end).join("") || " "}</mark>
      {letters.slice(end, end + 2 * LEAD_IN).join("")}
    </pre>
  );
}

/** A sentence from the server, with what is between backticks set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code key={part + index}>{part}</code> : part))}</>;
}
