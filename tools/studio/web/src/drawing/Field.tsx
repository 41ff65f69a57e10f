import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  completionKeymap,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { difference } from "../debugger/editor/view";
import type { Problem } from "../generated/core";
import type { Edit } from "../generated/drawing";
import { Prose } from "../shell/ProblemList";
import { offsetOf } from "./items";
import { CURSOR } from "./requests";
import type { DrawingSession } from "./session";

const CHECK_AFTER_MILLISECONDS = 200;

interface Props {
  session: DrawingSession;
  label: string;
  value: string;
  /** The edit that gives it a value. */
  edit(value: string): Edit | null;
  hint?: string;
  /** A new name, which nothing can complete. */
  isName?: boolean;
  /** Whether it adds something and is then empty again. */
  adds?: boolean;
}

/** One value of the file, completed and checked where it would stand. Enter or leaving it makes the edit. */
export function Field(props: Props): JSX.Element {
  const [host, latest] = [useRef<HTMLDivElement>(null), useRef(props)];
  latest.current = props;
  const [problem, setProblem] = useState<Problem | null>(null);
  const [view] = useState(() => viewFor(latest, setProblem));
  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => show(view, props.value), [props.value]);
  return (
    <div class={`field ${props.adds ? "adds" : ""}`} data-field={props.label}>
      <div ref={host} />
      {problem && (
        <p class={problem.severity} role="alert">
          <Prose text={problem.help ? `${problem.message}; ${problem.help}` : problem.message} />
        </p>
      )}
    </div>
  );
}

/** Gives the focus to a field or another control, with its text selected; or else puts `word` at its cursor. */
export function enter(control: HTMLElement, word?: string): void {
  const view = EditorView.findFromDOM(control);
  const [hadFocus, length] = [view?.hasFocus, view?.state.doc.length ?? 0];
  (view ?? control).focus();
  if (control instanceof HTMLInputElement) control.select();
  if (word === undefined) {
    view?.dispatch({ selection: { anchor: 0, head: length } });
    return;
  }
  const { from, to } = view && hadFocus ? view.state.selection.main : { from: length, to: length };
  const insert = from > 0 && !hadFocus ? ` ${word}` : word;
  const anchor = from + insert.length - Number(word.endsWith("()"));
  view?.dispatch({ changes: { from, to, insert }, selection: { anchor } });
}

function show(view: EditorView, value: string): void {
  const typed = view.state.doc.toString();
  if (typed !== value) view.dispatch({ changes: difference(typed, value) });
}

function viewFor(latest: RefObject<Props>, setProblem: (problem: Problem | null) => void): EditorView {
  const props = (): Props => latest.current as Props;
  let [timer, sent] = [0, null as string | null];
  const commit = async (view: EditorView): Promise<void> => {
    const typed = view.state.doc.toString();
    if (typed === props().value || typed === sent) return;
    sent = typed;
    if (props().adds) show(view, "");
    const isDone = await props().session.edit(() => props().edit(typed.trim()));
    if (!isDone && props().adds && view.state.doc.length === 0) show(view, typed);
    sent = null;
    setProblem(null);
  };
  const leave = (view: EditorView): boolean => {
    view.dom.closest(".drawing")?.querySelector<HTMLElement>(".canvas")?.focus({ preventScroll: true });
    return true;
  };
  const onEnter = (view: EditorView): boolean => {
    const word = selectedCompletion(view.state)?.label;
    const isTyped = word === undefined || view.state.sliceDoc(0, view.state.selection.main.head).endsWith(word);
    if (!isTyped && acceptCompletion(view)) return true;
    closeCompletion(view);
    const stays = props().adds && view.state.doc.length > 0;
    void commit(view);
    return stays || leave(view);
  };
  const onEscape = (view: EditorView): boolean => {
    if (selectedCompletion(view.state)) return closeCompletion(view);
    show(view, props().value);
    return leave(view);
  };
  return new EditorView({
    doc: props().value,
    extensions: [
      [history(), EditorView.lineWrapping, EditorView.darkTheme.of(true), placeholder(props().hint ?? "")],
      EditorView.contentAttributes.of({ "aria-label": props().label, "aria-multiline": "false" }),
      tooltips({ position: "absolute", parent: tooltipHome() }),
      autocompletion({ icons: false, defaultKeymap: false, override: [(context) => complete(props(), context)] }),
      keymap.of([
        { key: "Enter", run: onEnter, shift: onEnter },
        { key: "Escape", run: onEscape },
        { key: "Tab", run: acceptCompletion },
        ...[completionKeymap, defaultKeymap, historyKeymap].flat(),
      ]),
      EditorView.domEventHandlers({
        blur: (_, view) => void commit(view),
        // Ctrl+S must save what is in the field too.
        keydown(event, view) {
          if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return false;
          event.stopPropagation();
          const { probe, document } = props().session;
          void commit(view).then(() => probe.documents.save(document));
          return true;
        },
      }),
      EditorView.updateListener.of(({ docChanged, view }) => {
        if (!docChanged) return;
        clearTimeout(timer);
        const typed = view.state.doc.toString();
        const tell = (problem: Problem | null): unknown => view.state.doc.toString() === typed && setProblem(problem);
        if (typed === props().value || typed.trim() === "") setProblem(null);
        else timer = setTimeout(() => check(props(), typed).then(tell), CHECK_AFTER_MILLISECONDS);
      }),
    ],
  });
}

/** A list of completions would be cut off inside the panel. */
function tooltipHome(): HTMLElement {
  const home = document.querySelector<HTMLElement>(".field-tooltips") ?? document.createElement("div");
  home.className = "field-tooltips";
  return home.isConnected ? home : document.body.appendChild(home);
}

async function complete(
  { session, edit, isName }: Props,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  const [{ state, pos }, word] = [context, context.matchBefore(/[\w.]*/)];
  const wanted = edit(state.sliceDoc(0, pos) + CURSOR + state.sliceDoc(pos));
  if (isName || !wanted || (!word?.text && !context.explicit) || /^\d/.test(word?.text ?? "")) return null;
  const { file, text } = session.document;
  const tried = await session.probe.drawings.tryField(file, text, wanted);
  if (!tried || tried.cursor === null) return null;
  const found = await session.probe.documents.complete(file, tried.text, tried.cursor);
  return found && { from: Math.max(0, pos - (tried.cursor - found.from)), options: found.options, validFor: /^\w*$/ };
}

/** What would be wrong with the value itself. */
async function check({ session, edit, isName }: Props, typed: string): Promise<Problem | null> {
  const [wanted, { file, text }] = [edit(isName ? typed : typed.trim() + CURSOR), session.document];
  const tried = wanted && (await session.probe.drawings.tryField(file, text, wanted));
  if (!tried || tried.cursor === null) return tried?.text === "" ? (tried.problems[0] ?? null) : null;
  const [start, end] = [tried.text.slice(0, tried.cursor).search(/=\s*"[^"]*$|='[^']*$|>[^<>"]*$/), tried.cursor + 1];
  const isHere = (at: number): boolean => start <= at && at <= end;
  return tried.problems.find((it) => it.file === file && it.excerpt && isHere(offsetOf(tried.text, it))) ?? null;
}
