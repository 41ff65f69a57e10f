import type { JSX } from "preact";
import { Choice } from "./Choice";
import { type Live, useLive } from "./live";
import { folderValues } from "./remembered";
import { remembered } from "./settings";
import type { Studio } from "./studio";

/** A value of the brain's option, and its rating in a tournament of the lab's, from any base. Both rise. docs/lab.md has the commands. */
export type Ladder = [value: number, rating: number][];

const RATES = ["25%", "35%", "50%", "65%", "80%"];
/** The most that a result moves the rating: at first, and once the player is known. */
const [FIRST_STEP, LEAST_STEP] = [240, 48];
/** A rating stays this near the ladder, so that a long run at one end is soon undone. */
const OVERHANG = 400;

/** An opponent whose skill is set, match by match, to give the win rate that the player asked for. */
export class Adaptive {
  readonly wanted: Live<string>;

  /** `brain` ends with the option's `=`. */
  constructor(
    private readonly game: string,
    private readonly brain: string,
    private readonly ladder: Ladder,
  ) {
    this.wanted = remembered<string>(`${game}.adaptive.wanted`, "50%");
  }

  get rating(): number {
    return folderValues.get(`${this.game}.adaptive.rating`, this.ladder[1]?.[1] ?? 0);
  }

  /** The option's value and its rating, for each of that many opponents. */
  rung(opponents: number): [value: number, rating: number] {
    const rate = Number.parseInt(this.wanted.value, 10) / 100;
    const rating = this.rating + 400 * Math.log10((1 / rate - 1) / opponents);
    const at = this.ladder.findIndex((rung) => rung[1] >= rating);
    const [below, above = [0, 0]] = [this.ladder[at - 1], this.ladder.at(at)];
    if (!below) return above;
    const share = (rating - below[1]) / (above[1] - below[1]);
    return [Number((below[0] + share * (above[0] - below[0])).toFixed(2)), rating];
  }

  /** The opponents for the next match. If the player finishes it, the result moves their rating. */
  seats(studio: Studio, opponents = 1): string[] {
    const [value, rating] = this.rung(opponents);
    studio.starts.onNextOutcome = ({ winner }) => {
      const score = winner === null ? 1 / (1 + opponents) : Number(winner === 0);
      if (studio.match.value?.person === 0) folderValues.revise(() => this.after(score, rating, opponents));
    };
    return Array<string>(opponents).fill(this.brain + value);
  }

  /** The rating and the count of results, with one more result. */
  private after(score: number, against: number, opponents: number): Record<string, number> {
    const results = folderValues.get<number>(`${this.game}.adaptive.results`, 0);
    const expected = 1 / (1 + opponents * 10 ** ((against - this.rating) / 400));
    const step = Math.max(LEAST_STEP, FIRST_STEP / (1 + results / 3));
    const ratings = this.ladder.map((rung) => rung[1]);
    const [least, most] = [Math.min(...ratings) - OVERHANG, Math.max(...ratings) + OVERHANG];
    return {
      [`${this.game}.adaptive.rating`]: Math.max(least, Math.min(most, this.rating + step * (score - expected))),
      [`${this.game}.adaptive.results`]: results + 1,
    };
  }
}

export function WinRate({ adaptive, opponents = 1 }: { adaptive: Adaptive; opponents?: number }): JSX.Element {
  useLive(folderValues.changed);
  useLive(adaptive.wanted);
  const label = `Your wins (rated ${Math.round(adaptive.rating)}; next skill ${adaptive.rung(opponents)[0]})`;
  return <Choice label={label} choice={adaptive.wanted} among={RATES} />;
}
