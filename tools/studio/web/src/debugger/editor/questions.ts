import type { Answer, Question, Request } from "../../generated/messages";
import type { UpdateOf } from "../../shell/studio";

/** Asks the server about places in texts, and matches each answer to its question. */
export class Questions {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  constructor(
    private readonly send: (request: Request) => void,
    private readonly unsaved: () => [string, string][],
  ) {}

  ask(file: string, text: string, at: number, question: Question): Promise<Answer> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      this.send({ type: "ask", id, file, text, at, question, unsaved: this.unsaved().filter(([it]) => it !== file) });
    });
  }

  receive({ id, answer }: UpdateOf<"answered">): void {
    this.waiting.get(id)?.(answer);
    this.waiting.delete(id);
  }

  /** No answer will come. */
  disconnect(): void {
    for (const resolve of this.waiting.values()) resolve({ type: "nothing" });
    this.waiting.clear();
  }
}
