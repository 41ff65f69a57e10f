import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { JSX } from "preact";
import type { Answer, FoundPlace, Question, TextSplice } from "../../generated/messages";
import { Prose } from "../../shell/ProblemList";
import type { Document, Documents } from "./documents";
import { panel, showInPanel } from "./panel";
import { RenameForm } from "./RenameForm";
import "./navigation.css";

/** F12 goes to a name's definition, Shift+F12 lists its references, and F2 renames it. */
export function navigation({ file }: Document, documents: Documents): Extension {
  /** An answer about a text that has been edited since is dropped. */
  const ask = async (view: EditorView, question: Question, at = view.state.selection.main.head): Promise<Answer> => {
    const { doc } = view.state;
    const answer = await documents.questions.ask(file, doc.toString(), at, question);
    return view.state.doc === doc ? answer : { type: "nothing" };
  };

  const go = async (view: EditorView, place: FoundPlace): Promise<void> => {
    if (place.file !== file) {
      showInPanel(view, null);
      const [other] = await documents.fetch([place.file]);
      return other && documents.reveal(place.file, place.line, other.text);
    }
    const effects = EditorView.scrollIntoView(place.from, { y: "center" });
    view.dispatch({ selection: { anchor: place.from, head: place.to }, effects });
    view.focus();
  };

  const find = async (view: EditorView, type: "definition" | "references"): Promise<void> => {
    const answer = await ask(view, { type });
    if (answer.type !== "places") return;
    const { places, count } = answer;
    if (type === "definition" && places[0] && count === 1) return go(view, places[0]);
    if (count === 0)
      return showInPanel(view, <p role="status">These files have no {type} for what is at the cursor.</p>);
    const title = `${count} ${type === "definition" ? "definitions" : count === 1 ? "place" : "places"}`;
    showInPanel(view, <Places title={title} places={places} go={(place) => go(view, place)} />, ".link");
  };

  /** Gives the reason if it is refused. */
  const rename = async (view: EditorView, at: number, name: string): Promise<string | null> => {
    const answer = await ask(view, { type: "rename", name }, at);
    if (answer.type === "refused") return [answer.problem.message, answer.problem.help].filter(Boolean).join("; ");
    const changes = answer.type === "changes" ? answer.changes : [];
    const others = changes.map((change) => change.file).filter((other) => other !== file);
    const opened = others.length === 0 ? [] : await documents.fetch(others);
    const textOf = (name: string): string | undefined =>
      name === file ? view.state.doc.toString() : opened.find((it) => it.file === name)?.text;
    if (answer.type !== "changes" || changes.some((change) => textOf(change.file) !== change.before))
      return "A file has changed, so nothing was renamed. Try again.";
    const splicesOf = (name: string): TextSplice[] => changes.find((change) => change.file === name)?.splices ?? [];
    for (const other of opened) edit(other, splicesOf(other.file));
    view.dispatch({ changes: splicesOf(file), userEvent: "rename" });
    const save = (): void => {
      documents.saveAll();
      showInPanel(view, null);
    };
    showInPanel(
      view,
      others.length === 0 ? null : (
        <p class="fields" role="status">
          <span>Also renamed in {others.join(", ")}. Nothing is saved yet.</span>
          <button type="button" onClick={save}>
            Save all
          </button>
        </p>
      ),
    );
    view.focus();
    return null;
  };

  const offerRename = async (view: EditorView): Promise<void> => {
    const at = view.state.selection.main.head;
    const answer = await ask(view, { type: "renamable" });
    if (answer.type === "renamable")
      showInPanel(view, <RenameForm name={answer.name} rename={(name) => rename(view, at, name)} />, "input");
    else if (answer.type === "refused")
      showInPanel(
        view,
        <p role="alert">
          <Prose text={answer.problem.message} />
        </p>,
      );
  };

  const command = (work: (view: EditorView) => Promise<void>) => (view: EditorView) => {
    void work(view);
    return true;
  };
  const [definition, references] = [
    command((view) => find(view, "definition")),
    command((view) => find(view, "references")),
  ];
  return [
    panel,
    keymap.of([
      { key: "F12", run: definition, shift: references },
      { key: "F2", run: command(offerRename) },
    ]),
  ];
}

/** Edits a document that is not shown, so that the edit can be undone when it is. */
function edit(document: Document, changes: TextSplice[]): void {
  const before = document.state?.doc.toString() === document.text ? document.state : null;
  document.state = before?.update({ changes }).state ?? null;
  document.text = EditorState.create({ doc: document.text }).update({ changes }).newDoc.toString();
}

function Places({
  title,
  places,
  go,
}: {
  title: string;
  places: FoundPlace[];
  go: (place: FoundPlace) => void;
}): JSX.Element {
  return (
    <div>
      <p role="status">{title}</p>
      <ul aria-label="Places">
        {places.map((place) => (
          <li key={`${place.file}:${place.from}`}>
            <button type="button" class="link" onClick={() => go(place)}>
              {place.file}:{place.line}
            </button>{" "}
            <code>{place.text}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
