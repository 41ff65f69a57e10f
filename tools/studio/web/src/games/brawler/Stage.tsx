import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Vector2 } from "three";
import type { Scene } from "../../generated/brawler";
import { ENGINE_VIEWS } from "../../minds/engines";
import { useLive } from "../../shell/live";
import { settings } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { runViewport } from "../../shell/viewport";
import { Theatre } from "./theatre";

/** Easing has finished this long after the last change, and nothing more need be drawn. */
const SETTLE_SECONDS = 0.6;

interface Props {
  studio: Studio;
  /** Whether a click selects a figure, even while the game runs. */
  isWatched: boolean;
}

/** The gym and everyone in it, with a tag over the selected figure that says what state it is in. */
export function Stage({ studio, isWatched }: Props): JSX.Element {
  const highDetail = useLive(settings.highDetail);
  const theatre = useMemo(() => new Theatre(), []);
  const host = useRef<HTMLDivElement>(null);
  const tag = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    if (!host.current) return;
    theatre.isFine = highDetail;
    let [drawn, still] = [[] as unknown[], 0];
    return runViewport(host.current, highDetail, (seconds, aspect, isBlank) => {
      const [frame, selected, mind] = [studio.frame.value, studio.selected.value, studio.mind.value?.mind];
      const latest = [frame, selected, mind];
      still = isBlank || latest.some((part, index) => part !== drawn[index]) ? 0 : still + seconds;
      drawn = latest;
      if (!frame || still > SETTLE_SECONDS) return null;
      theatre.show(frame.scene as Scene, frame.tick, seconds, aspect, selected);
      const caption = (mind && ENGINE_VIEWS[mind.engine]?.caption?.(mind.state)) ?? "";
      if (tag.current) placeTag(tag.current, caption, selected === null ? null : theatre.above(selected));
      return theatre;
    });
  }, [highDetail]);

  const pick = (event: PointerEvent): void => {
    const box = host.current?.getBoundingClientRect();
    if (!box || !(isWatched || studio.frame.value?.paused)) return;
    const id = theatre.figureAt(new Vector2((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height));
    if (id === null) return;
    settings.showMind.set(true);
    studio.select(id, true);
  };
  return (
    <div
      class="stage"
      role="img"
      aria-label="The gym"
      ref={host}
      onPointerDown={pick}
      onContextMenu={(event) => event.preventDefault()}
    >
      <span class="tag" ref={tag} hidden />
    </div>
  );
}

function placeTag(tag: HTMLElement, caption: string, at: Vector2 | null): void {
  tag.hidden = !at || !caption;
  if (tag.textContent !== caption) tag.textContent = caption;
  if (at) tag.style.translate = `calc(${at.x * 100}cqw - 50%) calc(${at.y * 100}cqh - 100%)`;
}
