import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../shell/live";
import { ProblemList } from "../shell/ProblemList";
import type { Studio } from "../shell/studio";
import { Transport } from "../shell/Transport";
import { Agents } from "./Agents";
import { Debugger } from "./Debugger";
import { Source } from "./editor/Source";
import { Timeline } from "./Timeline";

/** The user's own game. It draws itself, so its agents stand where the picture would. */
export function OwnGame({ studio }: { studio: Studio }): JSX.Element {
  const attached = useLive(studio.probe.attached);
  useLayoutEffect(() => {
    studio.send({ type: "attach" });
    const unwatch = studio.frame.watch((frame) => {
      if (studio.selected.value === null && frame?.agents[0]) studio.select(frame.agents[0].id, true);
    });
    return () => {
      unwatch();
      studio.leave();
    };
  }, []);

  if (!attached || attached.port === null) {
    return (
      <main class="alone">
        {attached && <Source studio={studio} />}
        <ProblemList studio={studio} />
      </main>
    );
  }
  const { name, port, isConnected, ticksPerSecond, dropped } = attached;
  return (
    <main class="match attached">
      <div class="arena">
        <h1>{name || "Your game"}</h1>
        <p role="status">
          {isConnected
            ? `● Attached on port ${port}. Pausing holds only this view; the game goes on.`
            : `○ Waiting for a game on port ${port}. It serves one page at a time.`}
          {dropped > 0 && ` ${dropped} reports were dropped, because the studio fell behind.`}
        </p>
        <input
          type="search"
          aria-label="Find an agent"
          placeholder="Find an agent by name"
          onInput={({ currentTarget }) => studio.send({ type: "find", text: currentTarget.value })}
        />
        <Agents studio={studio} />
      </div>
      <ProblemList studio={studio} />
      <Transport studio={studio} isPlayed={false} ticksPerSecond={ticksPerSecond} lanesSwitch={null} />
      <Timeline studio={studio} ticksPerSecond={ticksPerSecond} />
      <Debugger studio={studio} ticksPerSecond={ticksPerSecond} game={null} />
    </main>
  );
}
