import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

/** A brain that another runs, as the outer one's state lists it. */
export interface InnerMind {
  engine: string;
  file: string;
  /** The ids of the outer brain's elements that use it. */
  users: string[];
  state: unknown;
}

export function innerOf(state: unknown): InnerMind[] {
  return (state as { inner?: InnerMind[] } | null)?.inner ?? [];
}

/** Draws any engine's mind. It is passed down, since the list of engines imports each of their views. */
export const DrawMind = createContext<(mind: InnerMind) => JSX.Element | null>(() => null);

export function Inner({ minds }: { minds: InnerMind[] }): JSX.Element {
  const draw = useContext(DrawMind);
  return (
    <>
      {minds.map((mind, index) => (
        <fieldset key={mind.file + index} class="inner-mind" aria-label={`Inner brain ${mind.file}`}>
          {draw(mind)}
        </fieldset>
      ))}
    </>
  );
}
