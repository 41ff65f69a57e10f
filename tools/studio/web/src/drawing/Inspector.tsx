import type { ComponentChildren, JSX } from "preact";
import type { Diagram, Item, NodeKind } from "../generated/drawing";
import { Field } from "./Field";
import { attribute, elementOf, isState } from "./items";
import { readStatement, Statements } from "./Statements";
import type { DrawingSession } from "./session";

const STATE_KINDS = {
  state: "State",
  parallel: "Parallel",
  final: "Final",
  history: "History",
  deepHistory: "Deep history",
};
const CONDITIONS = {
  _skipIf: "Skips the node if this holds.",
  _while: "Skips the node unless this holds, and halts it when this no longer does.",
  _successIf: "Succeeds at once if this holds.",
  _failureIf: "Fails at once if this holds.",
  _onSuccess: "Runs after the node has succeeded.",
  _onFailure: "Runs after the node has failed.",
  _onHalted: "Runs after the node has been halted.",
  _post: "Runs after the node has succeeded or failed.",
};

interface Props {
  session: DrawingSession;
  diagram: Diagram;
  palette: NodeKind[];
  item: Item;
}

/** The fields of the selected item. */
export function Inspector(props: Props): JSX.Element {
  const { diagram, item } = props;
  if (diagram.language === "tree") return item.kind === "root" ? <Trees {...props} /> : <NodeFields {...props} />;
  if (item.kind === "transition") return <TransitionFields {...props} />;
  return isState(item) ? <StateFields {...props} /> : <Block {...props} tag="datamodel" title="Variables" />;
}

function Row({ label, about, children }: { label: string; about?: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="row" title={about}>
      <span>{label}</span>
      {children}
    </div>
  );
}

type AttributeProps = Props & { name: string; label?: string; hint?: string; about?: string };

function Attribute({ session, diagram, item, name, label = name, hint, about }: AttributeProps): JSX.Element {
  return (
    <Row label={label} about={about}>
      <Field
        session={session}
        label={label}
        hint={hint}
        value={attribute(elementOf(diagram, item), name)}
        edit={(value) => ({ type: "set", element: item.element, name, value })}
      />
    </Row>
  );
}

function Name({ session, diagram, item, from }: Props & { from: string }): JSX.Element {
  return (
    <Row label="Name">
      <Field
        session={session}
        label="Name"
        isName
        value={attribute(elementOf(diagram, item), from)}
        edit={(name) => ({ type: "rename", element: item.element, name })}
      />
    </Row>
  );
}

