/** Requests that wait for their answers, each under an id of its own. */
export class Pending<T> {
  private readonly waiting = new Map<number, (answer: T) => void>();
  private lastId = 0;

  /** `send` is given the id to put in the request. */
  ask(send: (id: number) => void): Promise<T> {
    return new Promise((resolve) => {
      this.waiting.set(++this.lastId, resolve);
      send(this.lastId);
    });
  }

  answer(id: number, answer: T): void {
    this.waiting.get(id)?.(answer);
    this.waiting.delete(id);
  }

  /** For when no real answers will come. */
  answerAll(answer: T): void {
    for (const id of [...this.waiting.keys()]) this.answer(id, answer);
  }
}
