import type { JSX } from "preact";
import type { Edit, Entry, Value } from "../../generated/drawing";
import { short } from "../../minds/lottery/numbers";
import { Field } from "../Field";
import type { DrawingSession } from "../session";
import { CurveEditor } from "./CurveEditor";
import type { Dragged } from "./chances";
import { type Curve, keysOf, readCurve, withKind } from "./curves";
import { entriesOf, spelt, typedValue, valueAt } from "./values";

const KINDS = ["linear", "power", "logistic", "points"];

interface Props {
  session: DrawingSession;
  path: string[];
  value: Value;
  /** For the selected agent. */
  standing: { value: number; input: number } | undefined;
  dragged: Dragged | null;
  drag(dragged: Dragged | null): void;
}

/** A number or an expression of the file. Emptying it removes its key. */
export function KeyField(
  props: Pick<Props, "session" | "path"> & { value: Value | undefined; hint?: string },
): JSX.Element {
  const { session, path, value, hint } = props;
  const isText = ["question", "when", "needs", "input"].includes(path.at(-1) ?? "");
  return (
    <Field
      {...{ session, hint }}
      label={path.join(" ")}
      value={spelt(value)}
      edit={(text) =>
        text ? { type: "setKey", path, value: isText ? text : typedValue(text) } : { type: "removeKey", path }
      }
    />
  );
}

/** The least edits that make a written curve into another. A key that is written stays so, even with its usual value. */
function curveEdits(path: string[], written: Entry[], curve: Curve): Edit[] {
  const [before, wanted] = [readCurve(written), keysOf(curve)];
  const set = (value: Value, ...keys: string[]): Edit => ({ type: "setKey", path: [...path, ...keys], value });
  if (curve.kind === "points" && before.kind === "points" && curve.points.length === before.points.length) {
    const isMoved = (index: number): boolean => String(curve.points[index]) !== String(before.points[index]);
    return curve.points.flatMap((point, index) => (isMoved(index) ? set(point, "points", String(index)) : []));
  }
  const isSameKind = curve.kind === before.kind;
  for (const { key } of written.filter(({ key }) => isSameKind && key in curve))
    wanted[key] = curve[key as keyof Curve];
  const dropped = written.filter(({ key }) => !isSameKind && !(key in wanted));
  return [
    ...Object.entries(wanted).flatMap(([key, value]) => (value === valueAt(written, key) ? [] : set(value, key))),
    ...dropped.map(({ key }): Edit => ({ type: "removeKey", path: [...path, key] })),
  ];
}

export function Factor({ session, path, value, standing, dragged, drag }: Props): JSX.Element {
  const [written, name] = [entriesOf(value), path.at(-1) ?? ""];
  const curve = written && (dragged?.path.join("\n") === path.join("\n") ? dragged.curve : readCurve(written));
  const change = async (curve: Curve, isDone: boolean): Promise<void> => {
    const own = { path, curve };
    drag(own);
    if (!isDone) return;
    // It is saved when it is let go, as a slider of the rules is.
    const isMade = await session.edit(() => {
      const drawing = session.drawn.value?.drawing;
      return curveEdits(
        path,
        entriesOf(valueAt(drawing?.type === "table" ? drawing.entries : [], ...path)) ?? [],
        curve,
      );
    });
    if (isMade) session.probe.documents.save(session.document);
    if (!session.isBusy.value) drag(null);
  };
  const isWorthShowing = standing && !Number.isNaN(standing.value) && typeof value !== "number";
  return (
    <div class={`factor ${curve ? "curved" : ""}`}>
      <b title={name}>{name}</b>
      {curve ? (
        <KeyField session={session} path={[...path, "input"]} value={curve.input} />
      ) : (
        <KeyField {...{ session, path, value }} />
      )}
      <data value={standing?.value}>{isWorthShowing && `×${short(standing.value)}`}</data>
      <button
        type="button"
        aria-label={`Delete ${path.join(" ")}`}
        title="Delete this factor"
        onClick={() => session.edit(() => ({ type: "removeKey", path }))}
      >
        ✕
      </button>
      {curve && (
        <>
          <select
            aria-label={`Kind of ${path.join(" ")}`}
            value={curve.kind}
            onChange={({ currentTarget }) => change(withKind(curve, currentTarget.value), true)}
          >
            {KINDS.map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </select>
          <CurveEditor
            name={path.slice(1).join(" ")}
            curve={curve}
            input={standing?.input ?? Number.NaN}
            change={change}
          />
        </>
      )}
    </div>
  );
}
