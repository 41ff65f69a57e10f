import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { GameInfo } from "../generated/core";
import type { Topic } from "../generated/messages";
import { MindPanel } from "../minds/MindPanel";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import { panelRest } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { Agents } from "./Agents";
import { Coverage } from "./Coverage";
import { Source } from "./editor/Source";
import { ForkButtons } from "./Fork";
import { Knew } from "./Knew";
import { SourceLink } from "./links";
import { StudioContext, TABS, type Tab } from "./probe";
import { Stops } from "./Stops";
import { EditButtons } from "./Trial";
import { Why } from "./Why";
import "./debugger.css";

interface Props {
  studio: Studio;
  ticksPerSecond: number;
  /** Null for a game of the user's own. */
  game: GameInfo | null;
}

export function Debugger({ studio, ticksPerSecond, game }: Props): JSX.Element {
  const { probe } = studio;
  const [tab, not, isOwnView] = [useLive(probe.tab), useLive(probe.not), useLive(probe.isOwnView)];
  const match = useLive(studio.match);
  const topic: Topic =
    tab === "Why" ? { type: "why", not } : tab === "Knew" ? { type: "knew", isOwnView } : { type: "mind" };
  useLayoutEffect(() => studio.send({ type: "inquire", topic }), [JSON.stringify(topic), match]);
  useLayoutEffect(() => () => studio.send({ type: "inquire", topic: { type: "mind" } }), []);
  useLayoutEffect(() => {
    probe.isShown = true;
    return () => {
      probe.isShown = false;
    };
  }, []);

  return (
    <StudioContext.Provider value={studio}>
      <aside class="mind" aria-label="Mind" data-tab={tab}>
        {game && <Agents studio={studio} />}
        <Tabs studio={studio} shown={tab} />
        <Stop studio={studio} />
        <div class="tabpanel" role="tabpanel" aria-label={tab} key={tab}>
          {tab === "Mind" && <MindPanel studio={studio} ticksPerSecond={ticksPerSecond} />}
          {tab === "Why" && <Why studio={studio} usualWithin={game ? ticksPerSecond : 1} />}
          {tab === "Knew" && <Knew studio={studio} hasView={game !== null} />}
          {tab === "Stops" && <Stops studio={studio} />}
          {(tab === "Draw" || tab === "Source") && <Source studio={studio} draws={tab === "Draw"} />}
          {tab === "Coverage" && <Coverage studio={studio} playsMatches={game !== null} />}
        </div>
        {game ? <ForkButtons studio={studio} game={game} /> : <EditButtons studio={studio} />}
      </aside>
    </StudioContext.Provider>
  );
}

export function Tabs({ studio, shown, all = TABS }: { studio: Studio; shown: Tab; all?: readonly Tab[] }): JSX.Element {
  const choose = (tab: Tab): void => {
    // Questions are about this agent, and not whoever the game stars next.
    if (tab !== "Mind") studio.isPinned = true;
    studio.probe.tab.set(tab);
  };
  const steer = (event: KeyboardEvent, from: number): void => {
    const to = { ArrowLeft: from + all.length - 1, ArrowRight: from + 1, Home: 0, End: all.length - 1 }[event.code];
    if (to === undefined) return;
    choose(all[to % all.length] ?? shown);
    ((event.target as Element).parentElement?.children[to % all.length] as HTMLElement | undefined)?.focus();
  };
  return (
    <div class="tabs" role="tablist">
      {all.map((tab, index) => (
        <button
          type="button"
          role="tab"
          key={tab}
          aria-selected={tab === shown}
          tabIndex={tab === shown ? 0 : -1}
          onClick={() => choose(tab)}
          onKeyDown={(event) => steer(event, index)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

function Stop({ studio }: { studio: Studio }): JSX.Element | null {
  const [hit, frame] = [useLive(studio.probe.stopped)?.hit, useLive(studio.frame, panelRest())];
  if (!hit || !frame?.paused || frame.tick !== hit.tick) return null;
  return (
    <p class="stop" role="status">
      ● Stopped at tick {hit.tick}: {hit.name} <b>{arrowed(hit.label)}</b> <SourceLink place={hit.source} />
    </p>
  );
}
