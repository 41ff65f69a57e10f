import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Scene } from "../../generated/dungeon";
import type { GamePage } from "../page";
import { spritesReady } from "./cast";
import { Delve } from "./Delve";
import { Painter } from "./painter";
import "./dungeon.css";

const STANDOFF: Scene = {
  rows: ["##....##..", "........#.", "..........", "#..##.....", "#........#"],
  things: [
    { name: "Trap", cell: { x: 5, y: 2 } },
    { name: "Fountain", cell: { x: 6, y: 4 } },
  ],
  figures: [
    [4, 1],
    [6, 2],
    [2, 4],
    [7, 3],
  ].map(([x = 0, y = 0], seat) => ({ seat, cell: { x, y }, life: 5 + seat })),
  graves: [],
  living: [true, true, true, true],
  full: [8, 8, 8, 8],
  turn: null,
  round: 1,
  cues: [],
};

function Cover(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    void spritesReady.then(() => pen && new Painter().paint(pen, STANDOFF, 0.3, null));
  }, []);
  return (
    <div class="dungeon-cover" role="img" aria-label="Four meet by torchlight">
      <canvas ref={canvas} width={990} height={576} />
    </div>
  );
}

export const dungeon: GamePage = {
  title: "Last Light",
  engine: "Tuple centres",
  Cover,
  View: Delve,
  hasSecrets: true,
  starring: (frame) => frame.agents[0]?.id ?? null,
};
