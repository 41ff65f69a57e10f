import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const PLAZA = join(dirname(BINARY), "examples/plaza");
const CHART = new URL("../../../../crates/runtime/examples/plaza/walker.scxml", import.meta.url);

let browser, studio, game, gameFolder;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(async () => {
  game.kill();
  await studio.close();
  rmSync(gameFolder, { recursive: true });
});

async function startGame(...words) {
  game = spawn(PLAZA, words, { cwd: gameFolder, stdio: ["ignore", "pipe", "ignore"] });
  return (await once(createInterface(game.stdout), "line"))[0].split(" ").at(-1);
}

/** The studio on a crowd that has played for four seconds. */
async function attach(...words) {
  gameFolder = mkdtempSync(join(tmpdir(), "plaza-"));
  const port = await startGame("0", ...words);
  const fill = (folder) => {
    copyFileSync(CHART, join(folder, "walker.scxml"));
    return ["--attach", port];
  };
  studio = await openStudio(browser, fill, { width: 1400, height: 850 });
  await studio.go("attach");
  await studio.until("frame", ({ tick }) => tick > 240);
  return studio.page;
}

async function goTo(tick) {
  await studio.page.getByLabel("Time", { exact: true }).fill(String(tick));
  await studio.shows(tick);
}

/** Waits until the game has heard that it is paused, and gives its last tick. */
async function rest() {
  for (let end; ; end = studio.latest.frame.end) {
    await studio.page.waitForTimeout(700);
    if (end === studio.latest.frame.end) return end;
  }
}

async function search(name) {
  await studio.tab("Stops");
  await studio.page.getByLabel("On", { exact: true }).fill(name);
  const found = studio.until("found", ({ search }) => search.isDone);
  await studio.press("Search the match");
  return (await found).search;
}

async function tryEdits() {
  const tried = studio.until("tried", ({ trial }) => trial.isDone);
  await studio.press("Try my edits on the past");
  return (await tried).trial;
}

test("any of a crowd is searched, counted, rewound and questioned after the fact, and edits are tried on its past", async () => {
  const page = await attach("300", "unstoppable");
  await page.getByText("Pausing holds only this view").waitFor();
  assert.equal(await page.getByRole("button", { name: "Fork here" }).count(), 0);
  assert.equal(studio.latest.frame.scene.dots.length, 300);

  const { hits } = await search("Flee");
  assert.ok(new Set(hits.map(({ name }) => name)).size > 8);
  const { tick, name } = hits.find((hit) => hit.tick > 30 && Number(hit.name.split("-")[1]) > 100);
  await goTo(tick);
  await page.getByLabel("Find an agent").fill(name);
  await studio.press(name);
  await studio.tab("Why");
  await page.getByText(`At tick ${tick}, ${name} chose Stroll → Flee`).waitFor();
  await goTo(tick - 1);
  await page.getByLabel("Something that it did not do").fill("Flee");
  await page.getByText(/ruled out: distanceTo\(dog\) < 4/).waitFor();
  await studio.tab("Knew");
  await page.getByRole("row", { name: "stamina not read" }).waitFor();

  await studio.tab("Coverage");
  const covered = studio.until("covered", ({ isDone }) => isDone);
  await studio.press("Count what runs");
  assert.ok((await covered).coverage.counts.find(({ part }) => part.id === "Stroll").runs >= 300);

  await studio.press("Try my edits on the past");
  await page.getByText("the brains are as they were").waitFor();
  studio.edit("walker.scxml", (text) => text.replace("&lt; 4", "&lt; 1"));
  const trial = await tryEdits();
  assert.deepEqual([trial.tried, trial.own.tick, trial.own.change.now], [300, tick, null]);
  assert.ok(trial.differing > 1 && trial.differing < 300 && trial.unknown === 0);
  await page.getByText(`At tick ${tick} ${name} chose Stroll → Flee, and would now choose nothing new`).waitFor();
  await page.getByText(`After tick ${trial.partsAt} the game would have gone another way`).waitFor();
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/trial.png` });

  studio.edit("walker.scxml", (text) => text.replace("distanceTo(dog) &lt; 1", "stamina &lt; 0"));
  assert.deepEqual((await tryEdits()).own.change, { type: "unknown", asked: "stamina", isAFact: true });
  await page.getByText(`${name} would need stamina, which was not recorded`).waitFor();
});

test("a game that offers it stops at a breakpoint, is stepped, and is forked and put back", async () => {
  const page = await attach("60");
  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Flee");
  await page.getByLabel("If", { exact: true }).fill("stamina > 50 && tick > 300");
  const stopped = studio.until("stopped");
  await studio.press("Add breakpoint");
  const { tick, name } = (await stopped).hit;
  assert.equal(await rest(), tick);
  await studio.press("Step");
  await studio.shows(tick + 1);
  assert.equal(await rest(), tick + 1);
  await studio.press("Remove");
  await studio.press("Run");
  await studio.until("frame", (frame) => frame.tick > tick + 60);

  await goTo(tick);
  const present = await rest();
  const dog = (frame) => frame.scene.layers[0].shapes[0].geometry.point.at;
  const then = dog(studio.latest.frame);
  studio.edit("walker.scxml", (text) => text.replace("&lt; 4", "&lt; 1"));
  await page.getByText("walker.scxml reloaded").waitFor();
  const parted = studio.until("forked", ({ parting }) => parting !== null);
  await studio.press("Fork here");
  const { parting, edited } = await parted;
  assert.deepEqual([parting.tick, parting.name, edited], [tick, name, ["walker.scxml"]]);
  await studio.until("frame", (frame) => frame.twin !== null && frame.first === 1 && frame.tick > tick + 20);
  await studio.press("Jump to the parting");
  await studio.shows(tick);
  assert.deepEqual([dog(studio.latest.frame), dog(studio.latest.frame.twin)], [then, then]);
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/fork.png` });

  await studio.press("Leave the fork");
  await page.getByRole("region", { name: "Original" }).waitFor({ state: "detached" });
  assert.equal(await rest(), present);
  await studio.press("To now");
  await studio.until("frame", (frame) => frame.tick > present + 30 && frame.first === 1);
  await studio.press("Save recording");
  await page.getByText("Saved replays/plaza-1.recording").waitFor();
  assert.match(studio.cunning("replay", "replays/plaza-1.recording", "--verify"), /^verified: Plaza, 60 brains/);
});

