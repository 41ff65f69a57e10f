import type { ComponentChildren, JSX } from "preact";
import type { Scene } from "../../generated/deathmatch";
import { WinRate } from "../../shell/Adaptive";
import { Choice } from "../../shell/Choice";
import { useLive } from "../../shell/live";
import type { Activity } from "../page";
import {
  adaptive,
  COUNTS,
  count,
  LINE_UPS,
  lineUp,
  MAPS,
  map,
  picked,
  SKILLS,
  sensitivity,
  skill,
  withoutMemory,
} from "./choices";
import { Name, ranked } from "./Hud";

const KEYS = [
  ["W A S D", "move"],
  ["Mouse", "aim, fire, and second fire"],
  ["Space", "jump, and again at the top"],
  ["Shift", "dodge"],
  ["1–9", "weapons, or the wheel"],
  ["G", "throw a weapon away"],
  ["Tab", "scores"],
  ["Esc", "pause"],
];

const OPPONENTS: Record<string, string> = {
  mixed: "One opponent in three learns what works on you, and remembers it for your next visit.",
  learners: "Every opponent learns what works on you, and remembers it. They begin as raw recruits.",
  stock: "Sound, scripted opponents that never learn.",
  adaptive: "Scripted opponents, whose skill is set before each match to give you the share of wins that you ask for.",
  classic: "The published learner, with its 112 fixed cases.",
};

export function Keys(): JSX.Element {
  const level = useLive(sensitivity);
  return (
    <>
      <ul class="keys">
        {KEYS.map(([key, use]) => (
          <li key={key}>
            <kbd>{key}</kbd> {use}
          </li>
        ))}
      </ul>
      <label class="sensitivity">
        <small>Mouse speed</small>
        <input
          type="range"
          min={1}
          max={15}
          step={0.5}
          value={level}
          onInput={({ currentTarget }) => sensitivity.set(currentTarget.valueAsNumber)}
        />
      </label>
    </>
  );
}

export function MapChoice({ activity }: { activity: Activity }): JSX.Element {
  const file = useLive(picked(activity));
  if (file)
    return (
      <button type="button" title="Go back to the shipped maps" onClick={() => picked(activity).set(null)}>
        {file.name} ✕
      </button>
    );
  const pick = async ({ currentTarget }: { currentTarget: HTMLInputElement }): Promise<void> => {
    const chosen = currentTarget.files?.[0];
    if (chosen) picked(activity).set({ name: chosen.name, text: await chosen.text() });
  };
  return (
    <>
      <Choice label="Map" choice={map(activity)} among={MAPS} />
      <label class="button own">
        Open .map
        <input type="file" accept=".map" onChange={pick} />
      </label>
    </>
  );
}

export function Briefing({ begin }: { begin: () => void }): JSX.Element {
  const kind = useLive(lineUp);
  return (
    <section class="screen" aria-label="Briefing">
      <h1>Gut Feeling</h1>
      <p>{OPPONENTS[kind]}</p>
      <Keys />
      <nav>
        <Choice label="Opponents" choice={lineUp} among={LINE_UPS} />
        <Choice label="How many" choice={count} among={COUNTS} />
        {kind === "adaptive" ? (
          <WinRate adaptive={adaptive} />
        ) : (
          <Choice label="Skill" choice={skill("play")} among={SKILLS} />
        )}
        <MapChoice activity="play" />
      </nav>
      <button type="button" class="button primary" onClick={begin}>
        Fight
      </button>
    </section>
  );
}

interface BoardProps {
  title: string;
  scene: Scene;
  names: string[];
  seats: string[];
  children?: ComponentChildren;
}

export function Scoreboard({ title, scene, names, seats, children }: BoardProps): JSX.Element {
  return (
    <section class="screen board" aria-label="Scores">
      <h1>{title}</h1>
      <table>
        <tr>
          <th colSpan={2} />
          <th>Frags</th>
          <th>Deaths</th>
        </tr>
        {ranked(scene).map(([{ score }, seat]) => (
          <tr key={seat}>
            <th>
              <Name seat={seat} names={names} />
            </th>
            <th>{withoutMemory(seats[seat] ?? "").replace(":skill=", ", skill ")}</th>
            <td>{score.frags}</td>
            <td>{score.deaths}</td>
          </tr>
        ))}
      </table>
      {children}
    </section>
  );
}
