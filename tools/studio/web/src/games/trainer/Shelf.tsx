import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Catalog, Listing } from "../../generated/trainer";
import { Creature } from "./art/Creature";
import { Types, tinted } from "./parts";
import { familyOf, listingOf, type Recruit, strongestFirst } from "./team";

const MOST_LISTED = 60;

interface Props {
  catalog: Catalog;
  team: Recruit[];
  take(listing: Listing): void;
  replaced: Recruit | undefined;
}

/** The species that can take one member's place. */
export function Shelf({ catalog, team, take, replaced }: Props): JSX.Element {
  const [sought, setSought] = useState("");
  const all = useMemo(() => strongestFirst(catalog), [catalog]);
  const words = sought.toLowerCase().split(/\s+/);
  const found = all.filter(({ kind }) =>
    words.every((word) => kind.name.toLowerCase().includes(word) || kind.types.some((type) => type.startsWith(word))),
  );
  const staying = team.filter((member) => member !== replaced);
  const clashes = ({ kind, family }: Listing): boolean =>
    staying.some((member) => member.species !== kind.key && familyOf(catalog, member) === family);
  return (
    <div class="shelf">
      <h2>
        Swap {listingOf(catalog, replaced?.species ?? "")?.kind.name} for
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
            disabled={clashes(listing)}
            title={clashes(listing) ? "A creature cannot be in a team with its own shadow" : undefined}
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
