import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Edit, Entry, Value } from "../../generated/drawing";
import type { DebugView } from "../../generated/lottery";
import { short } from "../../minds/lottery/numbers";
import { useLive } from "../../shell/live";
import { panelRest } from "../../shell/settings";
import type { Studio } from "../../shell/studio";
import { mindsOf } from "../agent";
import { Field } from "../Field";
import type { DrawingSession } from "../session";
import { type Dragged, type LastDraw, type Standing, standings } from "./chances";
import { Factor, KeyField } from "./Factor";
import { entriesOf, factorsOf, lotteriesOf, optionsOf, tableOf, typedValue, valueAt } from "./values";
import "./weights.css";

interface Props {
  studio: Studio;
  session: DrawingSession;
  entries: Entry[];
}

/** The selected agent's last draw of each lottery. They are kept here, since a reload makes the agent forget them. */
function useLastDraws(
  { probe, document }: DrawingSession,
  agent: unknown,
  view: DebugView | undefined,
): Map<string, LastDraw> {
  const [running, setRunning] = useState<{ text: string; entries: Entry[] } | null>(null);
  useLayoutEffect(() => {
    const text = document.running;
    void probe.drawings.draw(document.file, text).then((answer) => {
      if (answer?.drawing?.type === "table") setRunning({ text, entries: answer.drawing.entries });
    });
  }, [document.running]);
  const kept = useRef({ agent, draws: new Map<string, LastDraw>() });
  if (kept.current.agent !== agent) kept.current = { agent, draws: new Map() };
  const { draws } = kept.current;
  for (const name of new Set(running?.text === document.running ? view?.draws.map((it) => it.lottery) : [])) {
    const draw = view?.draws.find(({ lottery }) => lottery === name);
    if (draw && JSON.stringify(draw) !== JSON.stringify(draws.get(name)?.draw))
      draws.set(name, { draw, lottery: valueAt(running?.entries ?? [], name) });
  }
  return draws;
}

/** A field that adds a key to a table. It refuses one that is there, whose value would be lost. */
function Adder(props: {
  session: DrawingSession;
  label: string;
  path: string[];
  taken: Entry[];
  read(line: string): [string, Value];
}): JSX.Element {
  const { session, label, path, taken, read } = props;
  const edit = (line: string): Edit | null => {
    const [key, value] = read(line);
    if (!taken.some((entry) => entry.key === key)) return key ? { type: "setKey", path: [...path, key], value } : null;
    session.refuse(`there is a \`${key}\` already`);
    return null;
  };
  const isName = path.length < 2;
  return (
    <Field
      {...{ session, edit, isName }}
      label={[label, ...path].join(" ")}
      hint={isName ? label : `${label}: name = value`}
      value=""
      adds
    />
  );
}