function Kind({ session, item, kind, kinds }: Props & { kind: string; kinds: [string, string][] }): JSX.Element {
  return (
    <Row label="Kind">
      <select
        aria-label="Kind"
        value={kind}
        onChange={({ currentTarget: { value } }) =>
          session.edit(() => ({ type: "setKind", element: item.element, kind: value }))
        }
      >
        {kinds.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Row>
  );
}

function childrenNamed(diagram: Diagram, item: Item, tag: string): number[] {
  return elementOf(diagram, item).children.filter((child) => diagram.elements[child]?.tag === tag);
}

/** What an `onentry`, an `onexit` or a `datamodel` holds. */
function Block({ session, diagram, item, tag: block, title }: Props & { tag: string; title: string }): JSX.Element {
  const statements = childrenNamed(diagram, item, block).flatMap((child) => diagram.elements[child]?.children ?? []);
  const variable = (line: string): ReturnType<typeof readStatement> => {
    const [, id = "", expr] = /^([^=]*?)\s*(?:=\s*(.*))?$/s.exec(line) ?? [];
    return { tag: "data", attributes: Object.entries(expr ? { id, expr } : { id }) };
  };
  const [read, hint] = block === "datamodel" ? [variable, "add one: name = value"] : [readStatement, undefined];
  return (
    <Statements
      {...{ session, diagram, title, statements, hint }}
      add={(line) => ({ type: "addToBlock", element: item.element, block, ...read(line) })}
    />
  );
}

function StateFields(props: Props): JSX.Element {
  const { session, diagram, item } = props;
  const isHistory = item.kind === "history" || item.kind === "deepHistory";
  return (
    <>
      <Name {...props} from="id" />
      <Kind {...props} kind={item.kind} kinds={Object.entries(STATE_KINDS)} />
      {!isHistory && <Block {...props} tag="onentry" title="↘ On entry" />}
      {!isHistory && <Block {...props} tag="onexit" title="↗ On exit" />}
      {childrenNamed(diagram, item, "datamodel").length > 0 && <Block {...props} tag="datamodel" title="Variables" />}
      {item.hasRoom && (
        <Statements
          {...{ session, diagram }}
          title="⊞ Runs"
          hint="add a chart's or a tree's file"
          statements={childrenNamed(diagram, item, "invoke")}
          add={(src) => ({ type: "add", slot: { inside: item.element }, tag: "invoke", attributes: [["src", src]] })}
        />
      )}
    </>
  );
}

function TransitionFields(props: Props): JSX.Element {
  const { session, diagram, item } = props;
  const [own, { element }] = [elementOf(diagram, item), item];
  return (
    <>
      <Attribute {...props} name="event" label="Event" hint="none: it is always tried" />
      <Attribute {...props} name="cond" label="Guard" hint="none" />
      <Attribute {...props} name="target" label="Target" hint="none: it stays" />
      <Statements
        {...{ session, diagram }}
        title="Actions"
        statements={own.children}
        add={(line) => ({ type: "add", slot: { inside: element }, ...readStatement(line) })}
      />
      <label class="tick" title="If its target is inside its state, that state is not left and entered again.">
        <input
          type="checkbox"
          checked={attribute(own, "type") === "internal"}
          onChange={({ currentTarget: { checked } }) =>
            session.edit(() => ({ type: "set", element, name: "type", value: checked ? "internal" : "" }))
          }
        />
        Internal
      </label>
    </>
  );
}

function Trees({ session }: Props): JSX.Element {
  const add = (): unknown =>
    session.edit(() => ({ type: "add", slot: { inside: 0 }, tag: "BehaviorTree", attributes: [] }));
  return (
    <p>
      <button type="button" onClick={add}>
        Add another tree
      </button>
    </p>
  );
}

function NodeFields(props: Props): JSX.Element {
  const { diagram, palette, item } = props;
  if (item.kind === "tree") return <Name {...props} from="ID" />;
  const own = elementOf(diagram, item);
  const isSubtree = item.kind === "subtree";
  const name = attribute(own, "ID") || own.tag;
  const kind = palette.find((it) => it.name === name && (it.kind === "subtree") === isSubtree);
  const isLeaf = (it: NodeKind | Item): boolean => it.kind === "action" || it.kind === "condition";
  const alike = palette.filter((it) => it.kind !== "subtree" && isLeaf(it) === isLeaf(item)).map((it) => it.name);
  const isShownElsewhere = (name: string): boolean => ["name", "ID", "_at"].includes(name) || name in CONDITIONS;
  const written = own.attributes.map(([name]) => name).filter((name) => !isShownElsewhere(name));
  const ports = [
    ...new Set([...(kind?.ports.map((port) => port.name) ?? []), ...(isSubtree ? ["_autoremap"] : []), ...written]),
  ];
  const condition = ([name, about]: [string, string]): JSX.Element => (
    <Attribute key={name} {...props} name={name} about={about} />
  );
  const isWritten = ([name]: [string, string]): boolean => attribute(own, name) !== "";
  return (
    <>
      <Name {...props} from="name" />
      {isSubtree ? (
        <Attribute {...props} name="ID" label="Tree" />
      ) : (
        <Kind {...props} kind={name} kinds={[...new Set([...alike, name])].map((it) => [it, it])} />
      )}
      {kind?.about && <p class="quiet">{kind.about}</p>}
      {ports.map((port) => {
        const about = kind?.ports.find((it) => it.name === port)?.about;
        return <Attribute key={`${name} ${port}`} {...props} name={port} hint={about} about={about} />;
      })}
      {isSubtree && (
        <Field
          session={props.session}
          label="Add a port"
          hint="add a port: name = {entry}"
          value=""
          adds
          edit={(line) => {
            const [, name, value] = /^(.+?)\s*=\s*(.+)$/s.exec(line) ?? [];
            return name && value ? { type: "set", element: item.element, name, value } : null;
          }}
        />
      )}
      {Object.entries(CONDITIONS).filter(isWritten).map(condition)}
      <details>
        <summary>Conditions and scripts</summary>
        {Object.entries(CONDITIONS)
          .filter((it) => !isWritten(it))
          .map(condition)}
      </details>
    </>
  );
}
