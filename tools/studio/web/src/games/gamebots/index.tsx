import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Awareness, RemoteScene, RemoteScenery } from "../../generated/deathmatch";
import { useLive } from "../../shell/live";
import type { GamePage, ViewProps } from "../page";
import "./gamebots.css";

const MARGIN = 96;

/** The game's y is up the page. */
const at = ([x = 0, y = 0]: number[]): string => `${x},${-y}`;

function viewBoxOf(points: number[][]): string {
  const [left, top, right, bottom] = [Math.min, Math.max].flatMap((extreme) => [
    extreme(...points.map(([x = 0]) => x)),
    extreme(...points.map(([, y = 0]) => -y)),
  ]) as [number, number, number, number];
  return points.length
    ? `${left - MARGIN} ${top - MARGIN} ${right - left + 2 * MARGIN} ${bottom - top + 2 * MARGIN}`
    : "0 0 1 1";
}

/** All that a client knows of its match: the server's graph from above, its route, and whom it sees or remembers. */
function ClientView({ studio }: ViewProps): JSX.Element | null {
  const scenery = useLive(studio.scenery) as RemoteScenery | null;
  const scene = useLive(studio.frame)?.scene as RemoteScene | undefined;
  const awareness = useLive(studio.mind)?.mind?.overlay as Awareness | null | undefined;
  const links = useMemo(
    () => scenery?.links.map((ends) => `M${ends.map((end) => at(scenery.points[end] ?? [])).join("L")}`).join(""),
    [scenery],
  );
  if (!scenery || !scene) return null;
  return (
    <div class="gamebots">
      <svg viewBox={viewBoxOf(scenery.points)} role="img" aria-label={`${scenery.level} from above`}>
        <path class="links" d={links} />
        <path class="items" d={scenery.items.map((item) => `M${at(item)}h0`).join("")} />
        <polyline class="route" points={awareness?.route.map(at).join(" ")} />
        <path class="remembered" d={awareness?.enemies.map((enemy) => `M${at(enemy[1])}h0`).join("")} />
        {scene.players.map(
          ({ pose }, seat) =>
            pose && (
              <path
                key={seat}
                class={seat === 0 ? "own" : "enemy"}
                d="M44,0L-24,26L-24,-26Z"
                transform={`translate(${at(pose[0])}) rotate(${(-Math.atan2(pose[1][1], pose[1][0]) * 180) / Math.PI})`}
              />
            ),
        )}
      </svg>
      <table>
        <caption>
          {scenery.level}: health {scene.health}, armour {scene.armour}
        </caption>
        <tr>
          <th>Player</th>
          <th>Frags</th>
          <th>Deaths</th>
        </tr>
        {scene.players.map(({ name, score }, seat) => (
          <tr key={seat}>
            <td>{name}</td>
            <td>{score.frags}</td>
            <td>{score.deaths}</td>
          </tr>
        ))}
      </table>
    </div>
  );
}

/** The page of `cunning gamebots play --studio`. It has no card on the home page. */
export const gamebots: GamePage = {
  title: "GameBots client",
  engine: "Any of the deathmatch's",
  Cover: () => null,
  View: ClientView,
  isWatchOnly: true,
  drawsMinds: true,
  starring: () => 0,
};
