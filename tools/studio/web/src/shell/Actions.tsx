import type { JSX } from "preact";

/** A row of buttons by their labels, of which the first stands out. */
export function Actions({ actions }: { actions: Record<string, () => void> }): JSX.Element {
  return (
    <nav>
      {Object.entries(actions).map(([label, act], index) => (
        <button type="button" key={label} class={index === 0 ? "button primary" : ""} onClick={act}>
          {label}
        </button>
      ))}
    </nav>
  );
}
