import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Problem } from "../generated/core";
import { Choice } from "../shell/Choice";
import { useLive } from "../shell/live";
import { remembered } from "../shell/settings";
import type { Studio, UpdateOf } from "../shell/studio";
import { dialsOf, examples } from "./examples";
import { FORMS, type Kind, taskOf, type Values } from "./forms";
import { type LabGame, ofProgram, ofShipped } from "./games";
import { Outcome } from "./Outcome";
import { typedFor, valuesIn } from "./typed";
import "./lab.css";

const chosenKind = remembered<string>("lab.kind", "tournament");
const chosenGame = remembered<string>("lab.game", "trainer");

export function Lab({ studio, home }: { studio: Studio; home: UpdateOf<"home"> }): JSX.Element {
  const games = [...(home.program ? [ofProgram(home.program)] : []), ...home.games.map(ofShipped)];
  const chosen = useLive(chosenGame);
  const game = games.find(({ label }) => label === chosen) ?? games[0];
  return (
    <main class="lab">
      {game && <JobForm studio={studio} games={games} game={game} problem={home.programProblem} />}
      <Outcome line={studio.lab} />
    </main>
  );
}

interface JobFormProps {
  studio: Studio;
  games: LabGame[];
  game: LabGame;
  /** What is wrong with the folder's `cunning.toml`. */
  problem: Problem | null;
}

function JobForm({ studio, games, game, problem }: JobFormProps): JSX.Element {
  const [named, typed] = [useLive(chosenKind), useMemo(() => typedFor(game.name), [game.name])];
  useLive(typed);
  const kind = (named in FORMS ? named : "tournament") as Kind;
  const isPossible = kind !== "calibrate" || dialsOf(game).length > 0;
  const fields = isPossible ? FORMS[kind].fields : [];
  const current = (): Values => ({ ...examples(game), ...valuesIn(typed) });
  const values = current();
  const edit = (name: string, text: string): void => typed.set(JSON.stringify({ ...valuesIn(typed), [name]: text }));
  const reset = (): void => {
    const others = Object.entries(valuesIn(typed)).filter(([name]) => fields.every((field) => field.name !== name));
    typed.set(JSON.stringify(Object.fromEntries(others)));
  };
  const run = (event: Event): void => {
    event.preventDefault();
    try {
      studio.lab.run(taskOf(kind, game.name, current()), game.command);
    } catch (error) {
      studio.lab.refuse((error as Error).message);
    }
  };
  const open = async ({ currentTarget: { files } }: { currentTarget: HTMLInputElement }): Promise<void> => {
    if (files?.[0]) edit("text", await files[0].text());
  };

  return (
    <form onSubmit={run}>
      <nav aria-label="Job">
        {Object.keys(FORMS).map((name) => (
          <button type="button" key={name} aria-pressed={name === kind} onClick={() => chosenKind.set(name)}>
            {name}
          </button>
        ))}
      </nav>
      <p>{FORMS[kind].about}</p>
      <Choice label="Game" choice={chosenGame} among={games.map(({ label }) => label)} />
      {problem && (
        <p role="note">
          This folder's game cannot be chosen. cunning.toml{problem.excerpt && `:${problem.excerpt.line}`}:{" "}
          {problem.message}
        </p>
      )}
      {!isPossible && (
        <p role="note">No brain of {game.label} has a number option, so there is nothing to calibrate.</p>
      )}
      {fields.map(({ name, label, isList }) => {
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
      {game.command && (
        <p role="note" class="command">
          Run starts this command in the studio's folder: <code>{JSON.stringify(game.command)}</code>
        </p>
      )}
      <footer>
        <button type="submit" class="button primary" disabled={!isPossible}>
          Run
        </button>
        <button type="button" disabled={fields.every(({ name }) => !(name in valuesIn(typed)))} onClick={reset}>
          Reset
        </button>
      </footer>
      <details>
        <summary>The brains of {game.label}</summary>
        {game.brains.map(({ name, summary: about, options }) => (
          <p key={name}>
            <b>{name}</b> {about} {options.length > 0 && `Options: ${options.join(", ")}.`}
          </p>
        ))}
      </details>
    </form>
  );
}
