import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Figure, Scene } from "../../generated/brawler";
import { useLive } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { portrait } from "./figures/portraits";

const BANNER_TICKS = 130;

interface Props {
  studio: Studio;
  isPlayed: boolean;
  /** The player's best score, if there is one to show. */
  best?: number;
}

export function Hud({ studio, isPlayed, best = 0 }: Props): JSX.Element | null {
  const frame = useLive(studio.frame);
  const banner = useRef({ text: "", tick: 0 });
  const scene = frame?.scene as Scene | undefined;
  const hero = scene?.figures[0];
  if (!frame || !scene || !hero) return null;

  for (const { kind, tick, amount } of scene.cues) {
    if (kind === "wave") banner.current = { text: `Wave ${amount}`, tick };
    if (kind === "carriedOut") banner.current = { text: "They took her!", tick };
  }
  const bannerAge = frame.tick - banner.current.tick;
  const foe = scene.figures.find((figure) => figure.id === scene.lastHit);
  const carrier = scene.figures.find((figure) => figure.carrying);
  const isOut = hero.pose === "outCold" && !scene.lost;
  return (
    <div class="hud">
      <Fighter figure={hero} side="hero">
        <Bar name="Power" share={scene.power} />
      </Fighter>
      <div class="score">
        <output aria-label="Score">{String(scene.score).padStart(6, "0")}</output>
        {best > 0 && <span>Best {best}</span>}
        {scene.mode === "waves" && scene.wave > 0 && <span>Wave {scene.wave}</span>}
      </div>
      {foe && <Fighter key={foe.id} figure={foe} side="foe" />}
      {scene.combo > 1 && (
        <div class="combo" key={scene.combo}>
          {scene.combo} <span>hits</span>
        </div>
      )}
      {banner.current.text && !scene.lost && bannerAge >= 0 && bannerAge < BANNER_TICKS && (
        <div class="banner">{banner.current.text}</div>
      )}
      <div class="advice">
        {carrier && <p class="alarm">{carrier.position[0] < hero.position[0] ? "◀ Stop him!" : "Stop him! ▶"}</p>}
        {scene.partnerGone && !scene.lost && <p class="alarm">No more bottles. Stay on your feet!</p>}
        {isOut && <p>{isPlayed ? "Mash attack to wake up!" : "Out cold"}</p>}
        {isOut && <Bar name="Wake" share={scene.wake} />}
      </div>
    </div>
  );
}

function Fighter({ figure, side, children }: { figure: Figure; side: string; children?: JSX.Element }): JSX.Element {
  const isHurt =
    figure.look === "hero" && (figure.health === 0 || figure.pose === "stunned" || figure.pose === "thrown");
  return (
    <div class={`fighter ${side}`}>
      <img alt="" src={portrait(figure.look, isHurt ? "hurt" : "fierce")} />
      <div>
        <b>{figure.title}</b>
        <Bar name="Health" share={figure.health / figure.fullHealth} />
        {children}
      </div>
    </div>
  );
}

function Bar({ name, share }: { name: string; share: number }): JSX.Element {
  const percent = Math.round(share * 100);
  const level = share >= 1 ? "full" : share < 0.3 ? "low" : "";
  return (
    // biome-ignore lint/a11y/useSemanticElements: a meter element cannot show the trail that damage leaves.
    <div
      class={`bar ${name.toLowerCase()} ${level}`}
      role="meter"
      aria-label={name}
      aria-valuenow={percent}
      style={{ "--share": percent / 100 }}
    />
  );
}
