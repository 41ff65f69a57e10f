import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** A value that tells its watchers when it changes. */
export class Live<T> {
  private readonly watchers = new Set<(value: T) => void>();

  /** `isChoice` is for what the user picks or types, which is drawn before they can act on a stale form. */
  constructor(
    public value: T,
    readonly isChoice = false,
  ) {}

  set(value: T): void {
    this.value = value;
    for (const watcher of [...this.watchers]) watcher(value);
  }

  watch(watcher: (value: T) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }
}

/** Draws the component again when the value changes, at most once for each frame of the display, and
 * once in each `restMilliseconds`. Components with the same rest share a beat, so that most frames redraw none. */
export function useLive<T>(live: Live<T>, restMilliseconds = 0): T {
  const [, redraw] = useState({});
  const seen = live.value;
  useLayoutEffect(() => {
    let [request, drawn] = [0, Number.NEGATIVE_INFINITY];
    const schedule = (): void => {
      request ||= requestAnimationFrame((now) => {
        request = 0;
        const beat = restMilliseconds ? now - (now % restMilliseconds) : now;
        if (beat === drawn) schedule();
        else {
          drawn = beat;
          redraw({});
        }
      });
    };
    const unwatch = live.watch(live.isChoice ? () => redraw({}) : schedule);
    if (live.value !== seen) schedule();
    return () => {
      unwatch();
      cancelAnimationFrame(request);
    };
  }, [live, restMilliseconds]);
  return seen;
}

/** Hears keys anywhere on the page, but not the browser's shortcuts or what is typed into a field. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const latest = useRef(onKey);
  latest.current = onKey;
  useEffect(() => {
    const hear = (event: KeyboardEvent): void => {
      if (isForThePage(event)) latest.current(event);
    };
    addEventListener("keydown", hear);
    return () => removeEventListener("keydown", hear);
  }, []);
}

export function isForThePage(event: KeyboardEvent): boolean {
  const isIn = (selector: string): boolean => event.target instanceof Element && event.target.matches(selector);
  const inField = isIn("input:not([type=range]), select, textarea, [contenteditable]");
  const steersAControl = /^(Arrow|Home|End)/.test(event.code) && isIn("input, [role=tab], [data-steered]");
  return !(inField || steersAControl || event.ctrlKey || event.metaKey || event.altKey);
}
