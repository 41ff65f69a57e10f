/** What both builds export beside their `Runtime`. */

export { CunningError } from "./native.js";
export type { CrowdAction, Reply, Report } from "./reports.js";
export type { Files, RecordOptions, SpawnOptions, Ticket } from "./runtime.js";
export type { Point, Shape } from "./shapes.js";
export { type Fields, Handle, Term, type Value, type Vector } from "./values.js";
export {
  type ActionCall,
  type NodeCall,
  type NodeOrder,
  type NodeStatus,
  type Progress,
  Vocabulary,
} from "./vocabulary.js";
