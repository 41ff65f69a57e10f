import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../shell/live";
import { ProblemCard } from "../shell/ProblemList";
import type { Studio } from "../shell/studio";
import { keyName } from "./commands";
import { DiagramPanel } from "./DiagramPanel";
import { offsetOf } from "./items";
import type { DrawingSession } from "./session";
import { WeightsTable } from "./weights/WeightsTable";
import "./drawing.css";

interface Props {
  studio: Studio;
  session: DrawingSession;
  /** Brings the text into sight. */
  showText(): void;
}

/** A file's drawing, or its last good one under the mistake that keeps it from being drawn. */
export function Drawing({ studio, session, showText }: Props): JSX.Element {
  const [drawn, mistake, refusal] = [useLive(session.drawn), useLive(session.mistake), useLive(session.refusal)];
  const isBusy = useLive(session.isBusy);
  useLayoutEffect(() => session.refresh(), [session.document.text, studio.matchKey]);
  const goToTheMistake = (): void => {
    showText();
    if (mistake) session.moveCursor(offsetOf(session.document.text, mistake));
    requestAnimationFrame(() => session.view.focus());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = keyName(event);
    if (event.defaultPrevented || (event.target as Element).matches("input[type=search]")) return;
    if (key === "Ctrl+Z") session.undo();
    else if (key === "Ctrl+Y" || key === "Ctrl+Shift+Z") session.redo();
    else return;
    event.preventDefault();
  };
  const drawing = drawn?.drawing;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys that its controls leave.
    <div class={`drawing ${mistake ? "outdated" : ""}`} aria-busy={isBusy} onKeyDown={onKeyDown}>
      {mistake && (
        <div class="notice" role="alert">
          <ProblemCard problem={mistake} open={goToTheMistake} />
          {drawn && <small>This is the last drawing that could be made. Mend the text, or undo.</small>}
        </div>
      )}
      {drawn && drawing?.type === "diagram" && (
        <DiagramPanel {...{ studio, session }} diagram={drawing.diagram} palette={drawing.palette} text={drawn.text} />
      )}
      {drawing?.type === "table" && <WeightsTable studio={studio} session={session} entries={drawing.entries} />}
      {refusal && !mistake && (
        <div class="notice refusal" role="alert">
          <ProblemCard problem={{ ...refusal, file: null, excerpt: null }} dismiss={() => session.refusal.set(null)} />
        </div>
      )}
    </div>
  );
}
