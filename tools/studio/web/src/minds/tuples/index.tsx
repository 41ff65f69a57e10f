import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { SourceLink } from "../../debugger/links";
import type { CentreView, DebugView } from "../../generated/tuples";
import { Prose } from "../../shell/ProblemList";
import type { EngineView, MindProps } from "../engines";
import "./tuples.css";

/** Of one name, before a search narrows them. */
const MOST_UNSOUGHT = 6;

function View({ state }: MindProps): JSX.Element {
  const { centres } = state as DebugView;
  const [search, setSearch] = useState("");
  return (
    <div class="tuples">
      <input
        type="search"
        aria-label="Search the tuples"
        placeholder="Search the tuples"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      {centres.map((centre) => (
        <Tuples key={centre.name} centre={centre} search={search} setSearch={setSearch} />
      ))}
      {centres.map((centre) => (
        <Reactions key={centre.name} centre={centre} />
      ))}
    </div>
  );
}

interface TuplesProps {
  centre: CentreView;
  search: string;
  setSearch: (search: string) => void;
}

function Tuples({ centre: { name, tuples, tupleCount, waiting }, search, setSearch }: TuplesProps): JSX.Element {
  const texts = tuples.map(({ text }) => text);
  const before = useRef(new Set(texts));
  const earlier = before.current;
  before.current = new Set(texts);
  const groups = new Map<string, string[]>();
  for (const tuple of tuples.filter(({ text }) => text.toLowerCase().includes(search.toLowerCase()))) {
    const kind = tuple.name || tuple.text;
    groups.set(kind, [...(groups.get(kind) ?? []), tuple.text]);
  }
  const most = search ? tuples.length : MOST_UNSOUGHT;
  return (
    <section class="board" aria-label={`Tuples of ${name}`}>
      <h3>
        {name} <small>{tupleCount} tuples</small>
      </h3>
      <p>
        {[...groups]
          .sort(([a], [b]) => a.length - b.length || a.localeCompare(b))
          .flatMap(([kind, all]) => [
            ...all.slice(0, all.length > most ? 2 : most).map((tuple, index) => (
              <code key={kind + index} class={earlier.has(tuple) ? "" : "fresh"}>
                {tuple}
              </code>
            )),
            all.length > most && (
              <button type="button" key={kind} onClick={() => setSearch(kind)}>
                {all.length - 2} more
              </button>
            ),
          ])}
        {waiting.map((request, index) => (
          <code key={request + index} class="waiting">
            {request} waits
          </code>
        ))}
      </p>
    </section>
  );
}

/** Each reaction keeps its row, with what became of it the last time, so that the list can be read while it runs. */
function Reactions({ centre: { name, reactions, recent } }: { centre: CentreView }): JSX.Element {
  return (
    <section aria-label={`Reactions of ${name}`}>
      <h3>
        Reactions of {name} <small>and what last became of each</small>
      </h3>
      <ul class="options">
        {reactions.map(({ label, event, source, last }, index) => (
          <li
            key={label + index}
            class={last?.options[0]?.status}
            data-recent={recent.some(({ question }) => question === last?.question)}
          >
            <header>
              <b>{label}</b> {source ? <SourceLink place={source} /> : <small>added by out_s</small>}
            </header>
            <span class="cause">{last?.trigger && "primitive" in last.trigger ? last.trigger.primitive : event}</span>
            <p>
              <Prose text={last?.options[0]?.reason ?? "not triggered yet"} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export const tuples: EngineView = { View, blocked: null, chosen: "Recent events" };