test("a fault shows at its line while the game goes on, and its file opens there with no game", async () => {
  const page = await attach("60");
  const looping = '<transition cond="dog.x > 0" target="Flee"/>';
  studio.edit("walker.scxml", (text) => text.replace('<transition cond="stamina &lt; 40" target="Rest"/>', looping));
  await page.getByRole("alert").getByText("walker.scxml:9").waitFor();
  const { end } = studio.latest.frame;
  await studio.until("frame", ({ tick }) => tick > end + 30);
  game.kill();
  const [file] = readdirSync(join(gameFolder, "replays"));
  copyFileSync(join(gameFolder, "replays", file), join(studio.folder, "bug.recording"));
  rmSync(join(studio.folder, "walker.scxml"));

  await studio.go("");
  await page.getByRole("link", { name: "bug.recording" }).click();
  await page.getByText("This is a recording").waitFor();
  await page
    .getByLabel(/lane: stopped/)
    .first()
    .waitFor();
  await page.getByRole("alert").getByRole("button", { name: "Show the line" }).click();
  await page.getByLabel("Text of walker.scxml").getByText("dog.x > 0").waitFor();
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/fault.png` });
  await goTo(10);
  await page.getByRole("alert").waitFor({ state: "detached" });
  await page.getByLabel(/walker-1's lane: (Stroll|Flee)/).waitFor();
});

test("a game that starts again is found, and is let go when the page is closed", async () => {
  const page = await attach("20");
  await studio.press("walker-7");
  const { port } = studio.latest.attached;
  game.kill();
  await page.getByText("Waiting for a game").waitFor();
  await goTo(100);
  await page.getByLabel("The chart").getByText("Stroll").waitFor();
  await startGame(String(port), "10");
  await studio.until("frame", ({ agents }) => agents.length === 10);
  await page.getByRole("button", { name: "walker-7", exact: true, pressed: true }).waitFor();
  const pausedAt = await rest();
  await studio.go("");
  await page.waitForTimeout(1500);
  await studio.go("attach");
  assert.ok((await studio.until("frame", ({ end }) => end > 0)).end > pausedAt + 10);
});
