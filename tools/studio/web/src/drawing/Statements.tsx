import type { JSX } from "preact";
import type { Diagram, Edit } from "../generated/drawing";
import type { NewElement } from "./editor";
import { Field } from "./Field";
import { attribute } from "./items";
import type { DrawingSession } from "./session";

/** The attributes that are shown even when they are not written. Emptying the first deletes the statement. */
const USUAL: Record<string, string[]> = {
  do: ["action"],
  assign: ["location", "expr"],
  data: ["id", "expr"],
  raise: ["event"],
  send: ["event", "delay"],
  log: ["expr"],
  if: ["cond"],
  elseif: ["cond"],
  invoke: ["src"],
  foreach: ["array", "item"],
};

/** Reads a statement as the drawing writes it: `hp = 3`, `send tired after 2s`, or else an action. */
export function readStatement(line: string): NewElement {
  const [, tag = "", rest = ""] = /^(raise|send|cancel|log|if|elseif)\s+([^=\s].*)$/s.exec(line) ?? [];
  const [, event, delay] = (tag === "send" && /^(\S+)\s+after\s+(.+)$/s.exec(rest)) || [];
  const [, location, expr = ""] = /^([^\s=!<>(+*/-]+)\s*=(?!=)\s*(.*)$/s.exec(line) ?? [];
  const of = (tag: string, values: Record<string, string>): NewElement => ({ tag, attributes: Object.entries(values) });
  if (event && delay) return of("send", { event, delay });
  if (tag) return of(tag, { [USUAL[tag]?.[0] ?? "sendid"]: rest });
  if (line === "else") return of("else", {});
  return location ? of("assign", { location, expr }) : of("do", { action: line });
}

interface Props {
  session: DrawingSession;
  diagram: Diagram;
  title: string;
  /** The numbers of their elements. */
  statements: number[];
  /** The edit that adds a typed line. */
  add(line: string): Edit;
  hint?: string;
}

/** A list of a chart's statements or variables, with a field that adds another. */
export function Statements({ session, diagram, title, statements, add, hint }: Props): JSX.Element {
  return (
    <fieldset class="statements">
      <legend>{title}</legend>
      {statements.map((element, index) => (
        <Statement key={element} session={session} diagram={diagram} element={element} after={statements[index - 1]} />
      ))}
      <Field
        session={session}
        label={title}
        value=""
        hint={hint ?? "add an action"}
        adds
        edit={(line) => (line ? add(line) : null)}
      />
    </fieldset>
  );
}

type StatementProps = Pick<Props, "session" | "diagram"> & { element: number; after: number | undefined };

function Statement({ session, diagram, element, after }: StatementProps): JSX.Element | null {
  const own = diagram.elements[element];
  if (!own) return null;
  const written = own.attributes.map(([name]) => name).filter((name) => !name.includes(":"));
  const usual = (USUAL[own.tag] ?? []).filter((name) => !written.includes(`${name}expr`));
  const names = [...new Set([...usual.filter((name) => name !== "expr" || !own.text), ...written])];
  const edit = (name: string, value: string): Edit => {
    if (value === "" && name === names[0]) return { type: "delete", element };
    return own.tag === "data" && name === "id"
      ? { type: "rename", element, name: value }
      : { type: "set", element, name, value };
  };
  const button = (label: string, sign: string, edit: Edit): JSX.Element => (
    <button
      type="button"
      aria-label={`${label} this ${own.tag}`}
      title={label}
      onClick={() => session.edit(() => edit)}
    >
      {sign}
    </button>
  );
  return (
    <div class={`statement ${own.tag}`}>
      <div class="values">
        {!["do", "data", "assign"].includes(own.tag) && <small>{own.tag}</small>}
        {names.map((name) => (
          <Field
            key={name}
            session={session}
            label={`${own.tag} ${name}`}
            hint={name}
            value={attribute(own, name)}
            isName={own.tag === "data" && name === "id"}
            edit={(value) => edit(name, value)}
          />
        ))}
        {(own.text || own.tag === "script") && (
          <Field
            session={session}
            label={own.tag}
            value={own.text}
            edit={(text) => ({ type: "setText", element, text })}
          />
        )}
      </div>
      {after !== undefined &&
        button("Bring forward", "↑", { type: "move", element, slot: { before: after }, at: null })}
      {button("Delete", "✕", { type: "delete", element })}
      {["if", "foreach"].includes(own.tag) && (
        <Statements
          session={session}
          diagram={diagram}
          title="Then"
          statements={own.children}
          add={(line) => ({ type: "add", slot: { inside: element }, ...readStatement(line) })}
        />
      )}
    </div>
  );
}
