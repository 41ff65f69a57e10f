import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Search, Trigger } from "../generated/debugger";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import { ProblemCard } from "../shell/ProblemList";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { useAgents } from "./Agents";
import { SourceLink, TickLink } from "./links";

function times(count: number): string {
  return count === 1 ? "once" : `${count} times`;
}

function told({ count, passedOver }: Pick<Search, "count" | "passedOver">): string {
  return times(count) + (passedOver > 0 ? `; the condition failed ${times(passedOver)}` : "");
}

/** Breakpoints, and the search for where one would stop. */
export function Stops({ studio }: { studio: Studio }): JSX.Element {
  const { probe } = studio;
  const [breakpoints, found] = [useLive(probe.breakpoints, panelRest()), useLive(probe.found)];
  const refusal = useLive(probe.breakpointProblem);
  const [names, agents] = [new Set(useLive(probe.outline)?.parts.map(({ name }) => name)), useAgents(studio)];
  const [trigger, setTrigger] = useState<Trigger>(found?.trigger ?? { name: "", agent: "", condition: "" });
  const field = (key: keyof Trigger, label: string, placeholder: string): JSX.Element => (
    <label>
      {label}
      <input
        type="text"
        list={`stop-${key}`}
        placeholder={placeholder}
        value={trigger[key]}
        onInput={({ currentTarget: { value } }) => {
          setTrigger((before) => ({ ...before, [key]: value }));
          probe.forgetMistakes();
        }}
      />
    </label>
  );
  const add = (event: Event): void => {
    event.preventDefault();
    probe.addBreakpoint(trigger);
  };
  const search = (): void => {
    probe.forgetMistakes();
    studio.send({ type: "search", trigger });
  };
  return (
    <>
      <section>
        <form class="trigger" onSubmit={add}>
          {field("name", "On", "a state, plan, case, option or reaction")}
          {field("agent", "By", "anyone")}
          {field("condition", "If", "always, or such as: tick > 100")}
          <p class="fields">
            <button type="submit">Add breakpoint</button>
            <button type="button" onClick={search}>
              Search the match
            </button>
          </p>
        </form>
        <div class="mistake" role="status">
          {[refusal, found?.search.isDone && found.search.problem].map(
            (problem) => problem && <ProblemCard key={problem.message} problem={problem} />,
          )}
        </div>
        <datalist id="stop-name">
          {[...names].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <datalist id="stop-agent">
          {agents.map(({ id, name }) => (
            <option key={id} value={name} />
          ))}
        </datalist>
      </section>
      <section aria-label="Breakpoints">
        <h3>Breakpoints</h3>
        {breakpoints.length === 0 && <p class="quiet">None. Add one above, or click a line's number in Source.</p>}
        <ul class="rows">
          {breakpoints.map(({ id, trigger, problem, ...tally }) => {
            const { name, agent, condition } = trigger;
            return (
              <li key={id}>
                <span>
                  <b>{arrowed(name) || "Anything"}</b> {agent && `by ${agent} `}
                  {condition && <code>if {condition}</code>} <small>hit {told(tally)}</small>
                </span>
                <button type="button" class="link" onClick={() => probe.removeBreakpoint(id)}>
                  Remove
                </button>
                {problem && <ProblemCard problem={problem} />}
              </li>
            );
          })}
        </ul>
      </section>
      {found && !(found.search.isDone && found.search.problem) && (
        <section aria-label="Found">
          <h3>
            Found{" "}
            <small>{found.search.isDone ? told(found.search) : `searching, at tick ${found.search.reached}`}</small>
          </h3>
          <ul class="rows">
            {found.search.hits.map(({ tick, agent, name, label, source }) => (
              <li key={`${tick} ${agent}`}>
                <TickLink tick={tick} agent={agent}>
                  tick {tick}
                </TickLink>
                <span>
                  {name} <b>{arrowed(label)}</b>
                </span>
                <SourceLink place={source} />
              </li>
            ))}
          </ul>
          {found.search.count > found.search.hits.length && (
            <p class="quiet">These are the first {found.search.hits.length}.</p>
          )}
        </section>
      )}
    </>
  );
}
