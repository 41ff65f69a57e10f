import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Excerpt, Problem } from "../generated/core";
import { useLive } from "./live";
import type { Studio } from "./studio";

const MOST_SHOWN = 20;
/** Characters of a long line that are shown before the mistake. */
const LEAD_IN = 60;

/** What is wrong now. It takes a row of its own, so that it covers nothing. */
export function ProblemList({ studio }: { studio: Studio }): JSX.Element | null {
  const [refusals, standing] = [useLive(studio.refusals), useLive(studio.problems)];
  const [dismissed, setDismissed] = useState<Problem[]>([]);
  // An error that comes back is news, but a map's warnings come back with every match.
  useLayoutEffect(
    () =>
      studio.problems.watch((now) =>
        setDismissed((before) => before.filter((old) => old.severity === "warning" || isAmong(old, now))),
      ),
    [],
  );
  const hidden = new Set(dismissed.map(keyOf));
  const all = [...refusals, ...standing.filter((problem) => !hidden.has(keyOf(problem)))];
  const problems = [...new Map(all.map((problem) => [keyOf(problem), problem])).values()];
  const dismiss = (gone: Problem[]): void => {
    setDismissed([...dismissed, ...gone]);
    studio.refusals.set(refusals.filter((refusal) => !isAmong(refusal, gone)));
  };
  const opener = ({ file, excerpt }: Problem): (() => void) | undefined =>
    file && excerpt && studio.probe.isShown && studio.probe.outline.value?.files.includes(file)
      ? () => studio.probe.reveal({ file, line: excerpt.line })
      : undefined;
  if (problems.length === 0) return null;
  return (
    <div class="problems" role="alert">
      {problems.length > 1 && (
        <p class="tally">
          {problems.length} messages
          <button type="button" class="link" onClick={() => dismiss(problems)}>
            Clear all
          </button>
        </p>
      )}
      {problems.slice(0, MOST_SHOWN).map((problem) => (
        <ProblemCard key={keyOf(problem)} problem={problem} dismiss={() => dismiss([problem])} open={opener(problem)} />
      ))}
      {problems.length > MOST_SHOWN && <p class="tally">And {problems.length - MOST_SHOWN} more.</p>}
    </div>
  );
}

function keyOf(problem: Problem): string {
  return JSON.stringify(problem);
}

function isAmong(problem: Problem, others: Problem[]): boolean {
  return others.some((other) => other.message === problem.message && keyOf(other) === keyOf(problem));
}

export function ProblemCard({
  problem: { severity, file, excerpt, message, help },
  dismiss,
  open,
}: {
  problem: Problem;
  dismiss?: () => void;
  /** Shows its line in the editor. */
  open?: () => void;
}): JSX.Element {
  return (
    <div class={`problem ${severity}`}>
      {dismiss && (
        <button type="button" class="dismiss" aria-label="Dismiss" title="Dismiss" onClick={dismiss}>
          ✕
        </button>
      )}
      <p>
        {file && <b>{excerpt ? `${file}:${excerpt.line}:${excerpt.column}` : file}</b>} <Prose text={message} />{" "}
        {open && (
          <button type="button" class="link" onClick={open}>
            Show the line
          </button>
        )}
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
