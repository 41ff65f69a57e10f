import type { Answer, Question, Request } from "../../generated/messages";
import { Pending } from "../../shell/pending";
import type { UpdateOf } from "../../shell/studio";

/** Asks the server about places in texts, and matches each answer to its question. */
export class Questions {
  private readonly pending = new Pending<Answer>();

  constructor(
    private readonly send: (request: Request) => void,
    private readonly unsaved: () => [string, string][],
  ) {}

  ask(file: string, text: string, at: number, question: Question): Promise<Answer> {
    const unsaved = this.unsaved().filter(([it]) => it !== file);
    return this.pending.ask((id) => this.send({ type: "ask", id, file, text, at, question, unsaved }));
  }

  receive({ id, answer }: UpdateOf<"answered">): void {
    this.pending.answer(id, answer);
  }

  /** No answer will come. */
  disconnect(): void {
    this.pending.answerAll({ type: "nothing" });
  }
}
