import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Activity, GamePage, ViewProps } from "../games/page";
import { useLive } from "./live";
import { folderValues } from "./remembered";
import type { Studio } from "./studio";

interface Props {
  studio: Studio;
  activity: Activity;
  game: string;
  page: GamePage;
}

/** A game's own view. It knows only its own menus, so it is begun afresh when those no longer fit the match. */
export function GameView({ studio, activity, game, page }: Props): JSX.Element {
  const [attempt, setAttempt] = useState(0);
  const [match, refused] = [useLive(studio.match), useLive(studio.starts.refused)];
  const again = (): void => setAttempt((before) => before + 1);
  // The view has put its menu away for a match that never came.
  useLayoutEffect(
    () => studio.starts.refused.watch((start) => start?.seats.includes("person") && !start.isAutomatic && again()),
    [],
  );
  const reset = (): void => {
    folderValues.resetChoices(game);
    again();
  };
  // A fork of the demonstration behind a menu is shown as a replay's is, with no menu.
  const isBehindMenu = activity === "play" && !studio.starts.current?.seats.includes("person");
  const shown = match?.isFork && isBehindMenu ? "replay" : activity;
  return (
    <>
      <div class="game">
        <Appearing key={`${shown} ${attempt}`} page={page} studio={studio} activity={shown} />
      </div>
      {refused && !match && (
        <nav class="unstarted" aria-label="No match">
          <b>The match could not start.</b>
          <button type="button" onClick={again}>
            Try again
          </button>
          <button type="button" onClick={reset}>
            Use the usual settings
          </button>
        </nav>
      )}
    </>
  );
}

function Appearing({ page, ...props }: ViewProps & { page: GamePage }): JSX.Element {
  const { starts } = props.studio;
  useState(() => {
    starts.isAutomatic = true;
  });
  // This runs after the view's own effects, in which it asks for its first match.
  useLayoutEffect(() => {
    starts.isAutomatic = false;
  }, []);
  return <page.View {...props} />;
}
