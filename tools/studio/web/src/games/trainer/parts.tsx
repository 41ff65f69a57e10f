import type { JSX } from "preact";
import type { Element, MoveCard } from "../../generated/trainer";
import { COLOURS } from "./art/palette";

export function tinted(element: Element | undefined): Record<string, string> {
  return { "--tint": COLOURS[element ?? "none"] };
}

export function Types({ types }: { types: Element[] }): JSX.Element {
  return (
    <span class="types">
      {types.map((type) => (
        <i key={type} style={tinted(type)}>
          {type}
        </i>
      ))}
    </span>
  );
}

export function ShieldIcon(): JSX.Element {
  return (
    <svg class="shield-icon" viewBox="0 0 20 22" aria-hidden="true">
      <path d="M10 1l8 3v7c0 5-4 8-8 10c-4-2-8-5-8-10V4z" />
    </svg>
  );
}

/** Such as "attack +1, defence −2". */
export function stagesInWords(stages: [number, number], whose = ""): string[] {
  return stages.flatMap((stage, stat) =>
    stage === 0 ? [] : [`${whose}${stat ? "defence" : "attack"} ${stage > 0 ? "+" : "−"}${Math.abs(stage)}`],
  );
}

export function effectInWords({ ownStages, foeStages }: MoveCard): string {
  return [...stagesInWords(ownStages, "own "), ...stagesInWords(foeStages, "foe's ")].join(", ");
}

export function moveInWords(blow: MoveCard): string {
  if (blow.turns > 0) return `${blow.element}, power ${blow.power}, +${blow.energy} energy, ${blow.turns / 2} s`;
  const effect = blow.chance > 0 ? `, ${blow.chance < 1 ? `${blow.chance * 100}%: ` : ""}${effectInWords(blow)}` : "";
  return `${blow.element}, power ${blow.power}, costs ${blow.energy}${effect}`;
}
