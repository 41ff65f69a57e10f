import { xml } from "@codemirror/lang-xml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const ELEMENTS = {
  state: "id initial",
  parallel: "id",
  final: "id",
  history: "id type",
  transition: "event cond target type",
  onentry: "",
  onexit: "",
  datamodel: "",
  data: "id expr",
  assign: "location expr",
  do: "action",
  if: "cond",
  elseif: "cond",
  else: "",
  raise: "event",
  send: "event delay id",
  cancel: "sendid",
  log: "label expr",
  invoke: "src id",
  param: "name expr",
};

/** AgentSpeak and reactions, which both descend from Prolog. It does for maps and tables too. */
function clauses(comment: string): Extension {
  const start = [
    { regex: new RegExp(`${comment}.*`), token: "comment" },
    { regex: /\/\*/, token: "comment", next: "remark" },
    { regex: /"(?:[^"\\]|\\.)*"?|'[^']*'/, token: "string" },
    { regex: /\d+(?:\.\d+)?/, token: "number" },
    { regex: /[+-]?[!?]{1,2}[a-z][\w.]*\w|@\w+|<-|:-|\b(?:reaction|not|if|else|for|while)\b/, token: "keyword" },
    { regex: /\.?[a-z]\w*(?:\.[a-z]\w*)*(?=\()/, token: "tag" },
    { regex: /[A-Z_]\w*/, token: "attribute" },
    { regex: /\w+/, token: null },
  ];
  const remark = [
    { regex: /.*?\*\//, token: "comment", next: "start" },
    { regex: /.*/, token: "comment" },
  ];
  return StreamLanguage.define({
    ...simpleMode({ start, remark }),
    languageData: { commentTokens: { line: comment } },
  });
}

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: [tags.string, tags.attributeValue], color: "var(--yes)" },
  { tag: [tags.number, tags.bool, tags.character], color: "#ffd58a" },
  { tag: [tags.keyword, tags.atom], color: "var(--accent)" },
  { tag: [tags.tagName, tags.propertyName], color: "var(--cool)" },
  { tag: tags.attributeName, color: "#d7b4ff" },
]);

export function languageOf(file: string): Extension {
  const elements = Object.entries(ELEMENTS).map(([name, all]) => ({
    name,
    attributes: all.split(" ").filter(Boolean),
  }));
  const languages: Record<string, () => Extension> = {
    scxml: () => xml({ elements }),
    xml: () => xml(),
    toml: () => StreamLanguage.define(toml),
    rsp: () => clauses("%"),
  };
  return [(languages[file.split(".").at(-1) ?? ""] ?? (() => clauses("//")))(), syntaxHighlighting(COLOURS)];
}
