import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLive } from "../shell/live";
import { ProblemCard } from "../shell/ProblemList";
import { Findings } from "./Findings";
import type { LabLine } from "./line";

const UNFINISHED = {
  stopped: "You stopped this job before it finished.",
  cutOff: "The studio stopped before this job finished.",
};

/** The job's progress, and then what came of it. */
export function Outcome({ line }: { line: LabLine }): JSX.Element {
  const { phase, attempt, done, expected, summary, html, problems } = useLive(line.state);
  const element = useRef<HTMLDivElement>(null);
  // On a narrow page this lies below the form.
  useLayoutEffect(() => {
    if (phase !== "idle") element.current?.scrollIntoView({ block: "start" });
  }, [attempt]);
  const count = `${done}${expected > 0 ? ` of ${expected}` : ""} matches`;
  return (
    <div class="outcome" data-phase={phase} ref={element}>
      {phase === "running" && (
        <div class="progress">
          <p role="status">
            {expected > 0 ? <progress value={done} max={expected} /> : <progress />} {count}
          </p>
          <button type="button" onClick={() => line.stop()}>
            Stop
          </button>
        </div>
      )}
      {(phase === "stopped" || phase === "cutOff") && (
        <div class="unfinished" role="alert">
          <p>
            <b>{UNFINISHED[phase]}</b> {summary && "The figures below are a draft. "}
            The matches that it played are kept; run it again to resume.
          </p>
          <button type="button" onClick={() => line.resume()}>
            Resume
          </button>
        </div>
      )}
      {problems.map((problem) => (
        <ProblemCard key={JSON.stringify(problem)} problem={problem} />
      ))}
      {summary && <Findings summary={summary} html={html} />}
      {phase === "idle" && (
        <p class="stopped">
          Choose a job, and press Run. It uses this folder's rules and brains, and keeps every match in lab.db, so a
          stopped job goes on from where it was.
        </p>
      )}
    </div>
  );
}
