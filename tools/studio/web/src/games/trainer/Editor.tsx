import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Catalog } from "../../generated/trainer";
import { moveInWords, Types, tinted } from "./parts";
import { bestSpread, highestLevel, listingOf, type Recruit, statsOf } from "./team";

interface Props {
  catalog: Catalog;
  member: Recruit;
  change(member: Recruit): void;
}

function within(typed: number, least: number, most: number, step: number): number {
  return Math.min(most, Math.max(least, Math.round((typed || 0) / step) * step));
}

/** One creature's moves, level and IVs. */
export function Editor({ catalog, member, change }: Props): JSX.Element | null {
  const typedLevels = useRef(new Set<string>()).current;
  const listing = listingOf(catalog, member.species);
  if (!listing) return null;
  const { attack, defence, hp, cp } = statsOf(catalog, listing, member.level, member.ivs);
  const setCharged = (slot: number, key: string): void => {
    const charged = [...member.charged];
    if (charged[1 - slot] === key) charged.reverse();
    charged[slot] = key;
    change({ ...member, charged: [...new Set(charged.filter(Boolean))] });
  };
  const setIv = (stat: number, typed: number): void => {
    const ivs = member.ivs.with(stat, within(typed, 0, 15, 1)) as Recruit["ivs"];
    // A level that the builder chose follows the IVs; one that the player chose stays.
    const follows = !typedLevels.has(member.species) && member.level === highestLevel(catalog, listing, member.ivs);
    change({ ...member, ivs, level: follows ? highestLevel(catalog, listing, ivs) : member.level });
  };
  const setLevel = (typed: number): void => {
    typedLevels.add(member.species);
    change({ ...member, level: within(typed, 1, catalog.levelLimit, 0.5) });
  };
  const makeBest = (): void => {
    typedLevels.delete(member.species);
    change({ ...member, ...bestSpread(catalog, listing) });
  };
  // Choosing the first move here exchanges the two, so it is on offer only while there are two.
  const seconds = listing.charged.filter(
    (index) => member.charged.length > 1 || catalog.moves[index]?.key !== member.charged[0],
  );
  const moves: [string, number[], string | undefined, (key: string) => void][] = [
    ["Fast move", listing.fast, member.fast, (fast) => change({ ...member, fast })],
    ["Charged move", listing.charged, member.charged[0], (key) => setCharged(0, key)],
    ["Second charged move", seconds, member.charged[1], (key) => setCharged(1, key)],
  ];
  return (
    <div class="editor">
      <h3>
        {listing.kind.name} <Types types={listing.kind.types} /> <span class="spacer" /> CP {cp}
      </h3>
      {cp > catalog.cpLimit && (
        <p role="alert">
          Over the limit of {catalog.cpLimit}. With these IVs it can be level{" "}
          {highestLevel(catalog, listing, member.ivs)} at most.
        </p>
      )}
      {moves.map(([label, known, key, choose], row) => {
        const cards = known.flatMap((index) => catalog.moves[index] ?? []);
        const card = cards.find((card) => card.key === key);
        return (
          <div class="move" key={label} style={tinted(card?.element)}>
            <select aria-label={label} value={key ?? ""} onChange={({ currentTarget }) => choose(currentTarget.value)}>
              {cards.map(({ key, name }) => (
                <option key={key} value={key}>
                  {name}
                </option>
              ))}
              {row === 2 && <option value="">none</option>}
            </select>
            <small>{card && moveInWords(card)}</small>
          </div>
        );
      })}
      <div class="spread">
        <label>
          <small>Level</small>
          <input
            type="number"
            min="1"
            max={catalog.levelLimit}
            step="0.5"
            value={member.level}
            onChange={({ currentTarget }) => setLevel(currentTarget.valueAsNumber)}
          />
        </label>
        {[`Attack ${attack.toFixed(0)}`, `Defence ${defence.toFixed(0)}`, `HP ${hp}`].map((label, stat) => (
          <label key={stat} title="Its IV, from 0 to 15">
            <small>{label}</small>
            <input
              type="number"
              min="0"
              max="15"
              value={member.ivs[stat]}
              onChange={({ currentTarget }) => setIv(stat, currentTarget.valueAsNumber)}
            />
          </label>
        ))}
        <button type="button" onClick={makeBest}>
          Best
        </button>
      </div>
    </div>
  );
}
