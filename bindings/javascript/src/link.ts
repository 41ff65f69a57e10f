/** Carries the bytes of the link to the studio on a WebSocket, and calls again whenever that is closed. */

import { importInNode } from "./native.js";

const [ROUND_MILLISECONDS, RETRY_MILLISECONDS] = [15, 500];
/** The studio takes no larger message. While more than this waits to be sent, the game is not asked for more. */
const LARGEST_PIECE = 1 << 20;

/** The library's end, which proves each side to the other. */
export interface Pipe {
  connect(key: string, challenge: string): void;
  disconnect(): void;
  exchange(heard: Uint8Array): Uint8Array;
}

export class Link {
  private readonly url: URL;
  private readonly key: string;
  private socket: WebSocket | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isClosed = false;
  private hasWarned = false;

  constructor(
    address: string,
    private readonly pipe: Pipe,
  ) {
    const [, url, key] = /^(wss?:\/\/[^#]+)#([0-9a-f]{64})$/.exec(String(address).trim()) ?? [];
    if (!url || !key) throw new TypeError("this is not the address that `cunning studio --attach web` gives");
    [this.url, this.key] = [new URL(url), key];
    void this.call();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.socket?.close();
  }

  private async call(): Promise<void> {
    // Node has a WebSocket of its own from version 22.
    const Socket = await (globalThis.WebSocket ??
      importInNode<{ default: typeof WebSocket }>("ws").then((ws) => ws.default));
    if (this.isClosed) return;
    const socket = new Socket(this.url);
    let messages = 0;
    [this.socket, socket.binaryType] = [socket, "arraybuffer"];
    socket.onerror = () => {};
    socket.onopen = () => {
      if (this.isClosed) return;
      const challenge = Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) =>
        byte.toString(16).padStart(2, "0"),
      );
      this.pipe.connect(this.key, challenge.join(""));
      this.timer = setInterval(
        () => socket.bufferedAmount < LARGEST_PIECE && this.exchange(socket, new Uint8Array()),
        ROUND_MILLISECONDS,
      );
    };
    socket.onmessage = ({ data }) => {
      messages++;
      this.exchange(socket, new Uint8Array(data));
    };
    socket.onclose = () => {
      if (this.isClosed) return;
      // The studio sends its challenge, and then its own proof only if it takes ours.
      if (messages === 1) this.warn("it has another key, so give the game the address that it now shows");
      clearInterval(this.timer);
      this.pipe.disconnect();
      this.timer = setTimeout(() => this.call(), RETRY_MILLISECONDS);
    };
  }

  private exchange(socket: WebSocket, heard: Uint8Array): void {
    if (this.isClosed || socket.readyState !== socket.OPEN) return;
    try {
      const said = this.pipe.exchange(heard);
      for (let start = 0; start < said.length; start += LARGEST_PIECE)
        socket.send(said.slice(start, start + LARGEST_PIECE));
    } catch (error) {
      this.warn((error as Error).message);
      socket.close();
    }
  }

  private warn(why: string): void {
    if (!this.hasWarned) console.warn(`Cunning cannot attach to the studio: ${why}`);
    this.hasWarned = true;
  }
}
