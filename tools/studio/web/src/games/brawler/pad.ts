import type { Pad } from "../../generated/brawler";
import type { Studio } from "../../shell/studio";
import type { Controls } from "./controls";

/** Has the controls play the hero, until the returned function is called. */
export function playHero(studio: Studio, controls: Controls): () => void {
  const act = (hero: Pad): void => studio.send({ type: "act", action: { hero } });
  const steer = (): void => act({ ...controls.pad.value, attack: false, jump: false });
  // The button that closed a menu is still down, and is not meant as a blow.
  steer();
  let wasPast = false;
  const stops = [
    controls.pad.watch((pad) => (studio.frame.value?.paused ? steer() : act(pad))),
    // What was pressed or let go while the past was shown did not reach him.
    studio.frame.watch((frame) => {
      const isPast = frame !== null && frame.tick < frame.end;
      if (wasPast && frame && !isPast) steer();
      wasPast = isPast;
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
