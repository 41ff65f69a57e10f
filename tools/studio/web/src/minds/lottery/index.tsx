import type { JSX } from "preact";
import { placeText } from "../../debugger/place";
import type { Board, DebugView, Draw, Odds } from "../../generated/lottery";
import type { EngineView, MindProps } from "../engines";
import "./lottery.css";

export const lottery: EngineView = {
  View: LotteryView,
  caption: (state) => (state as DebugView).commitments[0]?.[1] ?? "",
  blocked: null,
  chosen: "Last draws",
};

function LotteryView({ state }: MindProps): JSX.Element {
  const { file, level, abilities, boards, draws, commitments } = state as DebugView;
  return (
    <div class="lottery">
      <section>
        <h3>
          Level {level} <small>{file}</small>
        </h3>
        <p class="abilities">
          {abilities.map(([name, isHeld]) => (isHeld ? <b key={name}>{name}</b> : <s key={name}>{name}</s>))}
        </p>
      </section>
      {boards.map((board) => (
        <BoardView key={board.title} board={board} />
      ))}
      {draws.length === 0 && <section class="quiet">Its draws show here from the next one on.</section>}
      {[...draws]
        .sort((a, b) => b.lottery.localeCompare(a.lottery))
        .map((draw) => (
          <DrawView
            key={draw.lottery}
            draw={draw}
            isLatest={draw === draws[0]}
            isKept={commitments.some(([name]) => name === draw.lottery)}
          />
        ))}
    </div>
  );
}

function BoardView({
  board: {
    title,
    rows: [heading, ...rows],
  },
}: {
  board: Board;
}): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      <table>
        <tr>
          {heading?.map(([text]) => (
            <th key={text}>{text}</th>
          ))}
        </tr>
        {rows.map((row) => (
          <tr>
            {row.map(([text, bar]) => (
              <td class={bar === null ? "" : "measured"} style={{ "--share": bar ?? 0 }}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </table>
    </section>
  );
}

function DrawView({ draw, isLatest, isKept }: { draw: Draw; isLatest: boolean; isKept: boolean }): JSX.Element {
  return (
    <section class={`draw ${isLatest ? "latest" : ""}`} aria-label={draw.lottery}>
      <h3>
        {draw.lottery} <small>{isKept ? "committed" : draw.question}</small>
      </h3>
      {draw.tickets.map((odds, index) => (
        <Ticket key={odds.name} odds={odds} hasWon={index === draw.winner} />
      ))}
    </section>
  );
}

function short(value: number): string {
  return value >= 100
    ? value.toFixed(0)
    : value < 0.001 && value > 0
      ? value.toExponential(0)
      : String(Number(value.toPrecision(2)));
}

function Ticket({
  odds: { name, chance, blocked, factors, readings, source },
  hasWon,
}: {
  odds: Odds;
  hasWon: boolean;
}): JSX.Element {
  const told = (read: Odds["readings"]): string =>
    read.map((reading) => `\n${reading.name} = ${reading.value}`).join("");
  return (
    <div class={`ticket ${hasWon ? "won" : ""}`} title={placeText(source) + told(readings)}>
      <span class="odds" style={{ "--share": chance }}>
        <b>{name}</b> {blocked === null && `${short(chance * 100)}%`}
      </span>
      <span class="factors">
        {blocked !== null && <code>{blocked}</code>}
        {factors
          .filter(({ share }) => share > 0.02)
          .map(({ name, value, share, readings }) => (
            <span
              key={name}
              class={value < 1 ? "down" : "up"}
              title={`${Math.round(share * 100)}% of the push${told(readings)}`}
              style={{ "--share": share }}
            >
              {name} ×{short(value)}
            </span>
          ))}
      </span>
    </div>
  );
}
