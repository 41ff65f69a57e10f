/** What needs Node: reading a folder of brains, and serving the lab. */

import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { CunningError } from "./native.js";
import type { Files } from "./runtime.js";

/** The files in a folder and below it that end as a brain's do, for `loadAll`. Hidden ones are passed over. */
export function readFolder(folder: string): Files {
  const within = (name: string): [string, string][] => {
    const path = join(folder, name);
    if (statSync(path).isDirectory())
      return readdirSync(path)
        .filter((inner) => !inner.startsWith("."))
        .flatMap((inner) => within(name ? `${name}/${inner}` : inner));
    if (!/\.(scxml|xml|asl|toml|csv|rsp)$/i.test(name)) return [];
    const bytes = readFileSync(path);
    if (isUtf8(bytes)) return [[name, bytes.toString()]];
    throw new CunningError(`${name} is not UTF-8 text; save it as UTF-8`, "badText", name);
  };
  return Object.fromEntries(within(""));
}

/** One match that the lab asks for. */
export interface Request {
  /** Take all of the match's randomness from this, so that it can be played again. */
  seed: bigint;
  /** In the order of `cunning.toml`. If a brain is a file, `file` is its name among `files`. */
  seats: { brain: string; options: Record<string, number>; file?: string }[];
  /** Every value of the rules file by its dotted key, such as `alarm.range`. */
  rules: Record<string, unknown>;
  /** Use these and not the disk, since the lab may send a file that is not there. */
  files: Files;
}

/** How a match ended. */
export interface Answer {
  /** One for each seat; higher is better. */
  scores: number[];
  /** A seat's index, or `null` for a draw. */
  winner?: number | null;
  /** How long it took in game time. */
  seconds?: number;
  /** Numbers of the game's own, which an experiment averages. */
  measures?: Record<string, number>;
  /** The index of a seat that forfeits the match, and why. */
  failed?: number;
  error?: string;
}

/** Answers the lab's requests on standard input until it closes. `play` may print: those lines are the game's log. */
export async function serve(play: (request: Request) => Answer | Promise<Answer>): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (!line.trim()) continue;
    // A seed has 64 bits, which a number would round. The lab writes it first.
    const request = JSON.parse(line.replace(/^(\s*\{\s*"seed"\s*:\s*)(\d+)/, '$1"$2"'));
    const answer = await play({ rules: {}, files: {}, ...request, seed: BigInt(request.seed) });
    // The first line break ends any line that the game has left unfinished.
    process.stdout.write(`\n${JSON.stringify(answer)}\n`);
  }
}
