/** Cunning with statecharts and behaviour trees alone, which is smaller to download. */

import { Native } from "./native.js";
import { BaseRuntime } from "./runtime.js";
import type { Vocabulary } from "./vocabulary.js";

export * from "./common.js";

const native = await Native.load(new URL("./charts-and-trees.wasm", import.meta.url));

/** Hosts the brains of a game. `seed` decides all their chances. */
export class Runtime extends BaseRuntime {
  constructor(words: Vocabulary, seed: number | bigint = 1) {
    super(native, words, seed);
  }
}
