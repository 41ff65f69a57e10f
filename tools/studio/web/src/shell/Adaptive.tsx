import type { JSX } from "preact";
import type { Adaptation } from "../generated/messages";
import { Choice } from "./Choice";
import { type Live, useLive } from "./live";
import { folderValues } from "./remembered";
import { remembered } from "./settings";
import type { Studio } from "./studio";

const RATES = ["25%", "35%", "50%", "65%", "80%"];
const FIGURES = ["rating", "results", "surplus"];

/** What the player asks of a game's adaptive opponent. The server sets its skill, and counts the results. */
export class Adaptive {
  readonly wanted: Live<string>;

  constructor(private readonly game: string) {
    this.wanted = remembered<string>(`${game}.adaptive.wanted`, "50%");
  }

  /** Not a number until a match has been counted. */
  get rating(): number {
    return folderValues.get(`${this.game}.adaptive.rating`, Number.NaN);
  }

  /** For a request to start a match with these seats. */
  request(seats: string[]): Adaptation | null {
    if (!seats.includes("adaptive")) return null;
    const names = FIGURES.map((figure) => `${this.game}.adaptive.${figure}`);
    const values = names.map((name) => [name, folderValues.get<number>(name, Number.NaN)] as const);
    return {
      wanted: Number.parseInt(this.wanted.value, 10) / 100,
      values: Object.fromEntries(values.filter(([, value]) => !Number.isNaN(value))),
    };
  }
}

export function WinRate({ adaptive }: { adaptive: Adaptive }): JSX.Element {
  useLive(folderValues.changed);
  const standing = Number.isNaN(adaptive.rating) ? "not rated yet" : `rated ${Math.round(adaptive.rating)}`;
  return <Choice label={`Your wins (${standing})`} choice={adaptive.wanted} among={RATES} />;
}

/** What the match that has just ended did to the player's rating, if it counted. */
export function RatingChange({ studio }: { studio: Studio }): JSX.Element | null {
  const rated = useLive(studio.rated);
  if (!rated) return null;
  const [before, after] = [Math.round(rated.rating - rated.change), Math.round(rated.rating)];
  return (
    <p class="rating-change" role="status" data-sign={Math.sign(after - before)}>
      Your rating: {before} → <b>{after}</b>{" "}
      <em>
        ({after < before ? "−" : "+"}
        {Math.abs(after - before)})
      </em>
      <small>
        The next opponent has {rated.option} {Number(rated.next.toFixed(2))}
        {rated.isAtLimit && ", which is the end of its range"}.
      </small>
    </p>
  );
}
