import type { JSX } from "preact";
import type { Kind, Scene, Structure } from "../../generated/rts";
import { useKeys, useLive } from "../../shell/live";
import { clock } from "../../shell/Transport";
import { portrait } from "./art/portraits";
import { earnings, figuresOf, KINDS, SIDES, shortfall, TICKS_PER_SECOND } from "./board";
import type { Command } from "./command";
import type { News } from "./news";

export const BUILT = KINDS.slice(1);
export const PURPOSES: Record<Kind, string> = {
  base: "The source of all power. Lose it, and you lose.",
  collector: "Carries power onward, and earns from the new ground that it lights.",
  attack: "Fires at the nearest enemy.",
  defence: "Takes the hits meant for its neighbours.",
};

export function Standings({ scene, tick, names }: { scene: Scene; tick: number; names: string[] }): JSX.Element {
  const isLate = tick >= scene.late;
  return (
    <header class="standings">
      {scene.sides.map(({ resources, income, powered }, side) => {
        const health = scene.structures.find((each) => each.side === side && each.kind === "base")?.health ?? 0;
        return (
          <div key={SIDES[side]} class={`standing side${side}`}>
            <b>{names[side]}</b>
            <span
              class="health"
              title="The base's health"
              style={{ "--value": `${(100 * health) / scene.figures[0].health}%` }}
            >
              {health}
            </span>
            <p>
              {resources !== null && <strong title="Resources">◆ {resources}</strong>}
              <span title="Income">+{income.toFixed(1)}/s</span>
              <span title="Powered structures">{powered} lit</span>
            </p>
          </div>
        );
      })}
      <time class={isLate ? "late" : ""}>
        <small>{isLate ? "storm · draw in" : "storm in"}</small>
        {clock(Math.max(0, (isLate ? scene.limit : scene.late) - tick), TICKS_PER_SECOND)}
      </time>
    </header>
  );
}

export function Messages({ news }: { news: News }): JSX.Element {
  return (
    <ul class="messages" aria-live="polite">
      {useLive(news.messages).map(({ severity, text }) => (
        <li key={text} class={severity}>
          {text}
        </li>
      ))}
    </ul>
  );
}

export function BuildBar({ scene, command }: { scene: Scene; command: Command }): JSX.Element {
  const tool = useLive(command.tool);
  useKeys(({ code, repeat }) => {
    const kind = BUILT.find((_, index) => code === `Digit${index + 1}` || code === `Numpad${index + 1}`);
    if (kind && !repeat) command.pick(kind);
  });
  const { recharge, resources } = scene.sides[0];
  return (
    <nav class="build" aria-label="Build" style={{ "--recharge": `${(100 * (recharge ?? 0)) / scene.recharge}%` }}>
      {BUILT.map((kind, index) => (
        <button
          type="button"
          key={kind}
          title={PURPOSES[kind]}
          aria-pressed={tool === kind}
          disabled={shortfall(scene, 0, kind) !== null}
          style={{ "--value": `${Math.min(100, (100 * (resources ?? 0)) / figuresOf(scene, kind).cost)}%` }}
          onClick={() => command.pick(kind)}
        >
          <kbd>{index + 1}</kbd>
          <img src={portrait(kind, 0)} alt="" />
          <b>{kind}</b>
          <span>◆ {figuresOf(scene, kind).cost}</span>
        </button>
      ))}
    </nav>
  );
}

function details(scene: Scene, { id, side, kind, cell, health }: Structure): [string, string][] {
  const { radius, amount, interval, health: full } = figuresOf(scene, kind);
  const each = kind === "collector" ? earnings(scene, side, cell, id) : (amount * TICKS_PER_SECOND) / interval;
  const rate = `${+each.toFixed(2)} a second`;
  const life: [string, string] = ["Health", `${health} / ${full}`];
  if (kind === "defence") return [life, ["Shields within", `${radius}`]];
  return kind === "attack"
    ? [life, ["Damage", rate], ["Range", `${radius}`]]
    : [life, ["Earns", rate], ["Powers within", `${radius}`]];
}

export function Selection({
  scene,
  command,
  isPlayed,
}: {
  scene: Scene;
  command: Command;
  isPlayed: boolean;
}): JSX.Element | null {
  const selected = useLive(command.selected);
  const structure = scene.structures.find(({ id }) => id === selected);
  const mayScrap = isPlayed && structure?.side === 0 && structure.kind !== "base";
  useKeys(({ code }) => mayScrap && (code === "KeyX" || code === "Delete") && command.order({ scrap: structure.cell }));
  if (!structure) return null;
  const { kind, side, cell, feeder, health } = structure;
  const figures = figuresOf(scene, kind);
  return (
    <section class={`selection side${side}`} aria-label="Selected structure">
      <img src={portrait(kind, side)} alt="" />
      <h2>
        {kind} <small>{`${cell.x}, ${cell.y}`}</small>
      </h2>
      <p class={feeder ? "" : "dark"}>{feeder ? PURPOSES[kind] : "Dark: it does nothing until it is reconnected."}</p>
      <dl>
        {details(scene, structure).flatMap(([name, value]) => [
          <dt key={name}>{name}</dt>,
          <dd key={`${name} is`}>{value}</dd>,
        ])}
      </dl>
      {mayScrap && (
        <button type="button" onClick={() => command.order({ scrap: cell })}>
          Scrap for ◆ {Math.floor(((figures.cost * health) / figures.health) * scene.refund)} <kbd>X</kbd>
        </button>
      )}
    </section>
  );
}
