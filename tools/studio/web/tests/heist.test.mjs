import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const HEIST = new URL("../../../../examples/heist", import.meta.url);
const TUTORIAL = readFileSync(new URL("../../../../docs/tutorial-heist.md", import.meta.url), "utf8");
const env = { ...process.env, PATH: `${dirname(BINARY)}${delimiter}${process.env.PATH}` };

let browser, studio, page, game;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => {
  game.kill();
  return studio.close();
});

/** What the test types, presses or expects must be in the tutorial. */
function told(text) {
  assert.ok(TUTORIAL.includes(text), `the tutorial does not say: ${text}`);
  return text;
}

/** Plays the tutorial's night to its end, but quickly and on any free port. */
async function watchTheNight() {
  const flags = told("heist --seed 19 --studio 4748").replace("4748", "0 --speed 50").split(" ").slice(1);
  game = spawn("heist", flags, { cwd: HEIST, env, stdio: ["ignore", "pipe", "ignore"] });
  const lines = createInterface(game.stdout)[Symbol.asyncIterator]();
  const port = (await lines.next()).value.split(" ").at(-1);
  const fill = (folder) => {
    cpSync(HEIST, folder, { recursive: true });
    return ["--attach", port];
  };
  studio = await openStudio(browser, fill, { width: 1300, height: 800 });
  page = studio.page;
  const ended = studio.until("frame", (frame) => labels(frame).includes("THE THIEF ESCAPES"));
  await studio.go("attach");
  assert.equal((await lines.next()).value, "After 63.9 s, the thief escapes.");
  await ended;
}

function labels({ scene }) {
  return scene.layers.flatMap(({ shapes }) => shapes.flatMap(({ geometry }) => geometry.label?.text ?? []));
}

const placeOf = (name) => studio.latest.frame.scene.dots.find((dot) => dot.name === name).at;
const picture = () => page.getByLabel("The world", { exact: true }).evaluate((canvas) => canvas.toDataURL());

/** The view fits the museum's 33 by 20 metres, within a margin. */
async function clickOn(name) {
  const [[east, north], canvas] = [placeOf(name), page.getByLabel("The world", { exact: true })];
  const { width, height } = await canvas.boundingBox();
  const scale = Math.min((width - 36) / 33, (height - 36) / 20);
  await canvas.click({ position: { x: width / 2 + (east - 16.5) * scale, y: height / 2 - (north - 10) * scale } });
  await page.getByLabel("Characters").getByRole("button", { name, exact: true, pressed: true }).waitFor();
}

/** Runs one of the tutorial's commands, which must print the line that is shown after it. */
function run(start) {
  const [, words, shown] = TUTORIAL.match(new RegExp(`^\\$ cunning (${start}.*)\n(.*)`, "m"));
  const printed = execFileSync(BINARY, words.split(" "), { cwd: studio.folder, env, encoding: "utf8", stdio: "pipe" });
  assert.ok(printed.includes(shown), printed);
  return printed;
}

async function goToTheMoment() {
  await studio.press(told("tick 2300"));
  await studio.shows(2300);
  await page.getByLabel("Characters").getByRole("button", { name: "cy", exact: true, pressed: true }).waitFor();
}

test("the heist's tutorial: rewind, ask why not, edit, try it, keep a test and calibrate", async () => {
  await watchTheNight();
  const [lastPicture, lastPlace] = [await picture(), placeOf("thief")];

  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill(told("Decide -> Patrol"));
  await page.getByLabel("If", { exact: true }).fill(told("alarm"));
  await studio.press(told("Search the match"));
  await page.getByLabel("Found").getByText(told("8 times")).waitFor();
  await goToTheMoment();
  assert.ok(labels(studio.latest.frame).includes("ALARM"));
  assert.notDeepEqual(placeOf("thief"), lastPlace);
  await clickOn("thief");
  assert.notEqual(await picture(), lastPicture);
  await clickOn("cy");
  await page.getByLabel("Time", { exact: true }).fill("2308");
  await studio.shows(2308);
  assert.ok(labels(studio.latest.frame).includes(told("Must have been rats.")));
  await goToTheMoment();

  await studio.tab("Why");
  await page.getByLabel("Something that it did not do").fill(told("Sweep"));
  const whyNot = page.getByRole("region", { name: "Why not" });
  await whyNot.getByText(told("sweeps < 1 is false")).waitFor();

  await whyNot.getByRole("button", { name: told("brains/guard.scxml:72") }).click();
  await page.locator(".cm-focused .cm-activeLine", { hasText: 'target="Sweep"' }).waitFor();
  for (const _ of '<transition cond="') await page.keyboard.press("ArrowRight");
  await page.keyboard.type("alarm || ");

  await studio.press(told("Try my edits on the past"));
  const trial = page.getByLabel("Your edits on the past");
  await trial.getByText("4 of 4 brains would do otherwise").waitFor();
  const quoted = [...TUTORIAL.matchAll(/^> (.+)/gm)].map(([, line]) => line);
  assert.deepEqual(await trial.getByRole("listitem").allInnerTexts(), quoted);

  await page.keyboard.press("Control+s");
  await page
    .getByText(/^Saved/)
    .first()
    .waitFor();
  assert.ok(studio.read("brains/guard.scxml").includes(TUTORIAL.match(/```xml\n(.*)/)[1]));

  await studio.tab("Why");
  await page.getByRole("textbox", { name: "choose" }).fill("Sweep");
  await page.getByLabel("What it is about").fill(told("the alarm keeps him searching"));
  await studio.press("Keep");
  await page.getByText("It passes now").waitFor();

  const escaped = studio.until("frame", (frame) => frame.twin && labels(frame).includes("THE THIEF ESCAPES"));
  await studio.press(told("Fork here"));
  await escaped;
  await page.getByText(`${told("tick 3000")}: the thief escapes`).waitFor();
  await page.getByText("At tick 2300 cy chose").filter({ hasText: "and now chooses" }).waitFor();
  for (const name of ["Original", "Fork"]) await page.getByRole("region", { name }).locator("canvas").waitFor();
  await page.getByText("Decide → Sweep").first().waitFor();
  await studio.press(told("Leave the fork"));
  await page.getByRole("region", { name: "Original" }).waitFor({ state: "detached" });

  game.kill();
  run("test");
  const mended = studio.read("brains/guard.scxml");
  studio.edit("brains/guard.scxml", (text) => text.replace("alarm || sweeps", "sweeps"));
  assert.throws(
    () => run("test"),
    ({ stdout }) => stdout.includes("0 of 1 passed"),
  );
  studio.edit("brains/guard.scxml", () => mended);

  const guardsWin = Number(run("calibrate").match(/scores ([\d.]+)/)[1]);
  assert.ok(Math.abs(100 - guardsWin - 40) < 5);
});
