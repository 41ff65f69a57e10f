import type { JSX } from "preact";
import { useState } from "preact/hooks";

export interface Folding {
  /** As it was set by hand, or else if it is idle and the idle are folded. */
  isFolded(key: string | number, isIdle: boolean): boolean;
  /** The arrow that folds or unfolds one element. */
  handle(key: string | number, label: string, isFolded: boolean): JSX.Element;
  /** Folds the idle or unfolds all, and forgets what was set by hand. */
  button: JSX.Element;
}

/** Which of a brain's nested elements hide what is inside them. */
export function useFolding(startsFolded: boolean): Folding {
  const [foldsIdle, setFoldsIdle] = useState(startsFolded);
  const [byHand, setByHand] = useState(new Map<string | number, boolean>());
  return {
    isFolded: (key, isIdle) => byHand.get(key) ?? (foldsIdle && isIdle),
    handle: (key, label, isFolded) => (
      <button
        type="button"
        class="fold"
        aria-label={`Inside of ${label}`}
        aria-expanded={!isFolded}
        onClick={() => setByHand(new Map(byHand).set(key, !isFolded))}
      />
    ),
    button: (
      <button
        type="button"
        onClick={() => {
          setFoldsIdle(!foldsIdle);
          setByHand(new Map());
        }}
      >
        {foldsIdle ? "Unfold all" : "Fold the idle"}
      </button>
    ),
  };
}