/** Each lottery's options and factors, with the chances that the selected agent would have by them. */
export function WeightsTable({ studio, session, entries }: Props): JSX.Element {
  const update = useLive(studio.mind, panelRest());
  const views = mindsOf(update).flatMap(({ engine, state }) => (engine === "lottery" ? (state as DebugView) : []));
  const view = views.find(({ file }) => file === session.document.file);
  const [draws, [dragged, drag]] = [useLastDraws(session, update?.agent, view), useState<Dragged | null>(null)];
  const [cursor, mistake, host] = [useLive(session.cursor), useLive(session.mistake), useRef<HTMLDivElement>(null)];
  const starts = lotteriesOf(entries).flatMap((lottery) =>
    [lottery, ...optionsOf(lottery.value)].map(({ at = 0 }) => at),
  );
  const lineEnd = session.view.state.doc.lineAt(Math.min(cursor, session.view.state.doc.length)).to;
  const selected = Math.max(-1, ...starts.filter((at) => at <= lineEnd));
  useLayoutEffect(() => {
    if (session.view.hasFocus) host.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <div class="weights" ref={host} inert={mistake !== null}>
      {lotteriesOf(entries).map(({ key: name, value }) => {
        const [last, keys] = [draws.get(name), entriesOf(value) ?? []];
        const all = last ? standings(name, value, last, view?.curves ?? [], dragged) : [];
        return (
          <section key={name} aria-label={name}>
            <Settings session={session} name={name} keys={keys} />
            <table>
              <thead>
                <tr>
                  <th>Option</th>
                  <th>Factors</th>
                  <th>Chance</th>
                </tr>
              </thead>
              <tbody>
                {optionsOf(value).map((option) => (
                  <Option
                    key={option.key}
                    {...{ session, option, dragged, drag }}
                    path={[name, option.key]}
                    isSelected={option.at === selected}
                    tickets={all.filter((standing) => standing.option === option.key)}
                  />
                ))}
              </tbody>
            </table>
            <footer>
              <Adder
                session={session}
                label="add an option"
                path={[name]}
                taken={keys}
                read={(key) => [key, tableOf({ base: 1 })]}
              />
              <small>
                {!last &&
                  (view
                    ? "The chances come with its next draw."
                    : "Select an agent that uses this file to see its chances.")}
                {all.some(({ chance }) => Number.isNaN(chance)) &&
                  "Only the game can work that edit out: save, and see its next draw."}
              </small>
            </footer>
          </section>
        );
      })}
      <section>
        <Adder
          session={session}
          label="add a lottery"
          path={[]}
          taken={entries}
          read={(key) => [key, tableOf({ question: `Which ${key}?` })]}
        />
      </section>
    </div>
  );
}

function Settings({ session, name, keys }: { session: DrawingSession; name: string; keys: Entry[] }): JSX.Element {
  const path = [name, "pick"];
  return (
    <header>
      <h2>{name}</h2>
      <KeyField session={session} path={[name, "question"]} value={valueAt(keys, "question")} hint="question" />
      <select
        aria-label={`How ${name} picks`}
        value={valueAt(keys, "pick") === "best" ? "best" : "random"}
        onChange={({ currentTarget: { value } }) => session.edit(() => ({ type: "setKey", path, value }))}
      >
        <option value="random">draws</option>
        <option value="best">picks the best</option>
      </select>
      {["floor", "cutoff", "inertia"].map((key) => (
        <span key={key}>
          {key} <KeyField session={session} path={[name, key]} value={valueAt(keys, key)} hint="0" />
        </span>
      ))}
    </header>
  );
}

interface OptionProps {
  session: DrawingSession;
  option: Entry;
  path: string[];
  isSelected: boolean;
  tickets: Standing[];
  dragged: Dragged | null;
  drag(dragged: Dragged | null): void;
}

function Option({ session, option, path, isSelected, tickets, dragged, drag }: OptionProps): JSX.Element {
  const keys = entriesOf(option.value) ?? [];
  const addCurve = (): Edit => {
    const facts = session.document.offers.filter(({ role, gives }) => role === "fact" && gives === "number");
    const input = facts.find(({ name }) => valueAt(keys, name) === undefined)?.name ?? "level";
    const key = valueAt(keys, input) === undefined ? input : `${input}${keys.length}`;
    return { type: "setKey", path: [...path, key], value: tableOf({ input, low: 1, high: 2 }) };
  };
  const readFactor = (line: string): [string, Value] => {
    const [, key = "", value = "1"] = /^([^=]*?)\s*(?:=\s*(.*))?$/s.exec(line) ?? [];
    return [key, typedValue(value)];
  };
  const own = { when: ["when"], needs: ["needs"], cooldown: ["cooldown", "seconds"] };
  const shown = Object.entries(own).filter(([key, rest]) => key === "when" || valueAt(keys, ...rest) !== undefined);
  return (
    <tr aria-current={isSelected} onFocusIn={() => isSelected || session.moveCursor(option.at ?? 0)}>
      <th scope="row">
        {option.key}
        <button
          type="button"
          aria-label={`Delete ${path.join(" ")}`}
          title="Delete this option"
          onClick={() => session.edit(() => ({ type: "removeKey", path }))}
        >
          ✕
        </button>
      </th>
      <td>
        {shown.map(([key, rest]) => (
          <div key={key} class="factor">
            <i>{key}</i>
            <KeyField session={session} path={[...path, ...rest]} value={valueAt(keys, ...rest)} hint="always" />
          </div>
        ))}
        {factorsOf(option.value).map(({ key, value }) => (
          <Factor
            key={key}
            {...{ session, value, dragged, drag }}
            path={[...path, key]}
            standing={tickets[0]?.factors.get(key)}
          />
        ))}
        <div class="factor">
          <button
            type="button"
            class="link"
            aria-label={`Add a curve to ${path.join(" ")}`}
            onClick={() => session.edit(addCurve)}
          >
            add a curve
          </button>
          <Adder session={session} label="add a factor" path={path} taken={keys} read={readFactor} />
        </div>
      </td>
      <td>
        {tickets.map(({ name, chance, weight, blocked }) => (
          <p
            key={name}
            class="chance"
            style={{ "--share": chance || 0 }}
            title={blocked ?? `Its weight is ${short(weight)}.`}
          >
            {name !== option.key && <small>{name} </small>}
            {blocked === null ? (
              <output>{Number.isNaN(chance) ? "?" : `${short(100 * chance)}%`}</output>
            ) : (
              <s>ruled out</s>
            )}
          </p>
        ))}
      </td>
    </tr>
  );
}
