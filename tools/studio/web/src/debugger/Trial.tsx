import type { JSX } from "preact";
import type { Finding, Trial } from "../generated/debugger";
import { useLive } from "../shell/live";
import { Prose } from "../shell/ProblemList";
import type { Studio } from "../shell/studio";
import { choice } from "./Fork";
import { TickLink } from "./links";
import { StudioContext } from "./probe";

/** The two ways to try edits on a game of the user's own. */
export function EditButtons({ studio }: { studio: Studio }): JSX.Element | null {
  const { probe } = studio;
  const [game, forked] = [useLive(probe.attached), useLive(probe.forked)];
  if (!game?.isRecorded || forked) return null;
  const tryEdits = (): void => {
    probe.tried.set(null);
    studio.send({ type: "tryEdits", unsaved: probe.documents.unsaved() });
  };
  return (
    <footer class="fields forking">
      <button
        type="button"
        title="Give your edits, saved or not, all that the brains were told from this tick on"
        onClick={tryEdits}
      >
        Try my edits on the past
      </button>
      {game.canFork && (
        <button
          type="button"
          title="Take the game back to this tick, and play on with your edits, saved or not"
          onClick={() => studio.send({ type: "fork", taken: null, unsaved: probe.documents.unsaved() })}
        >
          Fork here
        </button>
      )}
    </footer>
  );
}

/** What came of trying edits on the recording. */
export function TrialBar({ studio }: { studio: Studio }): JSX.Element | null {
  const trial = useLive(studio.probe.tried)?.trial;
  if (!trial) return null;
  const { from, edited, own, findings, partsAt } = trial;
  const others = findings.filter(({ agent }) => agent !== own?.agent);
  return (
    <StudioContext.Provider value={studio}>
      <section class="trial" aria-label="Your edits on the past">
        <header>
          <p role="status">
            <b>
              From tick {from}, with {edited.join(" and ")} edited:
            </b>{" "}
            {tally(trial)}
          </p>
          <button type="button" onClick={() => studio.probe.tried.set(null)}>
            Close
          </button>
        </header>
        <ul>
          {[...(own ? [own] : []), ...others].map((finding) => (
            <li
              key={finding.agent}
              class={`${finding.change.type} ${finding === own ? "own" : ""}`}
              data-later={partsAt !== null && finding.tick > partsAt}
            >
              <Sentence finding={finding} />
            </li>
          ))}
        </ul>
        <p class="quiet">
          {partsAt !== null &&
            `After tick ${partsAt} the game would have gone another way, so the recorded world no longer applies: ` +
              "later lines hold only if it had stayed the same. "}
          A fact that the old brain did not read is unknown
          {findings.some(({ change }) => change.type === "unknown" && change.isAFact) ? (
            <Prose text=", unless the game lists it under `always` in its options for recording." />
          ) : (
            "."
          )}
        </p>
      </section>
    </StudioContext.Provider>
  );
}

function tally({ tried, differing, unknown, to, isDone }: Trial): string {
  const brains = `${tried} ${tried === 1 ? "brain" : "brains"}`;
  if (!isDone) return `${brains} tried so far…`;
  if (tried === 0) return "no brain runs that from here on.";
  if (differing + unknown === 0) return `nothing would differ for ${brains}, in a recording that ends at tick ${to}.`;
  return `${differing} of ${brains} would do otherwise${unknown > 0 ? `, and ${unknown} cannot be told` : ""}.`;
}

function Sentence({ finding: { agent, name, tick, change } }: { finding: Finding }): JSX.Element {
  const when = (
    <TickLink tick={tick} agent={agent}>
      tick {tick}
    </TickLink>
  );
  switch (change.type) {
    case "decision":
      return (
        <>
          At {when} {name} chose <b>{choice(change.was)}</b>, and would now choose <b>{choice(change.now)}</b>.
        </>
      );
    case "action":
      return (
        <>
          At {when} {name} <Prose text={change.was ?? "does nothing"} /> as recorded, but with your edits{" "}
          <Prose text={change.now ?? "does not"} />.
        </>
      );
    case "unknown":
      return (
        <>
          At {when} {name} would need <code>{change.asked}</code>, which was not recorded. From there on it is unknown.
        </>
      );
    case "fault": {
      const { file, excerpt, message } = change.problem;
      return (
        <>
          At {when} {name} would be stopped at {file}:{excerpt?.line}: <Prose text={message} />.
        </>
      );
    }
    case "nothing":
      return (
        <>
          Up to {when} {name} would do the same{change.isCutShort && ". There it was reloaded or restored"}.
        </>
      );
  }
}
