import type { JSX } from "preact";
import type { Cue, Figure, Scene } from "../../generated/deathmatch";
import { clock } from "../../shell/Transport";
import { ARMOURY, colourOf, TICKS_PER_SECOND, WEAPONS } from "./armoury";

const FEED_TICKS = 6 * TICKS_PER_SECOND;
const BANNER_TICKS = 1.6 * TICKS_PER_SECOND;

const CROSSHAIR = "M0-11v6M0 11v-6M-11 0h6M11 0h-6M0 0h.1";

interface Props {
  scene: Scene;
  tick: number;
  /** Whose it is. */
  seat: number;
  /** What to call each seat. */
  names: string[];
}

export function ranked({ players }: Scene): [Figure, number][] {
  const seated = players.map((figure, seat): [Figure, number] => [figure, seat]);
  return seated.sort(([a], [b]) => b.score.frags - a.score.frags || a.score.deaths - b.score.deaths);
}

export function Name({ seat, names }: { seat: number; names: string[] }): JSX.Element {
  return <b style={{ color: colourOf(seat) }}>{names[seat]}</b>;
}

/** The leaders. A spectator can pick one to `follow`. */
export function Race({ scene, seat, names, follow }: Props & { follow?: (seat: number) => void }): JSX.Element {
  return (
    <div class="race">
      <small>
        first to {scene.fragLimit} <time>{clock(scene.secondsLeft, 1)}</time>
      </small>
      {ranked(scene)
        .filter(([, other], rank) => rank < 4 || follow || other === seat)
        .map(([{ score }, other]) => (
          <button
            type="button"
            key={other}
            aria-current={other === seat}
            disabled={!follow}
            title="Follow (N for the next)"
            onClick={() => follow?.(other)}
          >
            <Name seat={other} names={names} /> {score.frags}
          </button>
        ))}
    </div>
  );
}

function deathIn({ event }: Cue): { by: number; how: string } {
  const { by, weapon } = "died" in event ? event.died : { by: 0, weapon: null };
  return { by, how: weapon ? ARMOURY[weapon][0] : "The level" };
}

export function Feed({ scene: { feed }, tick, seat, names }: Props): JSX.Element {
  const news = feed.find((cue) => tick < cue.tick + BANNER_TICKS && [cue.seat, deathIn(cue).by].includes(seat));
  const other = news && (news.seat === seat ? deathIn(news).by : news.seat);
  return (
    <>
      <ol class="feed" aria-label="Frags">
        {feed
          .filter((cue) => tick < cue.tick + FEED_TICKS)
          .map((cue) => {
            const { by, how } = deathIn(cue);
            return (
              <li key={cue.id}>
                {by !== cue.seat && <Name seat={by} names={names} />} {how} ▸ <Name seat={cue.seat} names={names} />
              </li>
            );
          })}
      </ol>
      {other !== undefined && (
        <p class="banner" role="status">
          {other === seat ? "An own goal: −1" : news?.seat === seat ? "Fragged by " : "Fragged "}
          {other !== seat && <Name seat={other} names={names} />}
        </p>
      )}
    </>
  );
}

/** The crosshair, with marks for hits dealt and the direction of hits taken. */
export function Reticle({ scene: { cues, players }, seat }: Props): JSX.Element {
  const blows = cues.flatMap(({ id, event, seat: victim }) => ("hurt" in event ? [{ id, victim, ...event.hurt }] : []));
  const dealt = blows.findLast(({ by, victim }) => by === seat && victim !== seat);
  const taken = blows.findLast(({ victim }) => victim === seat);
  const turn = taken && (players[seat]?.yaw ?? 0) - Math.atan2(taken.from[1], taken.from[0]);
  return (
    <svg
      class={players[seat]?.submerged ? "reticle submerged" : "reticle"}
      viewBox="-90 -90 180 180"
      aria-hidden="true"
    >
      <path d={CROSSHAIR} stroke="#0008" stroke-width={4} />
      <path d={CROSSHAIR} />
      {dealt && <path key={dealt.id} class="dealt" d="M-16-16l7 7M16-16l-7 7M-16 16l7-7M16 16l-7-7" />}
      {taken?.by === seat && <circle key={taken.id} class="taken" r="76" />}
      {taken && taken.by !== seat && (
        <path key={taken.id} class="taken" d="M-34-70A78 78 0 0 1 34-70" style={{ rotate: `${turn}rad` }} />
      )}
    </svg>
  );
}

export function Vitals({ scene, seat }: Props): JSX.Element | null {
  const figure = scene.players[seat];
  if (!figure?.kit) return null;
  const { weapon, doubled, kit } = figure;
  return (
    <div class="vitals">
      <p class={kit.health <= 30 ? "health low" : "health"}>
        <small>Health</small> {kit.health}
      </p>
      <p class="armour">
        <small>Armour</small> {kit.armour}
      </p>
      {doubled > 0 && (
        <p class="doubled">
          <small>Double damage</small> {Math.ceil(doubled)}
        </p>
      )}
      <ol aria-label="Weapons">
        {WEAPONS.map((slot, at) => (
          <li
            key={slot}
            class={kit.ammo[at] === null ? "" : "held"}
            aria-current={slot === weapon}
            title={ARMOURY[slot][0]}
            style={{ "--tint": ARMOURY[slot][1] }}
          >
            {at + 1}
          </li>
        ))}
      </ol>
      <p class="rounds" style={{ color: ARMOURY[weapon][1] }}>
        <small>{ARMOURY[weapon][0]}</small> {kit.ammo[WEAPONS.indexOf(weapon)]}
      </p>
    </div>
  );
}
