import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useLive } from "../shell/live";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { useSelectedName } from "./Agents";

const MOST_SHOWN = 300;

export function Knew({ studio, hasView }: { studio: Studio; hasView: boolean }): JSX.Element {
  const { probe } = studio;
  const [knew, isOwnView] = [useLive(probe.knew, panelRest()), useLive(probe.isOwnView)];
  const [name, [sought, seek]] = [useSelectedName(studio), useState("")];
  const facts = knew?.facts.filter((fact) => fact.name.toLowerCase().includes(sought.trim().toLowerCase())) ?? [];
  return (
    <>
      {hasView && (
        <section>
          <h3>The picture shows</h3>
          <p class="fields">
            <button type="button" aria-pressed={isOwnView} onClick={() => probe.isOwnView.set(true)}>
              What {name} sees
            </button>
            <button type="button" aria-pressed={!isOwnView} onClick={() => probe.isOwnView.set(false)}>
              The whole world
            </button>
          </p>
        </section>
      )}
      <section>
        <h3>
          What {name} knows <small>{knew?.facts.length ?? 0} facts and memories</small>
        </h3>
        <input
          type="search"
          aria-label="Find a fact"
          placeholder="Find a fact"
          onInput={({ currentTarget }) => seek(currentTarget.value)}
        />
        <table class="facts">
          <tbody>
            {facts.slice(0, MOST_SHOWN).map((fact, index) => (
              <tr key={fact.name + index} class={fact.kind === "unrecorded" ? "quiet" : ""}>
                <th scope="row">{fact.name}</th>
                <td>{fact.value}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {facts.length > MOST_SHOWN && <p class="quiet">And {facts.length - MOST_SHOWN} more.</p>}
      </section>
    </>
  );
}
