import type { JSX } from "preact";
import { SourceLink, Verdict } from "../debugger/links";
import type { Candidate } from "../generated/core";
import { Prose } from "../shell/ProblemList";

export function arrowed(label: string): string {
  return label.replace("->", "→");
}

export function Options({ options }: { options: Candidate[] }): JSX.Element {
  return (
    <ul class="options">
      {options.map(({ id, label, status, place, condition, readings, reason }) => (
        <li key={`${place?.file}${id}${label}`} class={status}>
          <header>
            <b>{arrowed(label)}</b> <Verdict status={status} /> <SourceLink place={place} />
          </header>
          {status === "outscored" || condition === null ? (
            <Prose text={arrowed(reason)} />
          ) : (
            <>
              <code>{condition}</code>
              {readings.map(({ name, value }) => (
                <span key={name + value} class="reading">
                  {name !== condition && name} <b>{value}</b>
                </span>
              ))}
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
