/** One instance of the library: its memory, its functions and its errors. */

import type { Layout } from "./layouts.js";

export const NOBODY = 2n ** 64n - 1n;

const STATUSES = [
  "ok",
  "refused",
  "badHandle",
  "badArgument",
  "badText",
  "inCallback",
  "busy",
  "callbackFailed",
  "panicked",
] as const;

/** Why a call failed. If one of your functions threw, that is its `cause`, and `file` and `line` say where the brain called it. */
export class CunningError extends Error {
  override name = "CunningError";

  constructor(
    message: string,
    readonly status: (typeof STATUSES)[number],
    /** The brain's file that it is about. */
    readonly file: string | null = null,
    readonly line: number | null = null,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** What the library calls back while it works for one runtime. */
export interface Callbacks {
  words: ((call: number) => void)[];
  save?: () => void;
  load?: (saved: Uint8Array) => void;
}

type Argument = number | bigint | boolean;
type Exports = { memory: WebAssembly.Memory } & Record<string, (...given: Argument[]) => number>;

/** A struct's fields, with the offset of each that is a struct or an array. Nobody is `null`. */
type Read<L extends Layout> = { [Name in keyof L["fields"]]: L["fields"][Name] extends "u64" ? number | null : number };

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

export class Native {
  private exports!: Exports;
  private bytesView = new Uint8Array(0);
  private dataView = new DataView(new ArrayBuffer(0));
  private callbacks: Callbacks | null = null;
  /** The first that one of the game's functions has thrown in this call. */
  private thrown: ErrorOptions | undefined;
  private broken: CunningError | undefined;
  /** Each as its address and its size. */
  private readonly lent: [number, number][] = [];
  private readonly lastingTexts = new Map<number, string>();

  static async load(url: URL): Promise<Native> {
    const native = new Native();
    const host = {
      call: (user: number, call: number) => {
        try {
          native.callbacks?.words[user]?.(call >>> 0);
        } catch (cause) {
          native.fail(cause);
        }
      },
      save: () => native.guard(() => native.callbacks?.save?.()),
      load: (_user: number, data: number, count: number) =>
        native.guard(() => native.callbacks?.load?.(native.copy(data >>> 0, count))),
    };
    const { instance } = await WebAssembly.instantiate(await contentsOf(url), { host });
    native.exports = instance.exports as Exports;
    return native;
  }

  /** Memory that grows leaves its old views empty. */
  get bytes(): Uint8Array {
    if (this.bytesView.length === 0) this.renewViews();
    return this.bytesView;
  }

  get data(): DataView {
    if (this.bytesView.length === 0) this.renewViews();
    return this.dataView;
  }

  /** Calls a function that gives a number. */
  get(name: string, ...given: Argument[]): number {
    if (this.broken) throw this.broken;
    try {
      return (this.exports[name] as Exports[string])(...given) >>> 0;
    } catch (cause) {
      // A trap leaves the library in the middle of its work.
      if (cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)
        this.broken = new CunningError(`Cunning has stopped: ${cause.message}`, "panicked", null, null, { cause });
      throw this.broken ?? cause;
    }
  }

  /** Calls one that gives a status. */
  call(name: string, ...given: Argument[]): void {
    const status = STATUSES[this.get(name, ...given)] ?? "panicked";
    if (status === "ok") return;
    const [message, file] = ["message", "file"].map((part) => this.text(this.get(`cunning_error_${part}`)));
    const cause = status === "callbackFailed" ? this.thrown : undefined;
    if (cause) this.thrown = undefined;
    throw new CunningError(message ?? "", status, file || null, this.get("cunning_error_line") || null, cause);
  }

  /** Does some work, and then frees what that allocated. With `callbacks`, the library may call those meanwhile. */
  during<T>(work: () => T, callbacks = this.callbacks): T {
    const [outer, count] = [this.callbacks, this.lent.length];
    this.callbacks = outer ?? callbacks;
    try {
      return work();
    } finally {
      this.callbacks = outer;
      for (const [address, size] of this.lent.splice(count)) if (!this.broken) this.get("web_free", address, size);
    }
  }

  /** Zeros, which last until the end of `during`. */
  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.get("web_allocate", size) : 0;
    if (!address) throw new CunningError(`there is no room for ${size} bytes`, "badArgument");
    this.lent.push([address, size]);
    return address;
  }

  lendBytes(given: ArrayBufferView, spare = 0): number {
    const address = this.allocate(given.byteLength + spare);
    this.bytes.set(new Uint8Array(given.buffer, given.byteOffset, given.byteLength), address);
    return address;
  }

  lendText(text: string): number {
    if (typeof text !== "string") throw new TypeError(`${String(text)} is not a string`);
    if (/[\0\p{Surrogate}]/u.test(text))
      throw new CunningError("text cannot hold a zero or half of a surrogate pair", "badText");
    return this.lendBytes(encoder.encode(text), 1);
  }

  lendTexts(texts: readonly string[]): number {
    return this.lendBytes(Uint32Array.from(texts, (text) => this.lendText(text)));
  }

  /** An array of structs, each of which `fill` writes. */
  lendAll<T>({ size }: Layout, items: readonly T[], fill: (item: T, address: number) => void): number {
    const address = this.allocate(size * items.length);
    for (const [index, item] of items.entries()) fill(item, address + index * size);
    return address;
  }

  write<L extends Layout>(
    layout: L,
    address: number,
    values: { [Name in keyof L["fields"]]?: Argument | undefined },
  ): number {
    for (const [name, value] of Object.entries(values)) {
      const [at, kind] = [address + (layout.at[name] ?? 0), layout.fields[name]];
      if (value === undefined) continue;
      if (kind === "u64") this.data.setBigUint64(at, BigInt(value), true);
      else if (kind === "f64") this.data.setFloat64(at, Number(value), true);
      else if (kind === "f32") this.data.setFloat32(at, Number(value), true);
      else if (kind === "bool") this.data.setUint8(at, Number(value));
      else this.data.setUint32(at, Math.min(Number(value), 2 ** 32 - 1), true);
    }
    return address;
  }

  read<L extends Layout>(layout: L, address: number): Read<L> {
    const read = ([name, kind]: [string, unknown]): [string, number | null] => {
      const at = address + (layout.at[name] ?? 0);
      if (kind === "u64") return [name, this.handle(at)];
      if (kind === "f64") return [name, this.data.getFloat64(at, true)];
      if (kind === "i32") return [name, this.data.getInt32(at, true)];
      return [name, kind === "u32" ? this.u32(at) : at];
    };
    return Object.fromEntries(Object.entries(layout.fields).map(read)) as Read<L>;
  }

  readAll<T>({ size }: { size: number }, address: number, count: number, read: (address: number) => T): T[] {
    const all = [];
    for (let index = 0; index < count; index++) all.push(read(address + index * size));
    return all;
  }

  u32(address: number): number {
    return this.data.getUint32(address, true);
  }

  /** Without a BigInt, which would be slow. */
  handle(address: number): number | null {
    const [low, high] = [this.u32(address), this.u32(address + 4)];
    if (high < 2 ** 21) return high * 2 ** 32 + low;
    if ((low & high) === -1) return null;
    throw new RangeError("a handle is too large for a JavaScript number");
  }

  text(address: number): string | null {
    return address ? decoder.decode(this.bytes.subarray(address, this.bytes.indexOf(0, address))) : null;
  }

  /** For text that lasts as long as the library. */
  lastingText(address: number): string {
    let text = this.lastingTexts.get(address);
    if (text === undefined) {
      text = this.text(address) ?? "";
      this.lastingTexts.set(address, text);
    }
    return text;
  }

  copy(address: number, count: number): Uint8Array {
    return this.bytes.slice(address, address + count);
  }

  private guard(work: () => void): void {
    try {
      work();
    } catch (cause) {
      this.fail(cause);
    }
  }

  /** No exception may pass through the library. */
  private fail(cause: unknown): void {
    this.thrown ??= { cause };
    const said = cause instanceof Error ? cause.message : cause;
    const why = typeof said === "string" ? said : "a value was thrown";
    this.during(() => this.get("cunning_fail", this.lendBytes(encoder.encode(why.slice(0, 2000)), 1)));
  }

  private renewViews(): void {
    const { buffer } = this.exports.memory;
    [this.bytesView, this.dataView] = [new Uint8Array(buffer), new DataView(buffer)];
  }
}

/** The name is a variable so that a bundler for the browser leaves it alone. */
export function importInNode<T>(name: string): Promise<T> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

async function contentsOf(url: URL): Promise<BufferSource> {
  if (url.protocol === "file:")
    return (await importInNode<typeof import("node:fs/promises")>("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: ${response.status}`);
  return response.arrayBuffer();
}
