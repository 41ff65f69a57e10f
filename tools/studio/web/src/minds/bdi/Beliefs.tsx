import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BeliefView } from "../../generated/bdi";

/** Of one name, before a search narrows them. */
const MOST_UNSOUGHT = 4;
const MOST_SOUGHT = 200;

export function Beliefs({ beliefs, count }: { beliefs: BeliefView[]; count: number }): JSX.Element {
  const [search, setSearch] = useState("");
  const sought = search.replaceAll(" ", "").toLowerCase();
  const groups = new Map<string, BeliefView[]>();
  for (const belief of beliefs.filter(({ text }) => text.replaceAll(" ", "").toLowerCase().includes(sought))) {
    const { name } = belief;
    groups.set(name, groups.get(name) ?? []);
    groups.get(name)?.push(belief);
  }
  const most = sought ? MOST_SOUGHT : MOST_UNSOUGHT;
  return (
    <>
      <input
        type="search"
        aria-label="Search the beliefs"
        placeholder="Search the beliefs"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      {groups.size === 0 && <p class="quiet">It believes nothing of the kind.</p>}
      {[...groups].map(([name, all]) => (
        <p key={name} class="beliefs">
          {all.slice(0, most).map(({ text, isPercept }) => (
            <code key={text} class={isPercept ? "" : "own"} title={isPercept ? "It perceives this" : undefined}>
              {text}
            </code>
          ))}
          {all.length > most && (
            <button type="button" onClick={() => setSearch(`${name}(`)}>
              {all.length - most} more
            </button>
          )}
        </p>
      ))}
      {count > beliefs.length && <p class="quiet">Only the first {beliefs.length} are searched.</p>}
    </>
  );
}
