import type { JSX } from "preact";
import { useLive } from "../../../shell/live";
import { folderValues } from "../../../shell/remembered";
import { countOf, forget, interval } from "./guesses";

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** How often the guesses have been right, against a coin's half. */
export function Tally(): JSX.Element {
  useLive(folderValues.changed);
  const [people, bots] = [countOf("person", "person"), countOf("bot", "bot")];
  const [missedPeople, missedBots] = [countOf("person", "bot"), countOf("bot", "person")];
  const [right, all] = [people + bots, people + bots + missedPeople + missedBots];
  const [low, high] = interval(right, all);
  const verdict =
    low > 0.5 ? "You can tell them apart." : high < 0.5 ? "You have them backwards." : "A coin could do as well.";
  return (
    <section class="tally" aria-label="Tally">
      <h2>{all === 0 ? "No guesses yet" : `${right} of ${all} right`}</h2>
      <div class="scale" aria-hidden="true">
        <i style={{ left: percent(low), right: percent(1 - high) }} />
        {all > 0 && <b style={{ left: percent(right / all) }} />}
        <small>a coin</small>
      </div>
      {all > 0 && (
        <>
          <p>
            That is {percent(right / all)}, with a 95% interval of {percent(low)} to {percent(high)}. {verdict}
          </p>
          <p>
            Bots passed for people in {missedBots} of {bots + missedBots} clips, and people for bots in {missedPeople}{" "}
            of {people + missedPeople}.
          </p>
          <button type="button" onClick={forget}>
            Start again
          </button>
        </>
      )}
    </section>
  );
}
