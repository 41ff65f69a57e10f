import type { Place } from "../generated/core";

/** Such as `enemy.scxml:41`, which is also how a breakpoint names a line. */
export function placeText({ file, line }: Place): string {
  return `${file}:${line}`;
}
