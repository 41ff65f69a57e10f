import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../shell/live";
import type { GamePage, ViewProps } from "./page";

function SceneAsText({ studio }: ViewProps): JSX.Element {
  return <pre class="plain">{JSON.stringify(useLive(studio.frame)?.scene, null, 2)}</pre>;
}

/** For a game that has no page yet. It shows the scene as text, so that the game can be watched and debugged. */
export function plainPage(name: string): GamePage {
  return {
    title: name,
    engine: "No page yet",
    Cover: () => null,
    View(props) {
      useLayoutEffect(() => (props.activity === "replay" ? undefined : props.studio.start(name, [], [])), []);
      return <SceneAsText {...props} />;
    },
    isWatchOnly: true,
    starring: (frame, shown) => (frame.agents.find((agent) => agent.id === shown) ?? frame.agents[0])?.id ?? null,
  };
}
