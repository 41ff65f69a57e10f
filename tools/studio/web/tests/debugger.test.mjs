import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

async function open(game) {
  studio = await openStudio(browser, game, { width: 1200, height: 700 });
  page = studio.page;
}

async function scrub(tick) {
  await page.getByLabel("Time", { exact: true }).fill(String(tick));
  await studio.shows(tick);
  await page.evaluate(() => document.activeElement.blur());
}

/** Seed 1 of a game, paused at a tick. */
async function replay(game, tick, ...set) {
  await open(game);
  studio.cunning("match", game, "--record", "r.replay", ...set.flatMap((change) => ["--set", change]));
  await studio.go("replay/r.replay");
  await studio.press("Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await scrub(tick);
}

const brawl = (tick) => replay("brawler", tick, "tick_limit=1800");
const editor = (file) => page.getByLabel(`Text of ${file}`);
const select = (name) => page.getByLabel("Characters").getByRole("button", { name, exact: true }).click();

test("the tutorial: find the stroll, ask why, keep it as a test, mend it and see the difference", async () => {
  await brawl(1);
  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Wander");
  await page.getByLabel("If", { exact: true }).fill("behindHero");
  await studio.press("Search the match");
  await page.getByLabel("Found").getByText("3 times; the condition failed 3 times").waitFor();
  await studio.press("tick 337");
  await studio.shows(337);

  await studio.tab("Why");
  const why = page.getByRole("region", { name: "Why", exact: true });
  await why.getByText("enemy-2 chose Choose → Wander").waitFor();
  await page.getByLabel("Something that it did not do").fill("Attack");
  await page.getByRole("region", { name: "Why not" }).getByText("inRange('punch') is false").waitFor();

  await page.getByLabel("Expectation").selectOption("should not");
  await page.getByRole("textbox", { name: "choose" }).fill("Wander");
  await page.getByLabel("What it is about").fill("no strolling");
  await studio.press("Keep");
  await page.getByText("It fails now").waitFor();
  assert.match(studio.read("tests/no-strolling-1.test.toml"), /tick = 337\nagent = "enemy-2"\nshould_not = "Wander"/);
  assert.throws(
    () => studio.cunning("test", "tests"),
    ({ stdout }) => stdout.includes("0 of 1 passed"),
  );

  await why.getByRole("button", { name: "enemy.scxml:46" }).click();
  await page.locator(".cm-focused .cm-activeLine", { hasText: 'target="Wander"' }).waitFor();
  for (const _ of '<transition cond="') await page.keyboard.press("ArrowRight");
  await page.keyboard.type("!behindH");
  await page.getByLabel("Problems in the file").getByText("error on line 46").waitFor();
  await page.getByRole("option", { name: "behindHero" }).click();
  await page.keyboard.type(" &amp;&amp; ");
  await page.getByLabel("Problems in the file").getByRole("listitem").waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await page.getByText("Saved, but not in use at this tick").waitFor();

  await studio.press("Fork here");
  await page.getByText("At tick 337 enemy-2 chose Choose → Wander, and now chooses").waitFor();
  for (const name of ["Original", "Fork"]) await page.getByRole("region", { name }).locator("canvas").waitFor();
  await scrub(380);
  assert.notDeepEqual(studio.latest.frame.scene, studio.latest.frame.twin.scene);
  await studio.press("Jump to the parting");
  await studio.shows(337);
  const saved = studio.until("saved");
  await studio.press("Save replay");
  assert.match(studio.cunning("replay", (await saved).name, "--verify"), /^verified/);
  assert.match(studio.cunning("test", "tests"), /1 of 1 passed/);
  await studio.press("Leave the fork");
  await page.getByRole("region", { name: "Original" }).waitFor({ state: "detached" });
});

test("a live match is wound back by tick, decision, event and lane, and goes on from its present", async () => {
  await open("brawler");
  await studio.go("watch/brawler");
  await studio.press("4×");
  await studio.until("frame", ({ tick }) => tick > 450);
  await scrub(340);
  const { end } = studio.latest.frame;
  await select("enemy-2");
  await page.getByLabel("enemy-2's lane: Wander").waitFor();
  await page.keyboard.press("Shift+Comma");
  await studio.shows(337);
  await page.keyboard.press("Comma");
  await studio.shows(336);
  await page.keyboard.press("Shift+Period");
  await studio.shows(337);
  await studio.press("Last event");
  await studio.shows(176);
  await page.getByText("tick 176: enemy-1 is knocked down").waitFor();

  await page.locator(".track").click({ position: { x: 0, y: 27 } });
  await studio.shows(0);
  await page.getByRole("button", { name: "hero", exact: true, pressed: true }).waitFor();
  assert.equal(studio.latest.frame.end, end);
  const ran = studio.until("frame", ({ tick }) => tick > end);
  await studio.press("To now");
  await ran;
});

test("a breakpoint stops only when its condition holds, goes on to the next, and is set from the source too", async () => {
  await brawl(1);
  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Wander");
  await page.getByLabel("If", { exact: true }).fill("!behindHero");
  await page.keyboard.press("Enter");
  await studio.press("4×");
  for (const stop of ["469: enemy-2", "683: enemy-5"]) {
    await studio.press("Run");
    await page.getByText(`Stopped at tick ${stop}`).waitFor();
  }
  await page.getByText("hit 2 times; the condition failed once").waitFor();
  await studio.press("Remove");
  await studio.press("enemy.scxml:46");
  await page.locator(".cm-focused").waitFor();
  await page.keyboard.press("F9");
  await page.locator(".notes .breakpoint").waitFor();
  await studio.press("Run");
  await page.getByText("Stopped at tick 723: enemy-3").waitFor();
});

test("what it knew: the picture switches between the agent's view and the world, by keyboard", async () => {
  await replay("dungeon", 20);
  await select("Paladin");
  const seen = studio.until("frame", ({ scene }) => scene.figures.length === 1);
  await page.getByRole("tab", { name: "Mind" }).focus();
  await page.keyboard.press("ArrowRight");
  await page.getByRole("tab", { name: "Why", selected: true }).waitFor();
  await page.keyboard.press("ArrowRight");
  const { scene, tick } = await seen;
  assert.equal(tick, 20);
  await page.getByRole("row", { name: `x ${scene.figures[0].cell.x}` }).waitFor();
  const all = studio.until("frame", ({ scene }) => scene.figures.length === 4);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await all;
});

for (const [game, tick, agent, file, ...set] of [
  ["trainer", 20, "far", /weights\.toml/],
  ["rts", 200, "cyan", /\.asl/],
  ["deathmatch", 400, "amber", /behaviours\.toml/, "minutes=1"],
  ["dungeon", 20, "arena", /arena\.rsp/],
]) {
  test(`in the ${game}, why not is the command's, and leads to a highlighted line`, async () => {
    await replay(game, tick, ...set);
    await select(agent);
    await studio.tab("Why");
    await page.getByText(`${agent} chose`).first().waitFor();
    const answered = studio.until("why", ({ against }) => against.length > 0);
    await page.locator(".alternatives .blocked").first().click();
    const { not, against } = await answered;
    const printed = studio.cunning(
      "why",
      "r.replay",
      "--tick",
      String(tick),
      "--agent",
      agent,
      `--not=${not}`,
      "--json",
    );
    assert.deepEqual(JSON.parse(printed)[0].reasons, against);
    const region = page.getByRole("region", { name: "Why not" });
    await region.getByText("✕ ruled out").first().waitFor();
    await region.getByRole("button", { name: file }).first().click();
    const [name, line] = against[0].source.split(":");
    await page.locator(".cm-focused .cm-activeLine span").first().waitFor();
    assert.equal(await page.locator(".cm-activeLine").textContent(), studio.read(name).split("\n")[line - 1]);
  });
}

test("a slider edits and saves a rule, and an edit never overwrites a change on disk", async () => {
  await open("brawler");
  await studio.go("watch/brawler");
  await studio.tab("Source");
  await page.getByLabel("File", { exact: true }).selectOption("brawler.toml");
  await page.getByLabel("bodies.gravity").fill("30");
  await page.getByText("brawler.toml reloaded").waitFor();
  assert.match(studio.read("brawler.toml"), /^gravity = 30\.0 /m);

  await editor("brawler.toml").press("Control+Home");
  await page.keyboard.type("# mine, p\n");
  await studio.tab("Mind");
  const theirs = studio.edit("brawler.toml", (text) => `# theirs\n${text}`);
  await studio.tab("Source");
  await page.getByText("has changed on disk").waitFor();
  await editor("brawler.toml").getByText("# mine, p").waitFor();
  await editor("brawler.toml").press("Control+s");
  await studio.press("Load that version");
  await editor("brawler.toml").getByText("# theirs").waitFor();
  assert.equal(studio.read("brawler.toml"), theirs);
  assert.equal(studio.latest.frame.paused, false);
});

test("a person takes over a seat in a replay, beside the original", async () => {
  await brawl(200);
  await studio.press("Take over hero");
  await page.getByText("you in a seat").waitFor();
  const [x] = studio.latest.frame.scene.figures[0].position;
  await page.keyboard.press("p");
  await page.keyboard.down("ArrowLeft");
  const { scene, twin } = await studio.until("frame", ({ scene }) => scene.figures[0].position[0] < x - 2);
  await page.keyboard.up("ArrowLeft");
  assert.notEqual(twin.scene.figures[0].position[0], scene.figures[0].position[0]);
  await page.getByLabel("hero's lane: played by a person").waitFor();
  const saved = studio.until("saved");
  await studio.press("Save replay");
  assert.match(studio.cunning("replay", (await saved).name, "--verify"), /^verified/);
});

test("coverage is listed, and shown on the chart and beside the source", async () => {
  await brawl(300);
  await select("enemy-2");
  await studio.tab("Coverage");
  await page.getByLabel("Matches", { exact: true }).fill("1");
  await studio.press("Count what runs");
  await page.getByText("Counted over 1 match.").waitFor();
  await page.getByText(/acrobat.scxml 0 of \d+ ran/).waitFor();
  await studio.tab("Mind");
  for (const name of ["Wander 6×", "Kidnap never"]) await page.getByRole("button", { name }).waitFor();
  await page.getByRole("button", { name: "Wander 6×" }).click();
  await page.locator(".exits .link").click();
  await page.locator(".notes").getByText("6×", { exact: true }).first().waitFor();
});

test("a chart folds, zooms and pans by keyboard", async () => {
  await brawl(340);
  await select("enemy-2");
  const chart = page.getByLabel("The chart");
  await chart.locator("[aria-current=true]", { hasText: "Wander" }).waitFor();
  await studio.press("Fold the idle");
  await chart.getByText("Haymaker").waitFor({ state: "detached" });
  await chart.getByLabel("Inside of Attack").press("Enter");
  await chart.getByText("Haymaker").waitFor();
  for (const key of ["+", "+", "+", "ArrowRight"]) await chart.press(key);
  await page.getByText("195%").waitFor();
  await page.waitForFunction(() => document.querySelector(".viewport").scrollLeft > 0);
  assert.equal(studio.latest.frame.tick, 340);
});

test("a misspelt search or breakpoint says so, until it is typed over", async () => {
  await brawl(300);
  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Wandr");
  await studio.press("Search the match");
  await page.getByText("did you mean Wander?").waitFor();
  assert.equal(await page.getByLabel("Found").count(), 0);
  await page.getByLabel("On", { exact: true }).fill("Wander");
  await page.getByText("did you mean Wander?").waitFor({ state: "detached" });
  await page.getByLabel("If", { exact: true }).fill("(((");
  await studio.press("Add breakpoint");
  await page.getByText("expected a value").waitFor();
  await page.getByText("None. Add one above").waitFor();
});

test("Keep, as it first appears and clicked twice, writes one test that passes", async () => {
  await brawl(360);
  await select("enemy-2");
  await studio.tab("Why");
  await page.getByText("enemy-2 chose").first().waitFor();
  await page.getByRole("button", { name: "Keep", exact: true }).dblclick();
  await page.getByText("It passes now").waitFor();
  assert.match(studio.cunning("test", "tests"), /1 of 1 passed/);
});

test("a fork uses each unsaved file and writes none, and Ctrl+S saves from anywhere", async () => {
  await brawl(300);
  await studio.tab("Source");
  const files = { "brawler.toml": "# mine\n", "enemy.scxml": "<!-- mine -->\n" };
  for (const [file, text] of Object.entries(files)) {
    await page.getByLabel("File", { exact: true }).selectOption(file);
    await editor(file).press("Control+End");
    await page.keyboard.insertText(text);
  }
  await studio.press("Fork here");
  await page.getByText("brawler.toml edited (unsaved) and enemy.scxml edited (unsaved)").waitFor();
  for (const file in files) assert.doesNotMatch(studio.read(file), /mine/);
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("Control+s");
  await page.getByText("brawler.toml edited (unsaved) and enemy.scxml edited.").waitFor();
  assert.match(studio.read("enemy.scxml"), /mine/);
});

test("a breakpoint's dot stays on its line through an edit and a restart", async () => {
  await open("rts");
  await studio.go("watch/rts");
  await studio.press("Pause");
  await studio.tab("Source");
  const dot = page.locator(".notes .breakpoint");
  const plan = editor("attack.asl").locator(".cm-line", { hasText: "+!assault <- !destroy_structures" });
  // Plans without labels share a name, so this one is known by its line.
  studio.edit("attack.asl", (text) => text.replace(/^@(weak_point|press_on)\n/gm, ""));
  await studio.until("reloaded");
  await page.getByLabel("File", { exact: true }).selectOption("attack.asl");
  await plan.click();
  await page.keyboard.press("F9");
  await dot.waitFor();
  const moved = studio.until("breakpoints", ({ breakpoints }) => breakpoints[0].trigger.name === "attack.asl:18");
  studio.edit("attack.asl", (text) => `// one\n// two\n${text}`);
  await moved;
  await Promise.all([studio.until("started"), studio.restart()]);
  await page.reload();
  await studio.tab("Source");
  await page.getByLabel("File", { exact: true }).selectOption("attack.asl");
  await page.waitForFunction(() => {
    const lines = [...document.querySelectorAll(".cm-line")];
    const line = lines.find(({ textContent }) => textContent.startsWith("+!assault <- !destroy_structures"));
    const [mark, row] = [document.querySelector(".notes .breakpoint"), line].map((it) => it?.getBoundingClientRect());
    return mark && row && Math.abs(mark.y - row.y) < 8;
  });
});
