import type { Edit } from "../generated/drawing";
import type { Request } from "../generated/messages";
import type { UpdateOf } from "../shell/studio";

type Answer = UpdateOf<"drawn" | "fieldTried">;

/** Stands for the cursor in a value that is being typed. */
export const CURSOR = "\ue000";

/** The drawing editor's questions to the server. Each gives null if the match ends before it is answered. */
export class DrawingRequests {
  private lastId = 0;
  private readonly waiting = new Map<number, (answer: Answer | null) => void>();

  constructor(private readonly send: (request: Request) => void) {}

  draw(file: string, text: string, edit: Edit | null = null): Promise<UpdateOf<"drawn"> | null> {
    return this.ask({ type: "draw", id: ++this.lastId, file, text, edit });
  }

  tryField(file: string, text: string, edit: Edit): Promise<UpdateOf<"fieldTried"> | null> {
    return this.ask({ type: "tryField", id: ++this.lastId, file, text, edit });
  }

  receive(answer: Answer): void {
    this.waiting.get(answer.id)?.(answer);
    this.waiting.delete(answer.id);
  }

  disconnect(): void {
    for (const resolve of this.waiting.values()) resolve(null);
    this.waiting.clear();
  }

  private ask<T extends Answer>(request: Request & { id: number }): Promise<T | null> {
    this.send(request);
    return new Promise((resolve) => this.waiting.set(request.id, (answer) => resolve(answer as T | null)));
  }
}
