import type { JSX } from "preact";
import { TickLink } from "../debugger/links";
import type { Explanation, Mind } from "../generated/core";
import { useLive } from "../shell/live";
import { Prose } from "../shell/ProblemList";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { ENGINE_VIEWS } from "./engines";
import { DrawMind, Inner, innerOf } from "./Inner";
import { arrowed, Options } from "./Options";
import "./mind.css";

export function MindPanel({ studio, ticksPerSecond }: { studio: Studio; ticksPerSecond: number }): JSX.Element {
  const update = useLive(studio.mind, panelRest());
  const engine = update?.mind && ENGINE_VIEWS[update.mind.engine];
  const state = update?.mind?.state;
  const tick = studio.frame.value?.tick ?? 0;
  const blocked = update?.latest?.options.filter((option) => option.status === "blocked") ?? [];
  const draw = (mind: Pick<Mind, "engine" | "state">): JSX.Element | null => {
    const own = ENGINE_VIEWS[mind.engine];
    if (!own) return null;
    return (
      <>
        <own.View state={mind.state} tick={tick} ticksPerSecond={ticksPerSecond} />
        {!own.holdsInner && <Inner minds={innerOf(mind.state)} />}
      </>
    );
  };
  return (
    <>
      {update && !engine && update.history.length === 0 && (
        <p class="quiet">No brain is known to run this character now.</p>
      )}
      {update && engine && (
        <>
          <DrawMind.Provider key={update.agent} value={draw}>
            {update.mind && draw(update.mind)}
          </DrawMind.Provider>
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
          <h3>{engine && innerOf(state).length === 0 ? engine.chosen : "Recent choices"}</h3>
          {update.history.length === 0 && <p class="quiet">None yet.</p>}
          {update.history.map((explanation) => (
            <Decision
              key={keyOf(explanation)}
              explanation={explanation}
              isMinor={(id) => engine?.isMinor?.(state, id) ?? false}
            />
          ))}
        </section>
      )}
    </>
  );
}

function keyOf({ agent, tick, question }: Explanation): string {
  return `${agent} ${tick} ${question}`;
}

interface DecisionProps {
  explanation: Explanation;
  isMinor(id: string): boolean;
}

function Decision({ explanation: { tick, question, options }, isMinor }: DecisionProps): JSX.Element {
  const all = options.filter((option) => option.status === "chosen");
  const major = all.filter((option) => !isMinor(option.id));
  const chosen = major.length > 0 ? major : all;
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
        <TickLink tick={tick}>Go to tick {tick}</TickLink> <Prose text={question} />
      </p>
      <Options options={options} />
    </details>
  );
}
