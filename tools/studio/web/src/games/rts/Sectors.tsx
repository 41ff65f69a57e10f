import type { JSX } from "preact";
import type { DebugView } from "../../generated/bdi";
import type { ExactValue } from "../../generated/core";
import type { Scene } from "../../generated/rts";
import { useLive } from "../../shell/live";
import { panelRest, remembered } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import type { Lens } from "./art/lens";
import { spot } from "./art/shapes";
import { thirds } from "./art/world";

const SECTORS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const BARS = ["me", "foe"].flatMap((side) => ["attack", "defence"].map((role) => [side, role]));
/** A bar is full at this density, unless some sector's is higher. */
const USUAL_DENSITY = 0.1;

export const showSectors = remembered<boolean>("rts.sectors", true);

function plain(value: ExactValue | null): string | number {
  if (value && "number" in value) return value.number;
  return value && "text" in value ? value.text : "";
}

/** The densities that the selected agent believes in, over each sector, with their averages as marks. */
export function Sectors({ studio }: { studio: Studio }): JSX.Element {
  const update = useLive(studio.mind, panelRest());
  const isWanted = [useLive(showSectors), useLive(studio.selected) !== null].every(Boolean);
  const believed = new Map<string, number>();
  for (const belief of (update?.mind?.state as DebugView | undefined)?.beliefs ?? []) {
    if (belief.name !== "density" && belief.name !== "average") continue;
    const values = belief.arguments.map(plain);
    believed.set(values.slice(0, -1).join(), Number(values.at(-1)));
  }
  const most = Math.max(USUAL_DENSITY, ...believed.values());
  const share = (key: (string | number)[]): string => `${(100 * (believed.get(key.join()) ?? 0)) / most}%`;
  return (
    <div class="sectors" hidden={!isWanted || believed.size === 0}>
      {SECTORS.map((sector) => (
        <div key={sector} class="sector">
          <b>{sector}</b>
          {BARS.map((bar, index) => (
            <i
              key={index}
              class={`side${(index >> 1) ^ (update?.agent ?? 0)} ${bar[1]}`}
              style={{ "--value": share([sector, ...bar]), "--average": share(bar) }}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

/** Each goes in a corner of its sector, away from the diagonal where most of the fighting is. */
export function placeSectors(host: HTMLElement, { width, height }: Scene, lens: Lens): void {
  const [columns, rows] = [thirds(width), thirds(height)];
  host.querySelectorAll<HTMLElement>(".sector").forEach((element, sector) => {
    const corner = { x: (columns[(sector % 3) + 1] ?? 0) - 1.6, y: (rows[Math.floor(sector / 3)] ?? 0) + 0.6 };
    const { x, y } = lens.onScreen(spot(corner));
    element.style.translate = `calc(${x * 100}cqw - 50%) calc(${y * 100}cqh - 50%)`;
  });
}

export function SectorKey({ studio }: { studio: Studio }): JSX.Element | null {
  const isOn = useLive(showSectors);
  if (useLive(studio.selected) === null) return null;
  return (
    <div class="sector-key">
      <button type="button" class="switch" role="switch" aria-checked={isOn} onClick={() => showSectors.set(!isOn)}>
        Sectors
      </button>
      {isOn && <small>Density of attack (solid) and defence (striped); white marks the average</small>}
    </div>
  );
}
