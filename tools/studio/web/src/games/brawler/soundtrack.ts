import { useLayoutEffect } from "preact/hooks";
import type { Scene } from "../../generated/brawler";
import { useLive } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { startMusic } from "./music";
import { sound } from "./sounds";

/** Plays the music while the match runs, and each cue once if `withEffects`. */
export function useSoundtrack(studio: Studio, withEffects: boolean): void {
  const [hasSound, hasMusic] = [useLive(settings.sound), useLive(settings.music)];
  useLayoutEffect(() => {
    let heard = studio.frame.value?.tick ?? 0;
    let stopMusic: (() => void) | null = null;
    const unwatch = studio.frame.watch((frame) => {
      if (!frame || studio.isTwin) return;
      const isRunning = !frame.paused && !frame.outcome;
      if (hasMusic && isRunning) stopMusic ??= startMusic();
      else {
        stopMusic?.();
        stopMusic = null;
      }
      const fresh = (frame.scene as Scene).cues.filter((cue) => cue.tick > heard);
      if (hasSound && withEffects && !frame.paused && frame.speed <= 1) fresh.forEach(sound);
      heard = frame.tick;
    });
    return () => {
      unwatch();
      stopMusic?.();
    };
  }, [hasSound, hasMusic, withEffects]);
}
