import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { Document, Documents } from "./documents";

const WORD = /^[\p{L}\p{N}_.]*$/u;
/** The list opens unasked in a word, and after these. */
const OPENER = /[\p{L}\p{N}_.<]$/u;

/** Completes what is typed, and says what a name means when it is pointed at. The server knows both. */
export function hostWords({ file }: Document, documents: Documents): Extension {
  const complete = async ({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> => {
    const before = state.sliceDoc(Math.max(0, pos - 2), pos);
    if (!explicit && !OPENER.test(before)) return null;
    const found = await documents.complete(file, state.doc.toString(), pos);
    // With nothing typed, Enter must still break the line. Only a tag surely goes on.
    if (!found || (!explicit && state.sliceDoc(found.from, pos).replace(".", "") === "" && !before.endsWith("<")))
      return null;
    return { ...found, validFor: WORD };
  };
  const explain = hoverTooltip(async ({ state }, at) => {
    const answer = await documents.questions.ask(file, state.doc.toString(), at, { type: "hover" });
    if (answer.type !== "hover") return null;
    const dom = document.createElement("p");
    const title = Object.assign(document.createElement("code"), { textContent: answer.title });
    dom.className = "meaning";
    dom.append(title, answer.about && `\n${answer.about}`);
    return { pos: answer.from, end: answer.to, create: () => ({ dom }) };
  });
  return [EditorState.languageData.of(() => [{ autocomplete: complete }]), explain];
}
