import type { Build, Catalog, Element, Listing } from "../../generated/trainer";
import { remembered } from "../../shell/settings";

type Ivs = [number, number, number];

/** A build with nothing left out. */
export type Recruit = { [Field in keyof Build]: NonNullable<Build[Field]> };

/** For the builder to show. The server works them out again, and has the last word. */
export function statsOf(
  { multipliers }: Catalog,
  { base }: Listing,
  level: number,
  ivs: Ivs,
): { attack: number; defence: number; hp: number; cp: number } {
  const multiplier = multipliers[level * 2 - 2] ?? 0;
  const [attack, defence, hp] = [base[0] + ivs[0], base[1] + ivs[1], base[2] + ivs[2]];
  return {
    attack: multiplier * attack,
    defence: multiplier * defence,
    hp: Math.max(10, Math.floor(multiplier * hp)),
    cp: Math.max(10, Math.floor((attack * Math.sqrt(defence) * Math.sqrt(hp) * (multiplier * multiplier)) / 10)),
  };
}

export function highestLevel(catalog: Catalog, listing: Listing, ivs: Ivs): number {
  let level = catalog.levelLimit;
  while (level > 1 && statsOf(catalog, listing, level, ivs).cp > catalog.cpLimit) level -= 0.5;
  return level;
}

export function bestSpread(catalog: Catalog, listing: Listing): { level: number; ivs: Ivs } {
  let best = { level: 1, ivs: [0, 0, 0] as Ivs, product: 0 };
  for (let number = 0; number < 4096; number++) {
    const ivs: Ivs = [number >> 8, (number >> 4) & 15, number & 15];
    const level = highestLevel(catalog, listing, ivs);
    const { attack, defence, hp, cp } = statsOf(catalog, listing, level, ivs);
    if (cp <= catalog.cpLimit && attack * defence * hp > best.product)
      best = { level, ivs, product: attack * defence * hp };
  }
  return { level: best.level, ivs: best.ivs };
}

export function recruit(catalog: Catalog, listing: Listing): Recruit {
  const keys = (moves: number[]): string[] => moves.map((index) => catalog.moves[index]?.key ?? "");
  return {
    species: listing.kind.key,
    ...bestSpread(catalog, listing),
    fast: keys(listing.fast)[0] ?? "",
    charged: keys(listing.charged).slice(0, 2),
  };
}

export function listingOf(catalog: Catalog, species: string): Listing | undefined {
  return catalog.species.find(({ kind }) => kind.key === species);
}

/** A team may have only one of each family: a species and its shadow. */
export function familyOf(catalog: Catalog, { species }: Recruit): string | undefined {
  return listingOf(catalog, species)?.family;
}

export function strongestFirst(catalog: Catalog): Listing[] {
  const product = ({ typical: [attack, defence, hp] }: Listing): number => attack * defence * hp;
  return [...catalog.species].sort((a, b) => product(b) - product(a));
}

/** Tops a team up from the stronger species. */
export function filled(catalog: Catalog, team: Recruit[], size: number): Recruit[] {
  const result = [...team];
  let left = strongestFirst(catalog).slice(0, 300);
  while (result.length < size) {
    const taken = result.map((member) => familyOf(catalog, member));
    left = left.filter(({ family }) => !taken.includes(family));
    const drawn = left[Math.floor(Math.random() * left.length)];
    if (!drawn) break;
    result.push(recruit(catalog, drawn));
  }
  return result;
}

/** The types that are strong against two of a team and resisted by none. */
export function sharedWeaknesses(catalog: Catalog, team: Recruit[]): Element[] {
  const teamTypes = team.map(({ species }) => listingOf(catalog, species)?.kind.types ?? []);
  return catalog.chart
    .filter(([, [strong, resisted, shrugged]]) => {
      const steps = teamTypes.map((types) =>
        types.reduce(
          (sum, type) =>
            sum + Number(strong.includes(type)) - Number(resisted.includes(type)) - 2 * Number(shrugged.includes(type)),
          0,
        ),
      );
      return steps.filter((step) => step > 0).length > 1 && steps.every((step) => step >= 0);
    })
    .map(([element]) => element);
}

function stored(catalog: Catalog): ReturnType<typeof remembered<string>> {
  return remembered<string>(`trainer.team.${catalog.file}.${catalog.cpLimit}`, "[]");
}

export function saveTeam(catalog: Catalog, team: Recruit[]): void {
  stored(catalog).set(JSON.stringify(team));
}

/** The last team built for this league, without any whose species or moves have left the data, or that the rules forbid. */
export function savedTeam(catalog: Catalog): Recruit[] {
  const team = (JSON.parse(stored(catalog).value) as Recruit[]).filter(({ species, fast, charged }) => {
    const listing = listingOf(catalog, species);
    const known = [...(listing?.fast ?? []), ...(listing?.charged ?? [])].map((index) => catalog.moves[index]?.key);
    return [fast, ...charged].every((key) => known.includes(key));
  });
  const families = team.map((member) => familyOf(catalog, member));
  return team
    .filter((_, place) => families.indexOf(families[place]) === place)
    .map((member) => ({ ...member, charged: [...new Set(member.charged)] }));
}
