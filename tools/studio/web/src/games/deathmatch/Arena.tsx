import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Scene, Scenery } from "../../generated/deathmatch";
import { Actions } from "../../shell/Actions";
import { RatingChange } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import { useKeys, useLive } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio, UpdateOf } from "../../shell/studio";
import type { ViewProps } from "../page";
import { camera, cast, map, opponents, picked, SKILLS, skill, startMatch, WATCHED, watched } from "./choices";
import { Controls } from "./controls";
import { Feed, Race, Reticle, Vitals } from "./Hud";
import { Briefing, Keys, MapChoice, Scoreboard } from "./Screens";
import { Sight, seatInView } from "./Sight";
import { Ears } from "./sounds";

/** Starts matches, and shows the one in hand. Stock bots play behind the briefing. */
export function Arena({ studio, activity }: ViewProps): JSX.Element {
  const [isBriefing, setBriefing] = useState(activity === "play");
  const host = useRef<HTMLDivElement>(null);
  const [match, scenery] = [useLive(studio.match), useLive(studio.scenery) as Scenery | null];
  const chosen = [useLive(map(activity)), useLive(picked(activity)), useLive(watched), useLive(skill(activity))];
  const again = (): void =>
    startMatch(
      studio,
      activity,
      activity === "watch" ? cast() : isBriefing ? Array(4).fill("scripted:skill=5") : ["person", ...opponents()],
    );
  useLayoutEffect(() => {
    if (activity === "replay") return;
    again();
    if (isBriefing) return studio.frame.watch((frame) => frame?.outcome && again());
  }, [isBriefing, ...chosen]);
  const controls = useMemo(() => (match?.person === 0 ? new Controls(studio) : null), [match]);
  useLayoutEffect(() => controls?.listen(), [controls]);
  useLayoutEffect(() => () => document.exitPointerLock(), []);

  // A browser refuses for a moment after Esc. The pause screen then stays, to be clicked again.
  const grab = (): void => void host.current?.requestPointerLock()?.catch(() => {});
  const play = (start: () => void) => (): void => {
    grab();
    start();
  };
  const leave = (): void => (studio.probe.forked.value ? studio.send({ type: "leaveFork" }) : setBriefing(true));
  const actions: Record<string, () => void> = {
    play: { "Play again": play(again), "Change opponents": () => setBriefing(true) },
    watch: { "Watch another": again },
    replay: {},
  }[activity];
  return (
    <div class="deathmatch" ref={host}>
      {scenery && <Sight studio={studio} controls={controls} scenery={scenery} />}
      {match && !isBriefing && (
        <Bout key={studio.matchKey} {...{ studio, match, controls, actions, grab }} leave={leave} />
      )}
      {isBriefing && <Briefing begin={play(() => setBriefing(false))} />}
      {activity !== "play" && !(controls && match?.isBroadcast) && (
        <div class="corner">
          <Choice label="Camera (V)" choice={camera} among={["eyes", "above"]} />
          {activity === "watch" && (
            <>
              <Choice label="Amber" choice={watched} among={WATCHED} />
              <Choice label="Skill" choice={skill(activity)} among={SKILLS} />
              <MapChoice activity={activity} />
            </>
          )}
        </div>
      )}
    </div>
  );
}

interface BoutProps {
  studio: Studio;
  match: UpdateOf<"started">;
  controls: Controls | null;
  /** What is offered when it ends. */
  actions: Record<string, () => void>;
  grab: () => void;
  leave: () => void;
}

function Bout({ studio, match, controls, actions, grab, leave }: BoutProps): JSX.Element | null {
  const frame = useLive(studio.frame, settings.highDetail.value ? 0 : 100);
  const isOverhead = useLive(camera) === "above" && !controls;
  const [[isLocked, wantsScores], setHands] = useState([true, false]);
  useLive(studio.selected);

  useLayoutEffect(() => {
    const ears = new Ears();
    return studio.frame.watch((next) => {
      if (next && next.speed <= 1) ears.hear(next.scene as Scene, seatInView(studio));
      if (next?.outcome) document.exitPointerLock();
    });
  }, []);
  useLayoutEffect(() => {
    if (!controls) return;
    const update = (): void => setHands([controls.isLocked.value, controls.wantsScores.value]);
    // A match with clients in it waits for nobody.
    const hold = (): void => studio.send({ type: "pause", paused: !controls.isLocked.value && !match.isBroadcast });
    const stops = [controls.isLocked.watch(update), controls.wantsScores.watch(update), controls.isLocked.watch(hold)];
    controls.isLocked.set(document.pointerLockElement !== null);
    return () => stops.map((stop) => stop());
  }, [controls]);
  useKeys(({ code }) => {
    if (controls) return;
    if (code === "KeyV") camera.set(isOverhead ? "eyes" : "above");
    if (code === "KeyN") studio.select((seatInView(studio) + 1) % match.seats.length, true);
  });

  if (!frame || studio.match.value !== match) return null;
  const [scene, { tick, outcome }] = [frame.scene as Scene, frame];
  const names = scene.players.map(({ name }, seat) => (seat === match.person ? "you" : name));
  const [own, board] = [
    { scene, tick, seat: seatInView(studio), names },
    { scene, names, seats: match.seats },
  ];
  const winner = outcome?.winner ?? null;
  const verdict = winner === null ? "A draw" : winner === match.person ? "Victory" : `${names[winner]} wins`;
  return (
    <>
      {!isOverhead && !outcome && <Reticle {...own} />}
      <Race {...own} follow={controls ? undefined : (seat) => studio.select(seat, true)} />
      <Feed {...own} />
      <Vitals {...own} />
      {outcome && match.length === null ? (
        <Scoreboard title={verdict} {...board}>
          <RatingChange studio={studio} />
          <Actions actions={actions} />
        </Scoreboard>
      ) : controls && !isLocked && !frame.paused ? (
        // The bar under the game, or its key, can set the match going while the mouse is free.
        <button type="button" class="button primary unattended" onClick={grab}>
          The match is running: take the controls
        </button>
      ) : controls && !isLocked ? (
        <section class="screen" aria-label="Paused">
          <h1>Paused</h1>
          <Keys />
          <nav>
            <button type="button" class="button primary" onClick={grab}>
              Resume
            </button>
            {!match.isBroadcast && (
              <button type="button" onClick={leave}>
                Leave
              </button>
            )}
          </nav>
        </section>
      ) : (
        wantsScores && <Scoreboard title="Scores" {...board} />
      )}
    </>
  );
}
