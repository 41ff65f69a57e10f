import type { JSX } from "preact";
import type { GameInfo } from "../generated/core";
import { Choice } from "../shell/Choice";
import { Live, useLive } from "../shell/live";
import { ProblemCard } from "../shell/ProblemList";
import { remembered } from "../shell/settings";
import type { Studio } from "../shell/studio";
import { Findings } from "./Findings";
import { FORMS, type Kind, suggestions, taskOf, type Values } from "./forms";
import "./lab.css";

const chosenKind = remembered<string>("lab.kind", "tournament");
const chosenGame = remembered<string>("lab.game", "trainer");
/** What was typed for each game. It outlasts a visit to a replay. */
const typed = new Live<Record<string, Values>>({});

export function Lab({ studio, games }: { studio: Studio; games: GameInfo[] }): JSX.Element | null {
  const [named, gameName, edits] = [useLive(chosenKind), useLive(chosenGame), useLive(typed)];
  const { isRunning, done, expected, summary, html, problems } = useLive(studio.lab.state);
  const kind = (named in FORMS ? named : "tournament") as Kind;
  const game = games.find(({ name }) => name === gameName) ?? games[0];
  if (!game) return null;
  const values = { ...suggestions(game), ...edits[game.name] };
  const edit = (name: string, text: string): void =>
    typed.set({ ...typed.value, [game.name]: { ...typed.value[game.name], [name]: text } });
  const run = (event: Event): void => {
    event.preventDefault();
    try {
      studio.lab.run(taskOf(kind, game.name, { ...suggestions(game), ...typed.value[game.name] }));
    } catch (error) {
      studio.lab.refuse((error as Error).message);
    }
  };
  const open = async ({ currentTarget: { files } }: { currentTarget: HTMLInputElement }): Promise<void> => {
    if (files?.[0]) edit("text", await files[0].text());
  };

  return (
    <main class="lab">
      <form onSubmit={run}>
        <nav aria-label="Job">
          {Object.keys(FORMS).map((name) => (
            <button type="button" key={name} aria-pressed={name === kind} onClick={() => chosenKind.set(name)}>
              {name}
            </button>
          ))}
        </nav>
        <p>{FORMS[kind].about}</p>
        <Choice label="Game" choice={chosenGame} among={games.map(({ name }) => name)} />
        {FORMS[kind].fields.map(({ name, label, isList }) => {
          const bound = { id: `lab-${name}`, value: values[name] ?? "", spellcheck: false };
          return (
            <label key={name} for={bound.id}>
              <small>{label}</small>
              {isList ? (
                <textarea
                  {...bound}
                  rows={Math.min(22, bound.value.split("\n").length + 1)}
                  onInput={({ currentTarget }) => edit(name, currentTarget.value)}
                />
              ) : (
                <input {...bound} onInput={({ currentTarget }) => edit(name, currentTarget.value)} />
              )}
            </label>
          );
        })}
        {kind === "experiment" && <input type="file" accept=".toml" aria-label="Open an experiment" onChange={open} />}
        <footer>
          <button type="submit" class="button primary">
            Run
          </button>
          <button type="button" disabled={!isRunning} onClick={() => studio.lab.stop()}>
            Stop
          </button>
        </footer>
        <details>
          <summary>The brains of {game.name}</summary>
          {game.brains.map(({ name, summary: about, options }) => (
            <p key={name}>
              <b>{name}</b> {about}{" "}
              {options.length > 0 && `Options: ${options.map((option) => option.name).join(", ")}.`}
            </p>
          ))}
        </details>
      </form>
      <div class="outcome">
        {isRunning && (
          <p class="progress" role="status">
            {expected > 0 ? <progress value={done} max={expected} /> : <progress />} {done}
            {expected > 0 && ` of ${expected}`} matches
          </p>
        )}
        {problems.map((problem) => (
          <ProblemCard key={JSON.stringify(problem)} problem={problem} />
        ))}
        {summary && <Findings summary={summary} html={html} />}
        {!isRunning && !summary && problems.length === 0 && (
          <p class="stopped">
            Choose a job, and press Run. It uses this folder's rules and brains, and keeps every match in lab.db, so a
            stopped job goes on from where it was.
          </p>
        )}
      </div>
    </main>
  );
}
