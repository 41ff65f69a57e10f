import type { JSX } from "preact";
import { pageOf } from "../games";
import type { GameInfo } from "../generated/core";
import type { UpdateOf } from "./studio";
import "./home.css";

export function Home({ home }: { home: UpdateOf<"home"> }): JSX.Element {
  return (
    <main class="home">
      <h1>
        Opponents that play fair <em>and explain themselves.</em>
      </h1>
      <div class="games">
        {home.games.map((game) => (
          <GameCard key={game.name} game={game} />
        ))}
      </div>
      <div class="shelves">
        <section>
          <h2>Your files</h2>
          {home.files.length > 0 ? (
            <>
              <p>
                These are in <b>{home.folder}</b>. Save one while a game runs, and it takes effect at once.
              </p>
              <ul class="files">
                {home.files.map((file) => (
                  <li key={file}>{file}</li>
                ))}
              </ul>
            </>
          ) : (
            <>
              <p>Write a game's rules and brains into a folder, and edit them while you play.</p>
              <pre>{`cunning new ${home.games[0]?.name} my\ncd my\ncunning studio`}</pre>
            </>
          )}
        </section>
        <section>
          <h2>Replays</h2>
          {home.replays.length === 0 && <p>None yet. Press Save replay during a match, and it will be here.</p>}
          <ul class="replays">
            {home.replays.map(({ name, modified }) => (
              <li key={name}>
                <a href={`#/replay/${encodeURIComponent(name)}`}>{name}</a>
                <time>{new Date(modified * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}</time>
              </li>
            ))}
          </ul>
        </section>
      </div>
    </main>
  );
}

function GameCard({ game }: { game: GameInfo }): JSX.Element {
  const page = pageOf(game.name);
  return (
    <article class="card">
      <page.Cover />
      <div class="about">
        <span class="engine">{page.engine}</span>
        <h2>{page.title}</h2>
        <p>{game.summary}</p>
        <nav>
          {!page.isWatchOnly && (
            <a class="button primary" href={`#/play/${game.name}`}>
              Play
            </a>
          )}
          <a class="button" href={`#/watch/${game.name}`}>
            Watch them think
          </a>
          {page.Quiz && (
            <a class="button" href={`#/guess/${game.name}`}>
              Person or bot?
            </a>
          )}
        </nav>
      </div>
    </article>
  );
}
