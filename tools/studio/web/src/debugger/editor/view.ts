import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import type { Excerpt, Problem } from "../../generated/core";
import type { BreakpointStatus } from "../../generated/messages";
import { placeText } from "../place";
import type { Probe } from "../probe";
import type { Document } from "./documents";
import { languageOf } from "./languages";
import { lineMapper } from "./lines";
import { margin, type Note } from "./margin";
import { navigation } from "./navigation";
import { hostWords } from "./words";

/** Tab is left to move the focus, so that the editor is no trap. */
export function stateFor(document: Document, probe: Probe): EditorState {
  const toggle = ({ state }: EditorView, at: number): boolean => {
    const parts = partsIn(document, probe).filter(({ line }) => line === state.doc.lineAt(at).number);
    const set = parts.flatMap((part) => breakpointsOn(part, probe));
    for (const id of new Set(set)) probe.removeBreakpoint(id);
    if (parts[0] && set.length === 0) probe.addBreakpoint({ name: parts[0].name, agent: "", condition: "" });
    return true;
  };
  return EditorState.create({
    doc: document.text,
    extensions: [
      lineNumbers({ domEventHandlers: { mousedown: (view, line) => toggle(view, line.from) } }),
      margin,
      [history(), highlightActiveLine(), highlightActiveLineGutter(), bracketMatching(), indentOnInput()],
      [
        languageOf(document.file),
        hostWords(document, probe.documents),
        navigation(document, probe.documents),
        autocompletion({ icons: false }),
      ],
      document.file.endsWith(".map") ? [] : EditorView.lineWrapping,
      keymap.of([
        { key: "F9", run: (view) => toggle(view, view.state.selection.main.head) },
        ...[defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat(),
      ]),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${document.file}` }),
      EditorView.updateListener.of(({ state, docChanged }) => {
        document.state = state;
        if (docChanged) probe.documents.edit(document, state.doc.toString());
      }),
    ],
  });
}

interface PlacedPart {
  /** In the editor. */
  line: number;
  /** What a breakpoint calls it: its own name if that is unique, and else `source`. */
  name: string;
  source: string;
}

function partsIn({ file, running, text }: Document, probe: Probe): PlacedPart[] {
  const [parts, moved] = [probe.outline.value?.parts ?? [], lineMapper(running, text)];
  const own = parts.filter(({ source }) => source.file === file);
  const isUnique = (name: string): boolean => parts.filter((part) => part.name === name).length === 1;
  return own.map(({ name, source }) => ({
    line: moved(source.line),
    name: isUnique(name) ? name : placeText(source),
    source: placeText(source),
  }));
}

/** The ids of those that name a part. One whose line has gone keeps a number that is now another's. */
function breakpointsOn({ name, source }: PlacedPart, probe: Probe): number[] {
  const isOn = ({ trigger, hasLostItsLine }: BreakpointStatus): boolean =>
    !hasLostItsLine && (trigger.name === name || trigger.name === source);
  return probe.breakpoints.value.filter(isOn).map(({ id }) => id);
}

export function breakpointNotes(document: Document, probe: Probe): Note[] {
  const parts = probe.breakpoints.value.length === 0 ? [] : partsIn(document, probe);
  const lines = new Set(parts.filter((part) => breakpointsOn(part, probe).length > 0).map(({ line }) => line));
  return [...lines].map((line) => ({ line, text: "●", kind: "breakpoint" }));
}

/** An excerpt counts characters, and the editor UTF-16 units. */
export function rangeOf(text: Text, { line, column, length }: Excerpt): { from: number; to: number } {
  const { from, text: row } = text.line(Math.min(line, text.lines));
  const at = (letters: number): number => from + [...row].slice(0, letters).join("").length;
  return { from: at(column - 1), to: at(column - 1 + length) };
}

export function diagnostics(text: Text, problems: Problem[], file: string): Diagnostic[] {
  return problems.flatMap(({ excerpt, severity, message, help, file: where }) =>
    excerpt && where === file
      ? { ...rangeOf(text, excerpt), severity, message: help ? `${message}; ${help}` : message }
      : [],
  );
}

/** The replacements that turn a text into another, so that the cursor stays where it can. */
export function difference(before: string, after: string): ChangeSpec {
  const [old, now] = [before.split("\n"), after.split("\n")];
  if (old.length !== now.length) return replacement(before, after, 0);
  let end = 0;
  return old.flatMap((line, index) => {
    end += line.length + 1;
    return line === now[index] ? [] : replacement(line, now[index] ?? "", end - line.length - 1);
  });
}

function replacement(before: string, after: string, start: number): ChangeSpec {
  let [from, to, end] = [0, before.length, after.length];
  while (from < Math.min(to, end) && before[from] === after[from]) from++;
  while (Math.min(to, end) > from && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  return { from: start + from, to: start + to, insert: after.slice(from, end) };
}
