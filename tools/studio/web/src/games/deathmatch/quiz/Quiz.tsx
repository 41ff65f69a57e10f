import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Clip } from "../../../generated/messages";
import { useKeys, useLive } from "../../../shell/live";
import { ProblemCard } from "../../../shell/ProblemList";
import type { Studio } from "../../../shell/studio";
import { clock } from "../../../shell/Transport";
import { TICKS_PER_SECOND } from "../armoury";
import { withoutMemory } from "../choices";
import { count, type Kind } from "./guesses";
import { Projector } from "./Projector";
import { Tally } from "./Tally";
import "./quiz.css";

function kindOf({ player }: Clip): Kind {
  return player === "person" ? "person" : "bot";
}

/** Shows clips of the folder's replays, and takes a guess at who played each. */
export function Quiz({ studio }: { studio: Studio }): JSX.Element {
  const [answer, refusals] = [useLive(studio.clip), useLive(studio.refusals)];
  /** The clip that has been guessed, the guess, and whether the next has been asked for. */
  const [last, setLast] = useState<{ clip: Clip; guess: Kind; isLeaving: boolean } | null>(null);
  const ask = (): void => studio.send({ type: "clip", game: "deathmatch" });
  useLayoutEffect(() => {
    ask();
    return () => {
      studio.clip.set(null);
      studio.leave();
    };
  }, []);

  const clip = answer?.clip ?? null;
  const guessed = last?.clip === clip ? last : null;
  const guess = (kind: Kind): void => {
    if (!clip || guessed) return;
    count(kindOf(clip), kind);
    setLast({ clip, guess: kind, isLeaving: false });
  };
  const isStuck = refusals.length > 0;
  const next = (): void => {
    if (!isStuck && (!guessed || guessed.isLeaving)) return;
    if (guessed) setLast({ ...guessed, isLeaving: true });
    studio.refusals.set([]);
    ask();
  };
  useKeys(({ code, repeat }) => {
    const keys: Record<string, () => void> = { KeyP: () => guess("person"), KeyB: () => guess("bot"), KeyN: next };
    if (!repeat) keys[code]?.();
  });

  return (
    <main class="quiz">
      <div class="stage">
        {clip ? (
          <Projector clip={clip} />
        ) : answer ? (
          <div class="empty">
            <h2>This folder has no replay of a person against bots</h2>
            <p>
              Play for ten seconds or more, press Esc and then <b>Save replay</b>. A friend's replays make a fairer
              test: copy them into the folder <code>replays</code>.
            </p>
            <a class="button primary" href="#/play/deathmatch">
              Play a match
            </a>
          </div>
        ) : (
          !isStuck && <p class="empty">Cutting a clip…</p>
        )}
      </div>
      <aside>
        <h1>Person or bot?</h1>
        <p>Each clip is eight seconds of a replay in this folder. It is as likely to be a person's as a bot's.</p>
        {guessed ? (
          <Verdict {...guessed} />
        ) : (
          <nav aria-label="Your guess">
            <button type="button" class="button primary" disabled={!clip} onClick={() => guess("person")}>
              Person <kbd>P</kbd>
            </button>
            <button type="button" class="button primary" disabled={!clip} onClick={() => guess("bot")}>
              Bot <kbd>B</kbd>
            </button>
          </nav>
        )}
        {refusals.map((problem) => (
          <ProblemCard key={problem.message} problem={problem} />
        ))}
        {(guessed || isStuck) && (
          <button type="button" class="button primary" disabled={guessed?.isLeaving && !isStuck} onClick={next}>
            Next clip <kbd>N</kbd>
          </button>
        )}
        <Tally />
      </aside>
    </main>
  );
}

function Verdict({ clip, guess }: { clip: Clip; guess: Kind }): JSX.Element {
  const isRight = guess === kindOf(clip);
  return (
    <p class={`verdict ${isRight ? "right" : "wrong"}`} role="status">
      <b>
        {isRight ? "Right" : "Wrong"}: it was a {kindOf(clip)}.
      </b>
      {kindOf(clip) === "bot" && <code>{withoutMemory(clip.player)}</code>}
      <small>
        <a href={`#/replay/${encodeURIComponent(clip.replay)}`}>{clip.replay}</a>, from{" "}
        {clock(clip.first, TICKS_PER_SECOND)}
      </small>
    </p>
  );
}
