import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../../generated/core";
import { useLive } from "../../shell/live";
import { ProblemCard, Prose } from "../../shell/ProblemList";
import type { Studio } from "../../shell/studio";
import { brief, countsIn } from "../Coverage";
import type { Probe } from "../probe";
import { type Document, isEdited, isInConflict } from "./documents";
import { lineMapper } from "./lines";
import { type Note, setNotes } from "./margin";
import { Sliders } from "./Sliders";
import { breakpointNotes, diagnostics, difference, rangeOf, stateFor } from "./view";
import "./editor.css";

export function Source({ studio }: { studio: Studio }): JSX.Element {
  const { probe } = studio;
  const { documents } = probe;
  const [outline, chosen, document] = [useLive(probe.outline), useLive(documents.chosen), useLive(documents.shown)];
  const problems = useLive(studio.problems);
  const files = outline?.files ?? [];
  const own = studio.mind.value?.latest?.options[0]?.place?.file;
  const file = [chosen, own, ...files].find((name) => name && files.includes(name));
  useLayoutEffect(() => {
    if (!file) return;
    documents.chosen.set(file);
    studio.send({ type: "openFile", file });
  }, [file, outline]);

  if (!file) return <p class="quiet">There is no brain or rules file here.</p>;
  const shown = document?.file === file ? document : null;
  return (
    <div class="source">
      <header class="fields">
        <select
          aria-label="File"
          value={file}
          onChange={({ currentTarget }) => documents.chosen.set(currentTarget.value)}
        >
          {files.map((name) => (
            <option key={name} value={name}>
              {name + (documents.isEdited(name) ? " (unsaved)" : "")}
            </option>
          ))}
        </select>
        <small role="status">{shown && standing(shown, studio, problems)}</small>
        <button
          type="button"
          title="Ctrl+S"
          disabled={!shown || !isEdited(shown) || isInConflict(shown)}
          onClick={() => documents.save()}
        >
          Save
        </button>
      </header>
      {shown && isInConflict(shown) && (
        <p class="conflict fields" role="alert">
          <span>⚠ {file} has changed on disk, so your edit is not saved.</span>
          <button type="button" onClick={() => documents.resolve(shown, false)}>
            Load that version
          </button>
          <button type="button" onClick={() => documents.resolve(shown, true)}>
            Replace it with mine
          </button>
        </p>
      )}
      {shown?.refusal && !isInConflict(shown) && <ProblemCard problem={shown.refusal} />}
      {shown && <Editor key={file} document={shown} text={shown.text} checked={shown.checked} probe={probe} />}
    </div>
  );
}

function standing(document: Document, studio: Studio, problems: Problem[]): string {
  if (isEdited(document)) return document.stored === null ? "Saving writes it into your folder." : "Not saved yet.";
  const isBlamed = problems.some(({ file, severity }) => file === document.file && severity === "error");
  if (document.stored === null && document.text === document.running) return "Not in your folder yet.";
  if (isBlamed)
    return document.text === document.running ? "Saved, but it has stopped a brain." : "Saved, but refused.";
  if (document.text === document.running) return document.isDeferred ? "Saved, but not all in use." : "Saved.";
  return studio.match.value?.game
    ? "Saved, but not in use at this tick. Fork here to try it."
    : "Saved, but not in use.";
}

/** `text` and `checked` are the document's own, which changes in place. */
type EditorProps = Pick<Document, "text" | "checked"> & { document: Document; probe: Probe };

function Editor({ document, text, checked, probe }: EditorProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const [view] = useState(() => new EditorView({ state: document.state ?? stateFor(document, probe) }));
  const [covered, wanted] = [useLive(probe.covered), useLive(probe.documents.wanted)];
  const go = (anchor: number): void => {
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  };

  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => {
    const typed = view.state.doc.toString();
    if (typed !== document.text) view.dispatch({ changes: difference(typed, document.text) });
  }, [text]);
  useLayoutEffect(() => {
    if (checked.text !== document.text) return;
    view.dispatch(setDiagnostics(view.state, diagnostics(view.state.doc, checked.problems, document.file)));
  }, [checked]);
  useLayoutEffect(() => {
    const counted = covered?.sources.find(([file]) => file === document.file)?.[1] ?? "";
    const moved = lineMapper(counted, document.text);
    const counts = countsIn(covered, document.file).map(
      ({ part, runs }): Note => ({ line: moved(part.source.line), text: brief(runs), kind: runs ? "ran" : "never" }),
    );
    view.dispatch({ effects: setNotes.of([...breakpointNotes(document, probe), ...counts]) });
  }, [covered, useLive(probe.breakpoints), useLive(probe.outline), document.running, document.clean]);
  useLayoutEffect(() => {
    if (!wanted) return;
    const line = lineMapper(wanted.text ?? document.running, document.text)(wanted.line);
    const { from, text: row } = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
    go(from + row.length - row.trimStart().length);
    probe.documents.wanted.set(null);
  }, [wanted]);

  return (
    <>
      <div class="text" ref={host} />
      <ul class="flaws" aria-label="Problems in the file" aria-live="polite">
        {checked.problems.map(({ severity, message, help, file, excerpt }) => {
          const here = file === document.file ? excerpt : null;
          return (
            <li key={`${excerpt?.line}:${excerpt?.column}${message}`} class={severity}>
              <button
                type="button"
                class="link"
                disabled={!here}
                onClick={() => here && go(rangeOf(view.state.doc, here).from)}
              >
                {severity} {here ? `on line ${here.line}` : file && `in ${file}`}
              </button>{" "}
              <Prose text={help ? `${message}; ${help}` : message} />
            </li>
          );
        })}
      </ul>
      {checked.figures.length > 0 && (
        <Sliders figures={checked.figures} view={view} save={() => probe.documents.save(document)} />
      )}
    </>
  );
}
