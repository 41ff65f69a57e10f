import { isolateHistory, redo, undo } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import type { Document } from "../debugger/editor/documents";
import { difference } from "../debugger/editor/view";
import type { Probe } from "../debugger/probe";
import type { Problem } from "../generated/core";
import type { Drawing, Edit } from "../generated/drawing";
import { Live } from "../shell/live";

/** A drawing, and the text that it is of. */
export interface Drawn {
  drawing: Drawing;
  text: string;
}

/** It outlives the tab, so that a file with a mistake has one to show. */
const lastGood = new WeakMap<Document, Drawn>();

/**
 * Keeps a drawing in step with the text, which is the truth. An edit of the drawing becomes a change of the text, so
 * the two share one history, one cursor and one way to be saved.
 */
export class DrawingSession {
  readonly drawn: Live<Drawn | null>;
  /** Why the text cannot be drawn. */
  readonly mistake = new Live<Problem | null>(null, true);
  /** Why the last edit was not made. */
  readonly refusal = new Live<Problem | null>(null, true);
  readonly isBusy = new Live(false, true);
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  /** The last text that was drawn, or found to have a mistake. */
  private tried: string | null = null;

  constructor(
    readonly document: Document,
    readonly view: EditorView,
    readonly cursor: Live<number>,
    readonly probe: Probe,
  ) {
    this.drawn = new Live(lastGood.get(document) ?? null, true);
  }

  get isCurrent(): boolean {
    return this.drawn.value?.text === this.document.text;
  }

  refresh(): void {
    void this.inTurn(() => this.redraw());
  }

  /** `make` is called when the edits before it are done. All that it gives is one step of undo. */
  edit(make: () => Edit | Edit[] | null): Promise<boolean> {
    return this.inTurn(async () => {
      await this.redraw();
      const [before, cursor] = [this.document.text, this.cursor.value];
      let [drawn, focus] = [this.drawn.value, null as number | null];
      const edits = drawn && this.isCurrent ? [make() ?? []].flat() : [];
      for (const edit of edits) {
        const answer = await this.probe.drawings.draw(this.document.file, drawn?.text ?? before, edit);
        this.refusal.set(answer?.problem ?? null);
        if (!answer?.drawing || answer.text === null) return false;
        [drawn, focus] = [{ drawing: answer.drawing, text: answer.text }, answer.focus ?? focus];
      }
      if (!drawn || edits.length === 0 || this.document.text !== before) return false;
      // What was selected while the edit was on its way stays selected.
      const anchor = focus !== null && this.cursor.value === cursor ? focus + 1 : null;
      this.view.dispatch({
        changes: difference(before, drawn.text),
        annotations: isolateHistory.of("full"),
        ...(anchor === null ? {} : { selection: { anchor }, scrollIntoView: true }),
      });
      this.show(drawn);
      return true;
    });
  }

  refuse(message: string): void {
    this.refusal.set({ severity: "warning", message, file: null, excerpt: null, help: null });
  }

  undo(): void {
    void this.inTurn(() => (undo(this.view) ? this.redraw() : Promise.resolve()));
  }

  redo(): void {
    void this.inTurn(() => (redo(this.view) ? this.redraw() : Promise.resolve()));
  }

  moveCursor(to: number): void {
    const anchor = Math.min(to, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  private show(drawn: Drawn): void {
    this.tried = drawn.text;
    lastGood.set(this.document, drawn);
    this.mistake.set(null);
    this.drawn.set(drawn);
  }

  private async redraw(): Promise<void> {
    const { file, text, running } = this.document;
    if (text === this.tried) return;
    const answer = await this.probe.drawings.draw(file, text);
    if (!answer) return;
    this.refusal.set(null);
    if (answer.drawing) return this.show({ drawing: answer.drawing, text });
    const older = this.drawn.value ? null : (await this.probe.drawings.draw(file, running))?.drawing;
    if (older) this.show({ drawing: older, text: running });
    this.tried = text;
    this.mistake.set(answer.problem);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.isBusy.set(++this.waiting > 0);
    const done = this.queue.then(work).finally(() => this.isBusy.set(--this.waiting > 0));
    this.queue = done.catch(() => undefined);
    return done;
  }
}
