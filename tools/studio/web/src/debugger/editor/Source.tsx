import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Drawing } from "../../drawing/Drawing";
import { DrawingSession } from "../../drawing/session";
import type { Problem } from "../../generated/core";
import { Live, useLive } from "../../shell/live";
import { ProblemCard, Prose } from "../../shell/ProblemList";
import { Switch } from "../../shell/Switch";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { brief, countsIn } from "../Coverage";
import { type Document, isEdited, isInConflict } from "./documents";
import { lineMapper } from "./lines";
import { type Note, setNotes } from "./margin";
import { NewFile } from "./NewFile";
import { Sliders } from "./Sliders";
import { breakpointNotes, diagnostics, difference, rangeOf, stateFor } from "./view";
import "./editor.css";

/** The editor. With `draws`, it shows the drawing of a file that has one. */
export function Source({ studio, draws }: { studio: Studio; draws: boolean }): JSX.Element {
  const { probe } = studio;
  const { documents } = probe;
  const [outline, chosen, document] = [useLive(probe.outline), useLive(documents.chosen), useLive(documents.shown)];
  const problems = useLive(studio.problems);
  const [spareFiles, { files }, hasTextBeside] = [useLive(probe.spareFiles), probe, useLive(settings.textBeside)];
  const own = studio.mind.value?.latest?.options[0]?.place?.file;
  const drawable = draws ? files.filter((name) => /\.(sc)?xml$|weights\.toml$/i.test(name)) : [];
  // A new match tells of its spare files a moment after its own.
  const wasSpare = document?.file === chosen && !document.isInUse && spareFiles.length === 0 && outline !== null;
  const file = wasSpare ? chosen : [chosen, own, ...drawable, ...files].find((name) => name && files.includes(name));
  useLayoutEffect(() => {
    if (!file) return;
    documents.chosen.set(file);
    studio.send({ type: "openFile", file });
  }, [file, outline]);

  const shown = document?.file === file ? document : null;
  const isDrawn = draws && shown?.canBeDrawn === true;
  return (
    <div class={`source ${isDrawn ? "drawn" : ""} ${hasTextBeside ? "beside" : ""}`}>
      <header class="fields">
        <select
          hidden={!file}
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
        <NewFile studio={studio} beside={file ?? ""} />
        <small role="status">{shown && standing(shown, studio, problems)}</small>
        {isDrawn && <Switch setting={settings.textBeside} label="Text" />}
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
      {!file && <p class="quiet">There is no brain or rules file here.</p>}
      {shown && draws && !isDrawn && <p class="quiet">Charts, trees and weights can be drawn. This file is typed.</p>}
      {shown && (
        <Editor key={file} document={shown} text={shown.text} checked={shown.checked} {...{ studio, isDrawn }} />
      )}
    </div>
  );
}

function standing(document: Document, studio: Studio, problems: Problem[]): string {
  if (isEdited(document)) return document.stored === null ? "Saving writes it into your folder." : "Not saved yet.";
  if (!document.isInUse) return "Saved. The game does not use this file yet.";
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
type EditorProps = Pick<Document, "text" | "checked"> & { document: Document; studio: Studio; isDrawn: boolean };

function Editor({ document, text, checked, studio, isDrawn }: EditorProps): JSX.Element {
  const [{ probe }, host] = [studio, useRef<HTMLDivElement>(null)];
  const [session] = useState(() => {
    const state = document.state ?? stateFor(document, probe);
    const cursor = new Live(state.selection.main.head);
    const view = new EditorView({
      state,
      dispatchTransactions(transactions, view) {
        view.update(transactions);
        if (view.state.selection.main.head !== cursor.value) cursor.set(view.state.selection.main.head);
      },
    });
    return new DrawingSession(document, view, cursor, probe);
  });
  const { view } = session;
  const [covered, wanted] = [useLive(probe.covered), useLive(probe.documents.wanted)];
  const go = (anchor: number): void => {
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    if (host.current?.checkVisibility()) view.focus();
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
      <div class="panes">
        {isDrawn && <Drawing studio={studio} session={session} showText={() => settings.textBeside.set(true)} />}
        <div class="text" ref={host} />
      </div>
      <ul class="flaws" aria-label="Problems in the file" aria-live="polite">
        {(isDrawn && text.trim() === "" ? [] : checked.problems).map(({ severity, message, help, file, excerpt }) => {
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
      {checked.figures.length > 0 && !isDrawn && (
        <Sliders figures={checked.figures} view={view} save={() => probe.documents.save(document)} />
      )}
    </>
  );
}
