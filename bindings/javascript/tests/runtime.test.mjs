import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { CunningError, Handle, Runtime, Term, Vocabulary } from "cunning";
import * as small from "cunning/charts-and-trees";
import { readFolder } from "cunning/node";
import * as layouts from "../dist/layouts.js";

const WATCH = `<scxml>
  <state id="Calm">
    <transition cond="alert" target="Wary"/>
  </state>
  <state id="Wary"><onentry><do action="shout('halt')"/></onentry></state>
</scxml>`;

function watch(alert, shout, Host = Runtime) {
  const runtime = new Host(
    new Vocabulary().fact("alert: boolean", "", alert).action("shout(what: 'help' | 'halt')", "", shout),
  );
  runtime.load("watch.scxml", WATCH);
  runtime.spawn(1, "ann", "watch.scxml");
  return runtime;
}

test("an exception comes back with the brain's file and line, and the agent goes on", () => {
  const [cause, said] = [new RangeError("no eyes"), []];
  let isBlind = true;
  const alert = () => {
    if (isBlind) throw cause;
    return true;
  };
  const runtime = watch(alert, (_, what) => said.push(what));
  assert.throws(
    () => runtime.step(1),
    (error) => {
      assert.ok(error instanceof CunningError && error.cause === cause);
      assert.deepEqual([error.status, error.file, error.line], ["callbackFailed", "watch.scxml", 3]);
      return /no eyes/.test(error.message);
    },
  );
  isBlind = false;
  runtime.step(1);
  assert.deepEqual([said, runtime.isIn(1, "Wary"), runtime.fault(1)], [["halt"], true, null]);
});

test("a function that gives the wrong type, or calls its runtime, is an error", () => {
  for (const given of [undefined, "yes", Promise.resolve(true)])
    assert.throws(
      () =>
        watch(
          () => given,
          () => {},
        ).step(1),
      { status: "callbackFailed", line: 3 },
    );
  const runtime = watch(
    () => true,
    () => runtime.despawn(1),
  );
  assert.throws(
    () => runtime.step(1),
    ({ cause, line }) => cause.status === "inCallback" && line === 5,
  );
  assert.deepEqual(runtime.agents(), [1]);
});

test("mistakes are thrown, and change nothing", () => {
  const runtime = watch(
    () => false,
    () => {},
  );
  assert.throws(() => runtime.reload("watch.scxml", WATCH.replace("alert", "alart")), { line: 3, message: /alert/ });
  assert.throws(() => runtime.load("a\0b.scxml", WATCH), { status: "badText" });
  assert.throws(() => runtime.spawn(2, "\ud800", "watch.scxml"), { status: "badText" });
  for (const agent of [-1, 0.5, "2", undefined])
    assert.throws(() => runtime.spawn(agent, "bob", "watch.scxml"), TypeError);
  for (const seconds of [Number.NaN, -1, undefined])
    assert.throws(() => runtime.step(seconds), { status: "badArgument" });
  assert.throws(() => runtime.restore(new Uint8Array([1, 2, 3])), { status: "refused" });
  assert.throws(() => runtime.attachStudio("Watch", "4748"), /--attach web/);
  assert.throws(() => new Runtime(new Vocabulary().fact("alert(", "")), /signature/);
  const ring = [];
  ring.push(ring);
  assert.throws(() => runtime.adopt(1, new Term("go", ring)), /64 levels/);
  const shared = Array(2000).fill(Array(2000).fill(Array(2000).fill(0)));
  assert.throws(() => runtime.adopt(1, new Term("go", shared)), /1000000 parts/);
  runtime.step(1);
  assert.deepEqual([runtime.agents(), runtime.doing(1)], [[1], "Calm"]);
  runtime.dispose();
  assert.throws(() => runtime.step(1), { status: "badHandle" });
});

test("brains nested as deeply as is allowed do not overflow the stack", () => {
  const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);
  const files = {
    "sum.scxml": (depth) =>
      `<scxml><state id="A"><onentry><log expr="${nested("1 + (", "1", ")", depth)}"/></onentry></state></scxml>`,
    "tree.xml": (depth) =>
      `<root BTCPP_format="4"><BehaviorTree ID="A">${nested("<Inverter>", "<AlwaysSuccess/>", "</Inverter>", depth)}</BehaviorTree></root>`,
    "term.asl": (depth) => `!go. +!go <- .print(${nested("f(", "1", ")", depth)}).`,
    "rule.asl": (depth) => `down(0). down(N) :- N > 0 & down(N - 1) & N > 0. !go. +!go : down(${depth}).`,
  };
  for (const [name, text] of Object.entries(files))
    for (let depth = 1; depth < 20_000; depth = Math.ceil(depth * 1.5)) {
      const runtime = new Runtime(new Vocabulary());
      try {
        runtime.load(name, text(depth));
        runtime.spawn(1, "deep", name);
        runtime.step(1);
      } catch (error) {
        assert.ok(error.status === "refused" && depth > 20, `${name} at ${depth}: ${error}`);
      }
      runtime.dispose();
    }
});

