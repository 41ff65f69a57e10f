import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { TunableValue } from "../../generated/core";
import { rangeOf } from "./view";

const NUMBER = /^[+-]?\d[\d_]*(\.\d+)?(e[+-]?\d+)?/i;
const MOST_SHOWN = 400;

interface Props {
  figures: TunableValue[];
  view: EditorView;
  save: () => void;
}

/** A slider for each number of a rules file. It edits the text as it moves, and saves when it is let go. */
export function Sliders({ figures, view, save }: Props): JSX.Element {
  const [sought, seek] = useState("");
  const shown = figures.filter(({ key }) => key.toLowerCase().includes(sought.trim().toLowerCase()));
  return (
    <div class="sliders">
      <input
        type="search"
        aria-label="Find a value"
        placeholder={`Find one of ${figures.length} values`}
        onInput={({ currentTarget }) => seek(currentTarget.value)}
      />
      <div>
        {shown.slice(0, MOST_SHOWN).map((figure) => (
          <Slider key={figure.key} figure={figure} view={view} save={save} />
        ))}
        {shown.length > MOST_SHOWN && <p class="quiet">And {shown.length - MOST_SHOWN} more.</p>}
      </div>
    </div>
  );
}

/** The part of a figure's legal range that is near enough to its value to be worth a slider. */
function reachOf({ value, least, most, isWhole }: TunableValue): { least: number; most: number } {
  const reach = Math.max(4 * Math.abs(value), isWhole ? 10 : 1);
  return { least: Math.max(least, -reach), most: Math.min(most, reach) };
}

function Slider({ figure, view, save }: Omit<Props, "figures"> & { figure: TunableValue }): JSX.Element {
  // A range that follows the value would run from under the hand.
  const range = useRef(reachOf(figure));
  if (figure.value < range.current.least || figure.value > range.current.most) range.current = reachOf(figure);
  const { least, most } = range.current;
  const digits = figure.isWhole ? 0 : Math.min(10, Math.max(1, 2 - Math.floor(Math.log10(most - least || 1))));
  const { from } = rangeOf(view.state.doc, figure.at);
  const written = (): string => NUMBER.exec(view.state.sliceDoc(from, from + 40))?.[0] ?? "";
  const value = Number(written().replaceAll("_", "") || figure.value);
  const move = (to: number): void => {
    const insert = figure.isWhole || !Number.isInteger(to) ? String(to) : to.toFixed(1);
    if (!written()) return;
    view.dispatch({
      changes: { from, to: from + written().length, insert },
      selection: { anchor: from },
      scrollIntoView: true,
    });
  };
  return (
    <label>
      <span title={figure.key}>{figure.key}</span>
      <input
        type="range"
        aria-label={figure.key}
        min={Math.ceil(least * 10 ** digits) / 10 ** digits}
        max={most}
        step={1 / 10 ** digits}
        value={value}
        onInput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
        onChange={save}
      />
      <data value={value}>{value}</data>
    </label>
  );
}
