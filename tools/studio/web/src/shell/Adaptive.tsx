import type { JSX } from "preact";
import { Choice } from "./Choice";
import { type Live, useLive } from "./live";
import { remembered } from "./settings";
import type { Studio } from "./studio";

/** A value of the brain's option, and its rating in a tournament of the lab's, counted from 1,000. Both rise. docs/lab.md has the commands. */
export type Ladder = [value: number, rating: number][];

const RATES = ["25%", "35%", "50%", "65%", "80%"];
/** The most that a result moves the rating: at first, and once the player is known. */
const [FIRST_STEP, LEAST_STEP] = [240, 48];
/** A rating stays this near the ladder, so that a long run at one end is soon undone. */
const OVERHANG = 400;

/** An opponent whose skill is set, match by match, to give the win rate that the player asked for. */
export class Adaptive {
  readonly wanted: Live<string>;
  readonly rating: Live<number>;
  private readonly results: Live<number>;
  private stop = (): void => {};

  /** `brain` ends with the option's `=`. */
  constructor(
    game: string,
    private readonly brain: string,
    private readonly ladder: Ladder,
  ) {
    this.wanted = remembered<string>(`${game}.adaptive.wanted`, "50%");
    this.rating = remembered<number>(`${game}.adaptive.rating`, ladder[1]?.[1] ?? 0);
    this.results = remembered<number>(`${game}.adaptive.results`, 0);
  }

  /** The option's value and its rating, for each of that many opponents. */
  rung(opponents: number): [value: number, rating: number] {
    const rate = Number.parseInt(this.wanted.value, 10) / 100;
    const rating = this.rating.value + 400 * Math.log10((1 / rate - 1) / opponents);
    const at = this.ladder.findIndex((rung) => rung[1] >= rating);
    const [below, above = [0, 0]] = [this.ladder[at - 1], this.ladder.at(at)];
    if (!below) return above;
    const share = (rating - below[1]) / (above[1] - below[1]);
    return [Number((below[0] + share * (above[0] - below[0])).toFixed(2)), rating];
  }

  /** The opponents for the next match. If the player finishes it, the result moves their rating. */
  seats(studio: Studio, opponents = 1): string[] {
    const [value, rating] = this.rung(opponents);
    const [brain, before] = [this.brain + value, studio.matchKey];
    this.stop();
    this.stop = studio.frame.watch((frame) => {
      const match = studio.match.value;
      if (!frame?.outcome || studio.matchKey === before || match?.person !== 0 || match.seats[1] !== brain) return;
      if (studio.probe.forked.value) return;
      this.stop();
      const { winner } = frame.outcome;
      this.learn(winner === null ? 1 / (1 + opponents) : Number(winner === 0), rating, opponents);
    });
    return Array<string>(opponents).fill(brain);
  }

  private learn(score: number, against: number, opponents: number): void {
    const expected = 1 / (1 + opponents * 10 ** ((against - this.rating.value) / 400));
    const step = Math.max(LEAST_STEP, FIRST_STEP / (1 + this.results.value / 3));
    const ratings = this.ladder.map((rung) => rung[1]);
    const [least, most] = [Math.min(...ratings) - OVERHANG, Math.max(...ratings) + OVERHANG];
    this.rating.set(Math.max(least, Math.min(most, this.rating.value + step * (score - expected))));
    this.results.set(this.results.value + 1);
  }
}

export function WinRate({ adaptive, opponents = 1 }: { adaptive: Adaptive; opponents?: number }): JSX.Element {
  const rating = useLive(adaptive.rating);
  useLive(adaptive.wanted);
  const label = `Your wins (rated ${Math.round(rating)}; next skill ${adaptive.rung(opponents)[0]})`;
  return <Choice label={label} choice={adaptive.wanted} among={RATES} />;
}