test("a crowd is stepped from arrays", () => {
  const runtime = watch(undefined, undefined);
  const far = 2 ** 40 + 1;
  runtime.spawn(far, "bob", "watch.scxml");
  runtime.explain(far);
  const { actions, reports } = runtime.stepCrowd(1, [1, far], Float64Array.of(0, 1));
  assert.deepEqual(
    actions.map(({ agent, word, phase, arguments: given }) => [agent, word, phase, given[0]]),
    [[far, 0, "start", 1]],
  );
  assert.match(JSON.stringify(reports.find(({ kind }) => kind === "decided").details), /Calm -> Wary/);
  assert.throws(() => runtime.stepCrowd(1, [1, far], Float64Array.of(0)), { status: "badArgument" });
});

test("a running action is finished from outside, and tickets are drawn", () => {
  const calls = [];
  const dig = (call) => {
    calls.push(call);
    return "running";
  };
  const words = new Vocabulary()
    .runningAction("dig()", "", dig)
    .fact("alert: boolean", "", () => false)
    .choice("target");
  const runtime = new Runtime(words);
  runtime.loadAll({
    "dig.scxml": `<scxml><datamodel><data id="boss" expr="null"/></datamodel>
      <state id="Dig"><onentry><do action="dig()"/></onentry><transition event="dig.done" target="Rest"/></state><state id="Rest"/></scxml>`,
    "aim.toml": "[target]\nfoe = { when = 'alert' }",
  });
  runtime.spawn(1, "ann", ["dig.scxml", "aim.toml"], { parameters: { boss: new Handle(9) } });
  runtime.catchUp();
  assert.ok(runtime.finish(1, calls[0].id));
  runtime.step(1);
  assert.deepEqual([runtime.isIn(1, "Rest"), runtime.finish(1, calls[0].id)], [true, false]);
  runtime.restore(runtime.save(), [[9, 10]]);
  assert.deepEqual(runtime.variable(1, "boss"), new Handle(10));
  const tickets = [
    { option: "foe", name: "orc" },
    { option: "foe", name: "imp", facts: { alert: true } },
  ];
  assert.deepEqual([runtime.choose(1, "target", tickets), runtime.choose(1, "target", [])], ["imp", null]);
});

test("the command replays a recording, and checks a brain against the manifest", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "cunning-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const cunning = (...words) =>
    execFileSync(process.env.CUNNING_BIN, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const runtime = watch(
    () => true,
    () => {},
  );
  runtime.record("Watch");
  runtime.step(1);
  writeFileSync(join(folder, "watch.recording"), runtime.recording());
  assert.match(cunning("why", "watch.recording", "--tick", "60"), /Calm -> Wary/);
  writeFileSync(join(folder, "host.json"), runtime.manifest());
  writeFileSync(join(folder, "watch.scxml"), WATCH.replace("halt", "hlat"));
  assert.throws(
    () => cunning("check", "--host", "host.json", "watch.scxml"),
    ({ stdout, stderr }) => /halt/.test(stdout + stderr),
  );
});

test("a folder's file may have a byte-order mark, and is refused by name if it is not UTF-8", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "cunning-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [path, plans] = [join(folder, "cook.asl"), '!go.\r\n+!go <- .print("café").'];
  writeFileSync(path, `\ufeff${plans}`);
  const runtime = new Runtime(new Vocabulary());
  runtime.loadAll(readFolder(folder));
  runtime.spawn(1, "cook", "cook.asl");
  assert.match(runtime.step(1)[0].text, /café$/);
  writeFileSync(path, plans, "latin1");
  assert.throws(() => readFolder(folder), { status: "badText", file: "cook.asl" });
});

test("the small build runs charts, and names an engine that it lacks", () => {
  const runtime = watch(
    () => true,
    () => {},
    small.Runtime,
  );
  runtime.step(1);
  assert.equal(runtime.doing(1), "Wary");
  assert.throws(() => runtime.load("plans.asl", "!go."), { status: "refused", message: /asl/ });
});

test("each layout has the header's fields, in order", () => {
  const header = readFileSync(new URL("../../c/include/cunning.h", import.meta.url), "utf8").replace(/\/\/.*/g, "");
  const scalars = { uint64_t: "u64", double: "f64", float: "f32", bool: "bool", int32_t: "i32" };
  const structs = new Map(Object.entries(layouts).map(([name, layout]) => [`Cunning${name}`, layout]));
  for (const [name, { fields }] of structs) {
    const [, body] = new RegExp(`struct ${name} \\{([^}]*)\\}`).exec(header);
    const declared = [...body.matchAll(/(\w+) (\*[ *\w]*?)?\b(\w+)(?:\[(\w+)\])?;/g)].map(
      ([, type, isPointer, field, count]) => {
        if (isPointer) return [field, "u32"];
        if (count)
          return [
            field,
            Number(new RegExp(`#define ${count} (\\d+)`).exec(header)?.[1] ?? count) * (type === "double" ? 8 : 4),
          ];
        return [field, scalars[type] ?? structs.get(type)?.size ?? "u32"];
      },
    );
    assert.deepEqual(
      Object.entries(fields).map(([field, kind]) => [field, kind.size ?? kind]),
      declared,
      name,
    );
  }
});
