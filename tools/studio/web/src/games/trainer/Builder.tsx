import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog, Listing } from "../../generated/trainer";
import { WinRate } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import type { Studio } from "../../shell/studio";
import { Creature } from "./art/Creature";
import { adaptive, FORMATS, format, LEAGUES, LEVELS, league, level, picked } from "./choices";
import { Editor } from "./Editor";
import { Types, tinted } from "./parts";
import { Shelf } from "./Shelf";
import {
  familyOf,
  filled,
  listingOf,
  type Recruit,
  recruit,
  savedTeam,
  saveTeam,
  sharedWeaknesses,
  statsOf,
} from "./team";

const LARGEST_FILE = 8 << 20;

export function Builder({ studio, catalog, size }: { studio: Studio; catalog: Catalog; size: number }): JSX.Element {
  const [whole, setWhole] = useState(() => filled(catalog, savedTeam(catalog), 6));
  const [chosenPlace, setPlace] = useState(0);
  const [team, hidden] = [whole.slice(0, size), whole.slice(size)];
  const place = chosenPlace < team.length ? chosenPlace : 0;
  const change = (next: Recruit[]): void => {
    setWhole(next);
    saveTeam(catalog, next);
  };
  const take = (listing: Listing): void => {
    // One that is in the team already, itself or as its shadow, changes places.
    const [from, current] = [whole.findIndex((member) => familyOf(catalog, member) === listing.family), whole[place]];
    const known = whole.find(({ species }) => species === listing.kind.key);
    const next = from >= 0 && current ? whole.with(from, current) : whole;
    change(next.with(place, known ?? recruit(catalog, listing)));
  };
  const shuffle = (): void => change([...filled(catalog, hidden, whole.length).slice(hidden.length), ...hidden]);
  const isOver = (member: Recruit): boolean => {
    const listing = listingOf(catalog, member.species);
    return !listing || statsOf(catalog, listing, member.level, member.ivs).cp > catalog.cpLimit;
  };
  const begin = (): void => {
    saveTeam(catalog, whole);
    studio.send({ type: "act", action: { roster: team } });
  };
  const [edited, weaknesses] = [team[place], sharedWeaknesses(catalog, team)];
  return (
    <div class="builder">
      <header>
        <Choice label="Opponent" choice={level("play")} among={[...LEVELS, "adaptive"]} />
        {level("play").value === "adaptive" && <WinRate adaptive={adaptive} />}
        <Choice label="Format" choice={format("play")} among={FORMATS} />
        <Choice label={`CP limit ${catalog.cpLimit}`} choice={league("play")} among={LEAGUES} />
        <DataPicker studio={studio} inUse={catalog.file} />
        <button type="button" class="go" disabled={team.some(isOver)} onClick={begin}>
          Battle
        </button>
      </header>
      <div class="yours">
        <h2>
          Your team
          <button type="button" onClick={shuffle}>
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
      <Shelf catalog={catalog} team={team} take={take} replaced={edited} />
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
