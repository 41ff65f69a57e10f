import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AgentInfo } from "../generated/core";
import { useLive } from "../shell/live";
import type { Studio } from "../shell/studio";

/** Draws the component again only when someone comes or goes. */
export function useAgents(studio: Studio): AgentInfo[] {
  const [agents, setAgents] = useState<AgentInfo[]>([]);
  useEffect(() => {
    const update = (): void => {
      const next = studio.frame.value?.agents;
      if (next)
        setAgents((shown) => (shown.map(({ id }) => id).join() === next.map(({ id }) => id).join() ? shown : next));
    };
    update();
    return studio.frame.watch(update);
  }, [studio]);
  return agents;
}

export function Agents({ studio }: { studio: Studio }): JSX.Element {
  const selected = useLive(studio.selected);
  return (
    <nav class="agents" aria-label="Characters">
      {useAgents(studio).map(({ id, name }) => (
        <button type="button" key={id} aria-pressed={id === selected} onClick={() => studio.select(id, true)}>
          {name}
        </button>
      ))}
    </nav>
  );
}

export function useSelectedName(studio: Studio): string {
  const selected = useLive(studio.selected);
  return useAgents(studio).find(({ id }) => id === selected)?.name ?? "";
}
