import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { Debugger } from "../debugger/Debugger";
import { ForkBar, Twin } from "../debugger/Fork";
import { Timeline } from "../debugger/Timeline";
import { mindSwitch, pageOf } from "../games";
import type { Activity, GamePage } from "../games/page";
import { GameView } from "./GameView";
import { useLive } from "./live";
import { ProblemList } from "./ProblemList";
import { settings } from "./settings";
import type { Studio, UpdateOf } from "./studio";
import { Transport } from "./Transport";

interface Props {
  studio: Studio;
  /** `live` follows the match that the command is playing. */
  activity: Activity | "live";
  /** A game's name, or a replay's. */
  subject: string;
}

/** What the user does in a live match. */
export function roleIn(match: UpdateOf<"started"> | null): Activity {
  return match?.isBroadcast && match.person !== null ? "play" : "watch";
}

export function MatchScreen({ studio, activity: asked, subject }: Props): JSX.Element {
  const match = useLive(studio.match);
  const isLive = asked === "live";
  const activity = isLive ? roleIn(match) : asked;
  const showMind = useLive(mindSwitch(activity, subject));
  const lanesSwitch = activity === "play" ? settings.peekLanes : settings.showLanes;
  const [showLanes, isForked] = [useLive(lanesSwitch) && showMind, useLive(studio.probe.forked) !== null];
  const name = activity === "replay" ? match?.game : subject;
  const home = studio.home.value;
  const info = isLive ? (home?.broadcast ?? undefined) : home?.games.find((game) => game.name === name);
  const page = info && pageOf(info.name);

  useLayoutEffect(() => {
    if (activity === "replay") studio.send({ type: "openReplay", name: subject });
    if (isLive) studio.send({ type: "follow" });
    return () => studio.leave();
  }, []);
  // Breakpoints last from day to day, and someone who only plays has not asked for them.
  const isArmed = showMind || activity !== "play";
  useLayoutEffect(() => {
    studio.send({ type: "armBreakpoints", isArmed });
    return () => studio.send({ type: "armBreakpoints", isArmed: true });
  }, [isArmed]);
  useEffect(() => {
    const isWanted = showMind || (activity !== "play" && page?.drawsMinds === true);
    keepAnAgentSelected(studio, page, isWanted);
    return studio.frame.watch(() => keepAnAgentSelected(studio, page, isWanted));
  }, [page, showMind, activity]);

  return (
    <main class="match">
      {isForked && <ForkBar studio={studio} />}
      <div class="arena">
        <div class="runs">
          {isForked && page && <Twin studio={studio} page={page} />}
          <section class="run" aria-label={isForked ? "Fork" : undefined}>
            {/* As with a replay, the game's view does not start the match. */}
            {info && page && (
              <GameView studio={studio} activity={isLive ? "replay" : activity} game={info.name} page={page} />
            )}
          </section>
        </div>
        {!page && activity !== "replay" && <p class="stopped">There is no game called {subject}.</p>}
      </div>
      <ProblemList studio={studio} />
      {info && (
        <Transport
          studio={studio}
          isPlayed={activity === "play"}
          ticksPerSecond={info.ticksPerSecond}
          lanesSwitch={showMind ? lanesSwitch : null}
        />
      )}
      {info && showLanes && <Timeline studio={studio} ticksPerSecond={info.ticksPerSecond} />}
      {info && showMind && <Debugger studio={studio} ticksPerSecond={info.ticksPerSecond} game={info} />}
    </main>
  );
}

function keepAnAgentSelected(studio: Studio, page: GamePage | undefined, isWanted: boolean): void {
  const frame = studio.frame.value;
  if (!frame || !page) return;
  const isPresent = frame.agents.some((agent) => agent.id === studio.selected.value);
  if (!isWanted) studio.select(null, false);
  else if (!(isPresent && studio.isPinned)) studio.select(page.starring(frame, studio.selected.value), false);
}
