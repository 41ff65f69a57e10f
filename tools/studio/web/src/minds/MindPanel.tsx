import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AgentInfo, Explanation } from "../generated/core";
import { useLive } from "../shell/live";
import { Prose } from "../shell/ProblemList";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { ENGINE_VIEWS } from "./engines";
import { arrowed, Options } from "./Options";
import "./mind.css";

export function MindPanel({ studio, ticksPerSecond }: { studio: Studio; ticksPerSecond: number }): JSX.Element {
  const update = useLive(studio.mind, panelRest());
  const engine = update?.mind && ENGINE_VIEWS[update.mind.engine];
  const tick = studio.frame.value?.tick ?? 0;
  const blocked = update?.latest?.options.filter((option) => option.status === "blocked") ?? [];
  return (
    <aside class="mind" aria-label="Mind">
      <Agents studio={studio} />
      {update && !engine && update.history.length === 0 && <p class="quiet">No brain runs this character now.</p>}
      {update && engine && (
        <>
          <engine.View key={update.agent} state={update.mind?.state} tick={tick} ticksPerSecond={ticksPerSecond} />
          <section class="blocked" hidden={engine.blocked === null}>
            <h3>
              {engine.blocked} {update.latest && <small>tick {update.latest.tick}</small>}
            </h3>
            {blocked.length === 0 && <p class="quiet">None.</p>}
            <Options options={blocked} />
          </section>
        </>
      )}
      {update && (engine || update.history.length > 0) && (
        <section class="history">
          <h3>{engine?.chosen ?? "Recent choices"}</h3>
          {update.history.length === 0 && <p class="quiet">None yet.</p>}
          {update.history.map((explanation) => (
            <Decision key={keyOf(explanation)} explanation={explanation} />
          ))}
        </section>
      )}
    </aside>
  );
}

function keyOf({ agent, tick, question }: Explanation): string {
  return `${agent} ${tick} ${question}`;
}

function Agents({ studio }: { studio: Studio }): JSX.Element {
  const selected = useLive(studio.selected);
  const [agents, setAgents] = useState<AgentInfo[]>([]);
  useEffect(() => {
    const update = (): void => {
      const next = studio.frame.value?.agents ?? [];
      setAgents((shown) => (shown.map(({ id }) => id).join() === next.map(({ id }) => id).join() ? shown : next));
    };
    update();
    return studio.frame.watch(update);
  }, [studio]);
  return (
    <nav class="agents" aria-label="Characters">
      {agents.map(({ id, name }) => (
        <button type="button" key={id} aria-pressed={id === selected} onClick={() => studio.select(id, true)}>
          {name}
        </button>
      ))}
    </nav>
  );
}

function Decision({ explanation: { tick, question, options } }: { explanation: Explanation }): JSX.Element {
  const chosen = options.filter((option) => option.status === "chosen");
  return (
    <details>
      <summary>
        <small>{tick}</small>
        <b>{chosen.map((option) => arrowed(option.label)).join(", ")}</b>
        <span>
          <Prose text={chosen[0]?.reason ?? ""} />
        </span>
      </summary>
      <p class="quiet">
        <Prose text={question} />
      </p>
      <Options options={options} />
    </details>
  );
}
