import type { JSX } from "preact";
import type { Board, DebugView } from "../../generated/lottery";
import type { EngineView, MindProps } from "../engines";
import { Ticket, Unweighed } from "./Ticket";
import "./lottery.css";

export const lottery: EngineView = {
  View: LotteryView,
  caption: (state) => ((state as DebugView).commitments[0] ?? (state as DebugView).current[0])?.[1] ?? "",
  blocked: null,
  chosen: "Last draws",
};

function LotteryView({ state }: MindProps): JSX.Element {
  const view = state as DebugView;
  const { file, level, abilities, boards, draws, curves } = view;
  const lotteries = new Set([...draws, ...curves].map(({ lottery }) => lottery));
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
      {lotteries.size === 0 && <section class="quiet">Its draws show here from the next one on.</section>}
      {[...lotteries]
        .sort((a, b) => b.localeCompare(a))
        .map((name) => (
          <LotterySection key={name} name={name} view={view} />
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

function LotterySection({ name, view }: { name: string; view: DebugView }): JSX.Element {
  const draw = view.draws.find(({ lottery }) => lottery === name);
  const [tickets, cooldowns] = [draw?.tickets ?? [], new Map(view.cooldowns)];
  const curves = view.curves.filter(({ lottery }) => lottery === name);
  const about = (id: string) => ({ cooling: cooldowns.get(id), curves: curves.filter((curve) => curve.id === id) });
  const unweighed = new Map(curves.map(({ id, option }) => [id, option]));
  for (const { id } of tickets) unweighed.delete(id);
  const best = draw?.picksBest ? Math.max(...tickets.map(({ weight }) => weight)) : null;
  const isKept = view.commitments.some(([lottery]) => lottery === name);
  return (
    <section class={`draw ${draw && draw === view.draws[0] ? "latest" : ""}`} aria-label={name}>
      <h3>
        {name} <small>{isKept ? "committed" : (draw?.question ?? "not asked yet")}</small>
      </h3>
      {tickets.map((odds, index) => (
        <Ticket key={odds.name} odds={odds} hasWon={index === draw?.winner} best={best} {...about(odds.id)} />
      ))}
      {[...unweighed].map(([id, option]) => (
        <Unweighed key={id} name={option} {...about(id)} />
      ))}
      {draw && curves.length > 0 && (
        <p class="legend">
          <span class="present">the latest input</span> <span class="weighed">the input of the last draw</span>
        </p>
      )}
    </section>
  );
}
