import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

const require = createRequire(import.meta.url);
const [oniguruma, textmate] = [require("vscode-oniguruma"), require("vscode-textmate")];
const { contributes } = require("../package.json");

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
/** Stands for VS Code's own grammar, into which that of trees is put. */
const XML = { scopeName: "text.xml", patterns: [{ begin: "<!--", end: "-->", name: "comment.block.xml" }] };
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    scope === XML.scopeName ? XML : require(`../${contributes.grammars.find((it) => it.scopeName === scope).path}`),
  getInjections: (scope) => contributes.grammars.filter((it) => it.injectTo?.includes(scope)).map((it) => it.scopeName),
});

/** Each token's text with its innermost scope, and how many rules are still open at the end. */
async function tokenize(scope, text) {
  const [grammar, tokens] = [await registry.loadGrammar(scope), []];
  let stack = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const read = grammar.tokenizeLine(line, stack);
    tokens.push(...read.tokens.map((it) => [line.slice(it.startIndex, it.endIndex), it.scopes.at(-1)]));
    stack = read.ruleStack;
  }
  return { tokens, open: stack.depth - 1 };
}

async function colours(scope, text, wanted) {
  const { tokens } = await tokenize(scope, text);
  const found = Object.keys(wanted).map((word) => [word, tokens.find((token) => token[0] === word)?.[1]]);
  assert.deepEqual(Object.fromEntries(found), wanted);
}

test("a chart's expressions are code, and its other values are not", () =>
  colours(
    "text.scxml",
    `<state id="Café"><!-- cond="x" --><transition event="hit" cond="health &lt; 2.5 &amp;&amp; In('Idle')"/>
     <log label="a + b" expr='_event.name == "é"'/><script>var größe = true // sure</script></state>`,
    {
      state: "entity.name.tag.xml",
      Café: "entity.name.type.state",
      ' cond="x" ': "comment.block.xml",
      hit: "string.quoted.xml",
      health: "variable.other",
      "&lt;": "keyword.operator",
      2.5: "constant.numeric",
      In: "entity.name.function",
      "'Idle'": "string.quoted",
      "a + b": "string.quoted.xml",
      _event: "variable.language",
      '"é"': "string.quoted",
      größe: "variable.other",
      "// sure": "comment.line",
    },
  ));

test("a quote that is not closed yet spoils only its own line", () =>
  colours("text.scxml", `<transition cond="In('A\n<final id="End"/>`, {
    final: "entity.name.tag.xml",
    End: "entity.name.type.state",
  }));

test("a tree's scripts and keys are code, and other XML is left alone", () =>
  colours(
    "text.xml",
    `<a code="{before}"/>\n<BehaviorTree ID="T"><Walk to="{@home}" pace="slow {x}" _skipIf="n < 3"/></BehaviorTree>\n<b code="{after}"/>`,
    {
      '<a code="{before}"/>': "text.xml",
      Walk: "entity.name.tag.xml",
      "@home": "variable.other",
      "slow {x}": "string.quoted.xml",
      3: "constant.numeric",
      '<b code="{after}"/>': "text.xml",
    },
  ));

test("AgentSpeak has goals, internal actions and variables", () =>
  colours("source.agentspeak", `@flee +!run(To) : hp(H) & not safe <- .print("// \\" no"); !hide. // why`, {
    "@flee": "entity.name.tag.label",
    "+!": "keyword.control.goal",
    run: "entity.name.function.goal",
    To: "variable.other",
    hp: "entity.name.type",
    not: "keyword.control",
    ".print": "support.function",
    '"// \\" no"': "string.quoted.double",
    "// why": "comment.line.double-slash",
  }));

test("ReSpecT has primitives, guards and helpers", () =>
  colours("source.respect", `reaction(out(step(Who)), completion, (rd_all('50%', L), hurt(Who, 7))). % why`, {
    reaction: "keyword.control",
    out: "support.function",
    completion: "constant.language",
    rd_all: "support.function",
    "'50%'": "string.quoted.single",
    hurt: "entity.name.function",
    Who: "variable.other",
    "% why": "comment.line.percentage",
  }));

test("no rule is left open at the end of a shipped brain", async () => {
  for (const [scope, file] of [
    ["text.scxml", "brawler/assets/enemy.scxml"],
    ["text.xml", "brawler/assets/hood.xml"],
    ["source.agentspeak", "rts/assets/commander.asl"],
    ["source.respect", "dungeon/assets/arena.rsp"],
  ]) {
    const { tokens, open } = await tokenize(
      scope,
      readFileSync(new URL(`../../../games/${file}`, import.meta.url), "utf8"),
    );
    assert.equal(open, 0, file);
    assert.ok(new Set(tokens.map((token) => token[1])).size > 6, file);
  }
});

test("a folder's settings cannot name the command", () => {
  const scopes = Object.values(contributes.configuration.properties).map((setting) => setting.scope);
  assert.deepEqual(scopes, ["machine"]);
});
