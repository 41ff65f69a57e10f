import type { Completion } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import type { HostDeclaration, Problem, TunableValue } from "../../generated/core";
import type { Request } from "../../generated/messages";
import { Live } from "../../shell/live";
import type { UpdateOf } from "../../shell/studio";
import { Questions } from "./questions";

const CHECK_AFTER_MILLISECONDS = 150;

/** A file in the editor. It outlives matches and tabs, so that no edit is lost. */
export interface Document {
  file: string;
  text: string;
  /** What `text` was when last loaded or saved. */
  clean: string;
  /** What the edits were made to, and what is in the folder now; null if there is no such file. */
  base: string | null;
  stored: string | null;
  running: string;
  /** Whether `running` has an edit that the match does not play by. */
  isDeferred: boolean;
  isInUse: boolean;
  canBeDrawn: boolean;
  offers: HostDeclaration[];
  /** The findings, and the text that they are of. */
  checked: { text: string; problems: Problem[]; figures: TunableValue[] };
  /** Why the last save failed. */
  refusal: Problem | null;
  /** The editor's cursor and undo history. */
  state: EditorState | null;
}

export function isEdited({ text, clean }: Document): boolean {
  return text !== clean;
}

export function isInConflict({ base, stored }: Document): boolean {
  return base !== stored;
}

export class Documents {
  readonly chosen = new Live("");
  /** Set again whenever anything about it changes. */
  readonly shown = new Live<Document | null>(null);
  /** A line to scroll to, of `text` or else of the running text. */
  readonly wanted = new Live<{ line: number; text?: string } | null>(null);
  readonly questions: Questions;
  private readonly all = new Map<string, Document>();
  private checking = { edition: 0, text: "", timer: 0 };
  private saving: { document: Document; text: string } | null = null;
  /** Those that were to be saved while another save was on its way. */
  private readonly due = new Set<Document>();

  constructor(private readonly send: (request: Request) => void) {
    this.questions = new Questions(send, () => this.unsaved());
    addEventListener("beforeunload", (event) => {
      if ([...this.all.values()].some(isEdited)) event.preventDefault();
    });
  }

  isEdited(file: string): boolean {
    const document = this.all.get(file);
    return document !== undefined && isEdited(document);
  }

  /** The name and text of each that has edits which are not saved. */
  unsaved(): [string, string][] {
    return [...this.all.values()].filter(isEdited).map(({ file, text }) => [file, text]);
  }

  /** What may be typed at an offset of a text, which need not be the file's own. Offsets are in UTF-16 units. */
  async complete(file: string, text: string, at: number): Promise<{ from: number; options: Completion[] } | null> {
    const answer = await this.questions.ask(file, text, at, { type: "complete" });
    if (answer.type !== "completions") return null;
    const options = answer.options.map(({ label, detail, about }) => ({ label, detail, info: about || undefined }));
    return { from: answer.from, options };
  }

  /** Brings these files up to date, though they are not shown. One that cannot be opened is left out. */
  async fetch(files: string[]): Promise<Document[]> {
    // The server follows the last file that was opened, and answers in order.
    for (const file of [...files, this.chosen.value]) this.send({ type: "openFile", file });
    await this.questions.ask("", "", 0, { type: "hover" });
    return files.flatMap((file) => this.all.get(file) ?? []);
  }

  saveAll(): void {
    for (const document of this.all.values()) this.save(document);
  }

  reveal(file: string, line: number, text?: string): void {
    this.chosen.set(file);
    this.wanted.set({ line, text });
  }

  /** The match has gone, and no answer will come. */
  disconnect(): void {
    this.questions.disconnect();
    this.saving = null;
    this.due.clear();
    clearTimeout(this.checking.timer);
  }

  edit(document: Document, text: string): void {
    Object.assign(document, { text, refusal: null });
    this.shown.set(document);
    clearTimeout(this.checking.timer);
    this.checking.timer = setTimeout(() => this.check(document), CHECK_AFTER_MILLISECONDS);
  }

  save(document = this.shown.value): void {
    if (!document || !isEdited(document) || isInConflict(document)) return;
    if (this.saving) this.due.add(document);
    else {
      const { file, text, base } = document;
      this.saving = { document, text };
      this.send({ type: "saveFile", file, text, base });
    }
  }

  /** Ends a conflict, as the user has chosen. */
  resolve(document: Document, keepsMine: boolean): void {
    Object.assign(document, { base: document.stored, clean: document.stored ?? document.running });
    this.edit(document, keepsMine ? document.text : document.clean);
    this.save(document);
  }

  receive(update: UpdateOf<"file" | "checked" | "written">): void {
    if (update.type === "file") this.load(update);
    else if (update.type === "checked") {
      const document = this.all.get(update.file);
      if (document && update.edition === this.checking.edition)
        document.checked = { ...update, text: this.checking.text };
    } else if (this.saving) {
      const { document, text } = this.saving;
      this.saving = null;
      Object.assign(document, update.problem ? { refusal: update.problem } : { base: text, stored: text, clean: text });
      if (update.problem) this.due.delete(document);
      const due = [...this.due];
      this.due.clear();
      for (const next of due) this.save(next);
    }
    this.shown.set(this.all.get(this.chosen.value) ?? null);
  }

  private load({ type: _, ...told }: UpdateOf<"file">): void {
    const { file, stored, running } = told;
    const [text, checked] = [stored ?? running, { text: "", problems: [], figures: [] }];
    const fresh = { ...told, text, clean: text, base: stored, refusal: null };
    const document = this.all.get(file) ?? { ...fresh, checked, state: null };
    Object.assign(document, isEdited(document) && document.text !== text ? { ...told, refusal: null } : fresh);
    this.all.set(file, document);
    this.check(document);
  }

  private check({ file, text }: Document): void {
    Object.assign(this.checking, { edition: this.checking.edition + 1, text });
    this.send({ type: "checkFile", file, text, edition: this.checking.edition });
  }
}
