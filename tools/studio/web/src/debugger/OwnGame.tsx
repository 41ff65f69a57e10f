import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../shell/live";
import { ProblemList } from "../shell/ProblemList";
import type { Studio, UpdateOf } from "../shell/studio";
import { Transport } from "../shell/Transport";
import { World } from "../world/World";
import { Agents } from "./Agents";
import { Debugger, Tabs } from "./Debugger";
import { Source } from "./editor/Source";
import { ForkBar } from "./Fork";
import { Timeline } from "./Timeline";
import { TrialBar } from "./Trial";

/** The user's own game: the one that is attached, or the file `recording`. */
export function OwnGame({ studio, recording }: { studio: Studio; recording?: string }): JSX.Element {
  const [game, isForked] = [useLive(studio.probe.attached), useLive(studio.probe.forked) !== null];
  const draws = useLive(studio.probe.tab) === "Draw";
  useLayoutEffect(() => {
    studio.send(recording ? { type: "openReplay", name: recording } : { type: "attach" });
    const unwatch = studio.frame.watch((frame) => {
      const first = studio.probe.attached.value?.faulty ?? frame?.agents[0]?.id;
      if (studio.selected.value === null && first !== undefined) studio.select(first, true);
    });
    return () => {
      unwatch();
      studio.leave();
    };
  }, []);

  if (!game || (game.port === null && !game.isFile)) {
    return (
      <main class="alone">
        {game && <Tabs studio={studio} shown={draws ? "Draw" : "Source"} all={["Draw", "Source"]} />}
        {game && <Source studio={studio} draws={draws} />}
        <ProblemList studio={studio} />
      </main>
    );
  }
  const { name, ticksPerSecond } = game;
  return (
    <main class="match attached">
      {isForked ? <ForkBar studio={studio} /> : <TrialBar studio={studio} />}
      <div class="arena">
        <header>
          <h1>{name || "Your game"}</h1>
          <p role="status">{describe(game)}</p>
          {game.webAddress && !game.isConnected && (
            <input
              type="text"
              readOnly
              aria-label="The address for your game"
              value={game.webAddress}
              onFocus={({ currentTarget }) => currentTarget.select()}
            />
          )}
        </header>
        <div class="worlds">
          {isForked && studio.twin && (
            <section aria-label="Original">
              <World studio={studio.twin} />
            </section>
          )}
          <section aria-label={isForked ? "Fork" : undefined}>
            <World studio={studio} />
          </section>
        </div>
        <div class="agent-picker">
          <input
            type="search"
            aria-label="Find an agent"
            placeholder="Find an agent by name"
            onInput={({ currentTarget }) => studio.send({ type: "find", text: currentTarget.value })}
          />
          <Agents studio={studio} />
        </div>
      </div>
      <ProblemList studio={studio} />
      <Transport studio={studio} isPlayed={false} ticksPerSecond={ticksPerSecond} lanesSwitch={null} />
      <Timeline studio={studio} ticksPerSecond={ticksPerSecond} />
      <Debugger studio={studio} ticksPerSecond={ticksPerSecond} game={null} />
    </main>
  );
}

function describe({ port, webAddress, isFile, isConnected, canPause, dropped }: UpdateOf<"attached">): string {
  if (isFile) return "This is a recording. Its brains are run again here, with no game.";
  if (!isConnected && webAddress) return "○ Waiting for a game in JavaScript. Give this address to its attachStudio:";
  if (!isConnected) return `○ Waiting for a game on port ${port}. It serves one page at a time.`;
  const pausing = canPause ? "Pausing stops the game too." : "Pausing holds only this view; the game goes on.";
  const lost = dropped > 0 ? ` ${dropped} reports were dropped, because the studio fell behind.` : "";
  return `● Attached${webAddress ? "" : ` on port ${port}`}. ${pausing}${lost}`;
}
