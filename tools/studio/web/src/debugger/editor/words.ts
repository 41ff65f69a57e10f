import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { HostDeclaration, Role } from "../../generated/core";
import type { Document } from "./documents";

const WORD = /^[\w.]*$/;

function signature({ parameters, gives }: HostDeclaration): string {
  return (
    (parameters.length > 0 ? `(${parameters.map(({ name }) => name).join(", ")})` : "") + (gives ? `: ${gives}` : "")
  );
}

function offered(offers: HostDeclaration[], roles: Role[] | null): Completion[] {
  const fitting = offers.filter(({ role }) => !roles || roles.includes(role));
  return fitting.map((offer) => ({
    label: offer.name,
    detail: `${signature(offer)} ${offer.role}`,
    info: offer.about,
  }));
}

/** A word as AgentSpeak spells it. */
function inPlans(offer: HostDeclaration): HostDeclaration {
  const { role, name } = offer;
  if (role === "event") return { ...offer, name: name.replaceAll(".", "_") };
  return (role === "function" || role === "query") && !name.includes(".") ? { ...offer, name: `host.${name}` } : offer;
}

/** After `<` a node, inside a tag its ports, and inside a value what a script may read. */
function inTree(offers: HostDeclaration[], before: string): Completion[] {
  const nodes = offers.map((it) => (it.role === "event" ? { ...it, name: `on_${it.name.replaceAll(".", "_")}` } : it));
  if (/<\w*$/.test(before)) {
    return offered(nodes, ["action", "fact", "function", "event", "leaf", "decorator", "control"]);
  }
  const tag = [...before.matchAll(/<(\w+)/g)].at(-1)?.[1];
  const ports = nodes.find(({ name }) => name === tag)?.parameters ?? [];
  const attribute = /(\w+)="[^"]*$/.exec(before)?.[1];
  if (!attribute) return ports.map(({ name, kind }) => ({ label: name, detail: kind }));
  const choices = ports.find(({ name }) => name === attribute)?.choices ?? [];
  return choices.length > 0 ? choices.map((label) => ({ label })) : offered(offers, ["fact", "function"]);
}

/** The events that tell a chart how its running actions have ended. */
function endings(offers: HostDeclaration[]): Completion[] {
  const running = offers.filter(({ runs }) => runs);
  return running.flatMap(({ name }) => ["done", "failed"].map((end) => ({ label: `${name}.${end}`, detail: "event" })));
}

/** The ids that a chart gives to elements of these kinds. */
function declared(text: string, kinds: string): Completion[] {
  const found = text.matchAll(new RegExp(`<(${kinds})\\s[^>]*?\\bid="([^"]+)"`, "g"));
  return [...found].map(([, detail, label = ""]) => ({ label, detail }));
}

function fitting({ file, text, offers }: Document, before: string): Completion[] {
  const callee = /([\w.]+)\([^()]*'[\w.]*$/.exec(before)?.[1];
  const choices = offers.find(({ name }) => name === callee)?.parameters.flatMap((each) => each.choices) ?? [];
  if (choices.length > 0) return choices.map((label) => ({ label }));
  if (file.endsWith(".asl")) return offered(offers.map(inPlans), null);
  if (file.endsWith(".xml")) return inTree(offers, before);
  if (!file.endsWith(".scxml")) return offered(offers, null);

  const [, attribute, value = ""] = /(\w+)="([^"]*)$/.exec(before) ?? [];
  if (attribute === "target" || attribute === "initial" || callee === "In")
    return declared(text, "state|parallel|final|history");
  if (attribute === "event") return [...offered(offers, ["event"]), ...endings(offers)];
  if (attribute === "action" && !value.includes("(")) return offered(offers, ["action"]);
  if (!attribute || attribute === "id" || attribute === "type") return [];
  return [
    ...offered(offers, ["fact", "function"]),
    ...declared(text, "data"),
    { label: "timeInState", detail: "seconds" },
  ];
}

/** Completes the host's words, and says what one means when it is pointed at. */
export function hostWords(document: Document): Extension {
  const complete = (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(/[\w.]*/);
    if (!word || (word.text === "" && !context.explicit) || /^\d/.test(word.text)) return null;
    const before = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
    return { from: word.from, options: fitting(document, before), validFor: WORD };
  };
  const explain = hoverTooltip(({ state }, at) => {
    const word = state.wordAt(at);
    const name = word && state.sliceDoc(word.from, word.to);
    const offer = document.offers.find((each) => each.name.split(".").at(-1) === name);
    if (!word || !offer) return null;
    const dom = window.document.createElement("p");
    dom.textContent = `${offer.name}${signature(offer)}. ${offer.about}`;
    return { pos: word.from, end: word.to, create: () => ({ dom }) };
  });
  return [EditorState.languageData.of(() => [{ autocomplete: complete }]), explain];
}
