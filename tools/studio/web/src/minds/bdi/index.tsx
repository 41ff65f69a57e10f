import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SourceLink } from "../../debugger/links";
import type { DebugView, Desire, Stack } from "../../generated/bdi";
import { Prose } from "../../shell/ProblemList";
import type { EngineView, MindProps } from "../engines";
import { Options } from "../Options";
import { Beliefs } from "./Beliefs";
import "./bdi.css";

const TABS = ["Plans", "Intentions", "Beliefs"] as const;
/** A choice older than this is no longer what the agent is about. */
const FRESH_SECONDS = 0.05;

function chosenPlan({ decision }: Desire): string | undefined {
  return decision?.options.find(({ status }) => status === "chosen")?.label;
}

/** The goal with most plans to choose among, of those that it has just weighed. */
function liveliest(desires: Desire[]): Desire | undefined {
  const weight = ({ decision, age }: Desire): number => (age < FRESH_SECONDS ? (decision?.options.length ?? 0) : 0);
  return [...desires].sort((a, b) => weight(b) - weight(a))[0];
}

function View({ state }: MindProps): JSX.Element {
  const { desires, intentions, beliefs, beliefCount, printed, planChanges, services } = state as DebugView;
  const [tab, setTab] = useState<(typeof TABS)[number]>("Plans");
  const [picked, pick] = useState<string | null>(null);
  const shown = desires.find(({ name }) => name === picked) ?? liveliest(desires);
  const counts = { Plans: shown?.decision?.options.length ?? 0, Intentions: intentions.length, Beliefs: beliefCount };
  return (
    <div class="bdi">
      <section aria-label="Desires">
        <h3>
          Desires <small>● intended now, and the plan last chosen</small>
        </h3>
        {desires.map((desire, index) => (
          <button
            type="button"
            key={desire.name + index}
            class="desire"
            style={{ "--depth": desire.depth }}
            aria-current={desire === shown}
            data-intended={desire.isIntended}
            onClick={() => {
              pick(desire.name);
              setTab("Plans");
            }}
          >
            <b>{desire.name}</b>
            <span>{(desire.decision?.options.length ?? 0) > 1 && (chosenPlan(desire) ?? "no plan applies")}</span>
            <small>{desire.decision && desire.age >= 1 && `${desire.age.toFixed(0)} s ago`}</small>
          </button>
        ))}
      </section>
      <nav>
        {TABS.map((name) => (
          <button type="button" key={name} aria-pressed={name === tab} onClick={() => setTab(name)}>
            {name} <small>{counts[name]}</small>
          </button>
        ))}
      </nav>
      <section class="sheet" aria-label={tab}>
        {tab === "Plans" && <Plans desire={shown} />}
        {tab === "Intentions" && intentions.map((stack) => <Intention key={stack.id} stack={stack} />)}
        {tab === "Beliefs" && <Beliefs beliefs={beliefs} count={beliefCount} />}
      </section>
      <Lines title="Plans changed while running" lines={planChanges} />
      <Lines title="Services" lines={services} />
      <Lines title="Printed" lines={printed} />
    </div>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }): JSX.Element | null {
  return lines.length === 0 ? null : (
    <section>
      <h3>{title}</h3>
      <pre>{lines.join("\n")}</pre>
    </section>
  );
}

function Plans({ desire }: { desire: Desire | undefined }): JSX.Element {
  if (!desire?.decision) return <p class="quiet">It has not weighed this goal since you began to watch.</p>;
  return (
    <>
      <p class="quiet">
        <Prose text={desire.decision.question} />
      </p>
      <Options options={desire.decision.options} />
    </>
  );
}

function Intention({ stack: { levels, state } }: { stack: Stack }): JSX.Element {
  return (
    <ol class="intention">
      {levels.map(({ event, step, source }, depth) => (
        <li key={depth + event}>
          <b>{event}</b>
          <SourceLink place={source} />
          <code>{step}</code>
        </li>
      ))}
      <li class="quiet">{state}</li>
    </ol>
  );
}

export const bdi: EngineView = {
  View,
  blocked: null,
  chosen: "Recent choices",
};
