import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Catalog, Listing } from "../../generated/trainer";
import { WinRate } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import type { Studio } from "../../shell/studio";
import { Creature } from "./art/Creature";
import { adaptive, FORMATS, format, LEAGUES, LEVELS, league, level, picked } from "./choices";
import { Editor } from "./Editor";
import { Types, tinted } from "./parts";
import {
  filled,
  listingOf,
  type Recruit,
  recruit,
  savedTeam,
  saveTeam,
  sharedWeaknesses,
  statsOf,
  strongestFirst,
} from "./team";

const MOST_LISTED = 60;
const LARGEST_FILE = 8 << 20;

export function Builder({ studio, catalog, size }: { studio: Studio; catalog: Catalog; size: number }): JSX.Element {
  const [whole, setWhole] = useState(() => filled(catalog, savedTeam(catalog), 6));
  const [place, setPlace] = useState(0);
  const team = whole.slice(0, size);
  const change = (next: Recruit[]): void => {
    setWhole(next);
    saveTeam(catalog, next);
  };
  const take = (listing: Listing): void => {
    const [from, current] = [whole.findIndex(({ species }) => species === listing.kind.key), whole[place]];
    const next = whole.with(place, whole[from] ?? recruit(catalog, listing));
    change(from >= 0 && current ? next.with(from, current) : next);
  };
  const isOver = (member: Recruit): boolean => {
    const listing = listingOf(catalog, member.species);
    return !listing || statsOf(catalog, listing, member.level, member.ivs).cp > catalog.cpLimit;
  };
  const begin = (): void => {
    saveTeam(catalog, whole);
    studio.send({ type: "act", action: { roster: team } });
  };
  const [edited, weaknesses] = [team[place] ?? team[0], sharedWeaknesses(catalog, team)];
  return (
    <div class="builder">
      <header>
        <Choice label="Opponent" choice={level} among={[...LEVELS, "adaptive"]} />
        {level.value === "adaptive" && <WinRate adaptive={adaptive} />}
        <Choice label="Format" choice={format} among={FORMATS} />
        <Choice label={`CP limit ${catalog.cpLimit}`} choice={league} among={LEAGUES} />
        <DataPicker studio={studio} inUse={catalog.file} />
        <button type="button" class="go" disabled={team.some(isOver)} onClick={begin}>
          Battle
        </button>
      </header>
      <div class="yours">
        <h2>
          Your team
          <button type="button" onClick={() => change(filled(catalog, [], 6))}>
            Shuffle
          </button>
        </h2>
        <div class="row">
          {team.map((member, index) => {
            const kind = listingOf(catalog, member.species)?.kind;
            return (
              <button
                type="button"
                key={member.species}
                class={`tile ${isOver(member) ? "over" : ""}`}
                style={tinted(kind?.types[0])}
                aria-current={member === edited}
                onClick={() => setPlace(index)}
              >
                {index === 0 && size === 3 && <em>lead</em>}
                {kind && <Creature kind={kind} />}
                <b>{kind?.name}</b>
              </button>
            );
          })}
        </div>
        {edited && (
          <Editor
            catalog={catalog}
            member={edited}
            change={(member) => change(whole.with(whole.indexOf(edited), member))}
          />
        )}
        {weaknesses.length > 0 && (
          <p class="hint">
            Two or more are weak to <Types types={weaknesses} /> and none resists.
          </p>
        )}
      </div>
      <Shelf
        catalog={catalog}
        team={team}
        take={take}
        replacing={listingOf(catalog, edited?.species ?? "")?.kind.name ?? ""}
      />
    </div>
  );
}

function Shelf({
  catalog,
  team,
  take,
  replacing,
}: {
  catalog: Catalog;
  team: Recruit[];
  take(listing: Listing): void;
  replacing: string;
}): JSX.Element {
  const [sought, setSought] = useState("");
  const all = useMemo(() => strongestFirst(catalog), [catalog]);
  const words = sought.toLowerCase().split(/\s+/);
  const found = all.filter(({ kind }) =>
    words.every((word) => kind.name.toLowerCase().includes(word) || kind.types.some((type) => type.startsWith(word))),
  );
  return (
    <div class="shelf">
      <h2>
        Swap {replacing} for
        <input
          type="search"
          aria-label="Search"
          placeholder="name or type"
          value={sought}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
      </h2>
      <div class="tiles">
        {found.slice(0, MOST_LISTED).map((listing) => (
          <button
            type="button"
            class="tile"
            key={listing.kind.key}
            style={tinted(listing.kind.types[0])}
            aria-current={team.some(({ species }) => species === listing.kind.key)}
            onClick={() => take(listing)}
          >
            <Creature kind={listing.kind} />
            <b>{listing.kind.name}</b>
            <Types types={listing.kind.types} />
          </button>
        ))}
      </div>
      {found.length === 0 && <p class="hint">No creature matches that.</p>}
      {found.length > MOST_LISTED && <p class="hint">Search to find {found.length - MOST_LISTED} more.</p>}
      {catalog.skipped.length > 0 && (
        <details class="hint">
          <summary>Left out of the data: {catalog.skipped.length}</summary>
          {catalog.skipped.map((why) => (
            <p key={why}>{why}</p>
          ))}
        </details>
      )}
    </div>
  );
}

function DataPicker({ studio, inUse }: { studio: Studio; inUse: string }): JSX.Element {
  const file = /^picked\/(.*)/.exec(inUse)?.[1];
  const pick = async (input: HTMLInputElement): Promise<void> => {
    const chosen = input.files?.[0];
    if (!chosen) return;
    if (chosen.size <= LARGEST_FILE) picked.set({ name: chosen.name, text: await chosen.text() });
    else
      studio.refusals.set([
        {
          severity: "error",
          file: chosen.name,
          message: "the file is larger than the limit of 8 MiB",
          excerpt: null,
          help: null,
        },
      ]);
    input.value = "";
  };
  return file ? (
    <button type="button" onClick={() => picked.set(null)}>
      Unload {file}
    </button>
  ) : (
    <label class="button" title="PvPoke's gamemaster.json, or another file of its form">
      Load data
      <input type="file" accept=".json" onChange={({ currentTarget }) => pick(currentTarget)} />
    </label>
  );
}
