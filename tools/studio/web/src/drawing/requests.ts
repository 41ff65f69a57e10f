import type { Edit } from "../generated/drawing";
import type { Request } from "../generated/messages";
import { Pending } from "../shell/pending";
import type { UpdateOf } from "../shell/studio";

/** Stands for the cursor in a value that is being typed. */
export const CURSOR = "\ue000";

/** The drawing editor's questions to the server. Each gives null if the match ends before it is answered. */
export class DrawingRequests {
  private readonly drawings = new Pending<UpdateOf<"drawn"> | null>();
  private readonly fields = new Pending<UpdateOf<"fieldTried"> | null>();

  constructor(private readonly send: (request: Request) => void) {}

  draw(file: string, text: string, edit: Edit | null = null): Promise<UpdateOf<"drawn"> | null> {
    return this.drawings.ask((id) => this.send({ type: "draw", id, file, text, edit }));
  }

  tryField(file: string, text: string, edit: Edit): Promise<UpdateOf<"fieldTried"> | null> {
    return this.fields.ask((id) => this.send({ type: "tryField", id, file, text, edit }));
  }

  receive(answer: UpdateOf<"drawn" | "fieldTried">): void {
    if (answer.type === "drawn") this.drawings.answer(answer.id, answer);
    else this.fields.answer(answer.id, answer);
  }

  disconnect(): void {
    for (const pending of [this.drawings, this.fields]) pending.answerAll(null);
  }
}
