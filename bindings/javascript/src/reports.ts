/** What brains say. */

import * as layouts from "./layouts.js";
import type { Native } from "./native.js";
import { PHASES, PROGRESS, readValue, type Value } from "./values.js";
import type { Progress } from "./vocabulary.js";

const KINDS = ["printed", "warning", "error", "faulted", "reloaded", "served", "decided", "entered"] as const;

/** Something that an agent has said, or that became of a file. */
export interface Report {
  /** A brain that has `faulted` is stopped until its next reload. After a `warning` or an `error` everything goes on. */
  kind: (typeof KINDS)[number];
  /** `null` for a file. */
  agent: number | null;
  /** The agent's name, or the file's. */
  about: string;
  /** All of it, as a line for a log. */
  text: string;
  file: string | null;
  line: number | null;
  /** The decision with its options and reasons, or the element that was entered. */
  details: unknown;
  /** What was served. */
  reply: Reply | null;
}

/** What became of a request to a tuple centre. While it waits it is `running`, and a report follows when it is served. */
export interface Reply {
  progress: Progress;
  who: string;
  /** The request, with any match filled in. */
  call: string;
  /** The tuple that it read, took or added, or the list of them. */
  result: Value | undefined;
}

/** One action of a crowd's step. */
export interface CrowdAction {
  agent: number;
  /** Of an action that runs, for `finish`. */
  id: bigint;
  /** Its place among the actions that were declared with no function, from 0. */
  word: number;
  phase: "start" | "cancel";
  /** Written as the facts are. */
  arguments: number[];
}

export function readReply(native: Native, address: number): Reply {
  const { progress, who, call, result } = native.read(layouts.Reply, address);
  return {
    progress: PROGRESS[progress] as Progress,
    who: native.text(who) ?? "",
    call: native.text(call) ?? "",
    result: readValue(native, result),
  };
}

export function readReports(native: Native, address: number): Report[] {
  const { items, count } = native.read(layouts.Reports, address);
  return native.readAll(layouts.Report, items, count, (item) => {
    const report = native.read(layouts.Report, item);
    return {
      kind: KINDS[report.kind] as Report["kind"],
      agent: report.agent,
      about: native.text(report.about) ?? "",
      text: native.text(report.text) ?? "",
      file: native.text(report.file),
      line: report.line || null,
      details: JSON.parse(native.text(report.json) ?? "null"),
      reply: report.reply ? readReply(native, report.reply) : null,
    };
  });
}

export function readActions(native: Native, address: number): CrowdAction[] {
  const [{ items, count }, { at }] = [native.read(layouts.Actions, address), layouts.Action];
  const number = (item: number): number => native.data.getFloat64(item, true);
  return native.readAll(layouts.Action, items, count, (item) => ({
    agent: native.handle(item + at.agent) as number,
    id: native.data.getBigUint64(item + at.id, true),
    word: native.u32(item + at.word),
    phase: PHASES[native.u32(item + at.phase)] as CrowdAction["phase"],
    arguments: native.readAll({ size: 8 }, item + at.arguments, 12, number),
  }));
}
