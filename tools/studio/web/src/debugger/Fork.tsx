import type { JSX } from "preact";
import type { GamePage } from "../games/page";
import type { Explanation, GameInfo } from "../generated/core";
import { arrowed } from "../minds/Options";
import { useLive } from "../shell/live";
import type { Studio } from "../shell/studio";

export function ForkButtons({ studio, game }: { studio: Studio; game: GameInfo }): JSX.Element | null {
  const [match, forked] = [useLive(studio.match), useLive(studio.probe.forked)];
  if (!match || forked) return null;
  const fork = (taken: number | null) => (): void =>
    studio.send({ type: "fork", taken, unsaved: studio.probe.documents.unsaved() });
  const seats = game.seats
    .slice(0, match.seats.length)
    .flatMap(({ name, playable }, seat) => (playable ? { name, seat } : []));
  return (
    <footer class="fields forking">
      <button
        type="button"
        title="Go on from this tick with your edits, saved or not, beside the original"
        onClick={fork(null)}
      >
        Fork here
      </button>
      <small>or take over</small>
      {seats.map(({ name, seat }) => (
        <button type="button" key={name} aria-label={`Take over ${name}`} onClick={fork(seat)}>
          {name}
        </button>
      ))}
    </footer>
  );
}

export function choice(explanation: Explanation | null): string {
  const chosen = explanation?.options.filter(({ status }) => status === "chosen") ?? [];
  return chosen.map(({ label }) => arrowed(label)).join(", ") || "nothing new";
}

export function ForkBar({ studio }: { studio: Studio }): JSX.Element | null {
  const [forked, match] = [useLive(studio.probe.forked), useLive(studio.match)];
  if (!forked) return null;
  const { tick, edited, unsaved, parting, drift } = forked;
  const isPlayed = match !== null && match.person !== null;
  const changes = [
    ...(isPlayed ? ["you in a seat (P runs)"] : []),
    ...edited.map((file) => `${file} edited${unsaved.includes(file) ? " (unsaved)" : ""}`),
  ];
  const jump = (): void => {
    if (parting) studio.probe.tab.set("Why");
    studio.goTo(parting?.tick ?? drift ?? tick, parting?.agent);
  };
  return (
    <header class="forked">
      <p role="status">
        <b>Forked at tick {tick}</b>, with{" "}
        {changes.join(" and ") || "nothing edited yet: save a file, and it forks again"}.{" "}
        {parting ? (
          <>
            At tick {parting.tick} {parting.name} chose <b>{choice(parting.was)}</b>, and now chooses{" "}
            <b>{choice(parting.now)}</b>.
          </>
        ) : drift !== null ? (
          `The worlds differ from tick ${drift}, but no decision has yet.`
        ) : (
          "The runs have not parted so far."
        )}
      </p>
      <button type="button" disabled={!parting && drift === null} onClick={jump}>
        Jump to the parting
      </button>
      <button type="button" onClick={() => studio.send({ type: "leaveFork" })}>
        Leave the fork
      </button>
    </header>
  );
}

/** The original, to be looked at and not touched. */
export function Twin({ studio, page }: { studio: Studio; page: GamePage }): JSX.Element {
  return (
    <section class="run twin" aria-label="Original">
      {studio.twin && <page.View studio={studio.twin} activity="replay" />}
    </section>
  );
}
