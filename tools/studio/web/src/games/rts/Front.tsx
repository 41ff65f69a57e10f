import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Scene } from "../../generated/rts";
import { Choice } from "../../shell/Choice";
import { useKeys, useLive } from "../../shell/live";
import { panelRest } from "../../shell/settings";
import type { Studio, UpdateOf } from "../../shell/studio";
import type { ViewProps } from "../page";
import { SIDES } from "./board";
import { MAPS, map, nameOf, OPPONENTS, opponent, startMatch, watched } from "./choices";
import { Command } from "./command";
import { Field } from "./Field";
import { BuildBar, Messages, Selection, Standings } from "./Hud";
import { News } from "./news";
import { Briefing, Verdict } from "./Screens";
import { SectorKey } from "./Sectors";

/** Starts matches, and shows the one in hand. Two agents play behind the briefing. */
export function Front({ studio, activity }: ViewProps): JSX.Element {
  const [isBriefing, setBriefing] = useState(activity === "play");
  const [match, chosenMap, seats] = [
    useLive(studio.match),
    useLive(map(activity)),
    watched.map((seat) => useLive(seat)),
  ];
  const again = (): void =>
    startMatch(
      studio,
      activity === "watch" ? seats : isBriefing ? ["admiral", "admiral"] : ["person", opponent.value],
      chosenMap,
    );
  useLayoutEffect(() => {
    if (activity === "replay") return;
    again();
    if (isBriefing) return studio.frame.watch((frame) => frame?.outcome && again());
  }, [isBriefing, chosenMap, ...seats]);

  const actions: Record<string, () => void> = {
    play: { "Play again": again, "Change opponent": () => setBriefing(true) },
    watch: { "Watch another": again },
    replay: {},
  }[activity];
  return (
    <div class="rts">
      {match && (
        <Battle key={studio.matchKey} studio={studio} match={match} isBackdrop={isBriefing} actions={actions} />
      )}
      {isBriefing && <Briefing begin={() => setBriefing(false)} />}
      {activity === "play" && !isBriefing && (
        <div class="corner">
          <button type="button" onClick={() => setBriefing(true)}>
            Leave
          </button>
        </div>
      )}
      {activity === "watch" && (
        <div class="corner">
          {watched.map((seat, side) => (
            <Choice key={SIDES[side]} label={SIDES[side] ?? ""} choice={seat} among={OPPONENTS} />
          ))}
          <Choice label="Map" choice={map(activity)} among={MAPS} />
        </div>
      )}
    </div>
  );
}

interface BattleProps {
  studio: Studio;
  match: UpdateOf<"started">;
  isBackdrop: boolean;
  /** What is offered when it ends. */
  actions: Record<string, () => void>;
}

function Battle({ studio, match, isBackdrop, actions }: BattleProps): JSX.Element | null {
  const frame = useLive(studio.frame, panelRest());
  const news = useMemo(() => new News(), []);
  const command = useMemo(() => new Command(studio, news), []);
  const isPlayed = match.person === 0;
  useKeys(({ code }) => code === "Escape" && command.cancel());
  useLayoutEffect(() => (isBackdrop ? undefined : news.listen(studio)), [isBackdrop]);
  useLayoutEffect(() => command.listen(), []);

  if (!frame || studio.match.value !== match) return null;
  const { tick, outcome } = frame;
  const scene = frame.scene as Scene;
  const names = match.seats.map((brain) => (brain === "person" && isPlayed ? "you" : nameOf(brain)));
  return (
    <>
      <Field studio={studio} command={command} first={scene} />
      {!isBackdrop && (
        <>
          <Standings scene={scene} tick={tick} names={names} />
          <Messages news={news} />
          <SectorKey studio={studio} />
          {isPlayed && !outcome && <BuildBar scene={scene} command={command} />}
          <Selection scene={scene} command={command} isPlayed={isPlayed} />
          {outcome && match.length === null && (
            <Verdict {...{ studio, scene, tick, outcome, names, isPlayed, actions }} />
          )}
        </>
      )}
    </>
  );
}
