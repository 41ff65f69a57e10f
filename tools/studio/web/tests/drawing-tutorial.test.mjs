import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { designer } from "./drawing.mjs";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const TUTORIAL = readFileSync(new URL("../../../../docs/tutorial-drawing.md", import.meta.url), "utf8");
const [CHART, TREE] = [...TUTORIAL.matchAll(/```xml\n(.*?)```/gs)].map(([, text]) => text);
const SCREEN = { width: 1440, height: 850 };

let browser, studio, game;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => {
  game?.kill();
  return studio.close();
});

/** What the test types, presses or expects must be in the tutorial. */
function told(text) {
  assert.ok(TUTORIAL.includes(text), `the tutorial does not say: ${text}`);
  return text;
}

async function picture(name) {
  if (!process.env.SCREENSHOTS) return;
  await studio.page.locator(".diagram").getByRole("button", { name: "Fit" }).click();
  await studio.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

async function whyNot(option, reason) {
  await studio.tab("Why");
  await studio.page.getByLabel("Something that it did not do").fill(told(option));
  const answer = studio.page.getByRole("region", { name: "Why not" });
  await answer.getByText(reason).first().waitFor();
  await answer
    .getByRole("button", { name: /xml:\d+$/ })
    .first()
    .click();
}

test("an enemy is drawn from an empty file, fights, and is mended after a why not", async () => {
  studio = await openStudio(browser, "brawler", SCREEN);
  const [{ page }, draw] = [studio, designer(studio)];
  await Promise.all([studio.until("frame"), studio.go("watch/brawler")]);
  await studio.press("Pause");
  await draw.create(told("rookie.scxml"));
  assert.equal(studio.read("rookie.scxml"), "");

  for (const [name, ...actions] of [
    ["Approach", "face(hero)", "follow(hero, side * 1.1, 0)"],
    ["Punch", "strike('punch')"],
  ]) {
    await studio.press(told("Add state"));
    await draw.answer("Name", told(name));
    for (const action of actions) await draw.fill("↘ On entry", told(action));
  }
  await draw.connect("Approach", "Punch");
  await draw.selected("Approach → Punch");
  await draw.field("Guard").click();
  await page.keyboard.type(told("heroD"));
  await page.getByRole("option", { name: /^heroDown/ }).click();
  await draw.answer("Guard", told(" && inRange('punch')"));
  await draw.connect("Punch", "Approach");
  await draw.selected("Punch → Approach");
  await draw.fill("Guard", told("!busy"));
  await draw.select("Approach");
  await picture("drawing-chart");
  await draw.save("rookie.scxml");

  studio.edit("brawler.toml", (text) => text.replace(told('chart = "enemy.scxml"'), told('chart = "rookie.scxml"')));
  await Promise.all([studio.until("started"), studio.press(told("New match"))]);
  await studio.until("frame", ({ tick }) => tick > 120);
  await draw.item("Approach").and(page.locator("[data-live=active]")).waitFor();
  await draw.item("Approach → Punch").and(page.locator("[data-live=blocked]")).waitFor();
  await studio.press("Pause");
  const hero = ({ scene }) => scene.figures[0];
  const { health } = hero(studio.latest.frame);

  await whyNot("Punch", told("heroDown is false"));
  await draw.selected("Approach → Punch");
  await picture("drawing-why-not");
  await draw.field("Guard").click();
  await page.keyboard.press("Control+Home");
  await draw.answer("Guard", told("!"));
  const [text] = await Promise.all([draw.save("rookie.scxml"), studio.until("reloaded")]);
  await Promise.all([studio.until("frame", (frame) => hero(frame).health < health), page.keyboard.press("p")]);

  assert.equal(text, CHART);
  assert.match(studio.cunning("check", "--game", "brawler", "rookie.scxml"), /: ok$/m);
  assert.match(studio.cunning(...told("cunning draw rookie.scxml").split(" ").slice(1)), /^<svg.*>Approach</s);
});

test("a thief's tree is drawn from an empty file, runs in the heist, and is mended after a why not", async () => {
  const start = async (folder, line, port) => {
    const flags = `${told(line).replace("4748", port)} --speed 50`.split(" ").slice(1);
    game = spawn(join(dirname(BINARY), "heist"), flags, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const lines = createInterface(game.stdout)[Symbol.asyncIterator]();
    return [(await lines.next()).value.split(" ").at(-1), lines];
  };
  const heist = new URL("../../../../examples/heist", import.meta.url);
  const [port] = await start(heist, "heist --studio 4748", 0);
  studio = await openStudio(
    browser,
    (folder) => cpSync(heist, folder, { recursive: true }) ?? ["--attach", port],
    SCREEN,
  );
  const [{ page }, draw] = [studio, designer(studio)];
  await Promise.all([studio.until("outline", ({ files }) => files.length > 0), studio.go("attach")]);
  await draw.create(told("sneak.xml"));

  await draw.choose(told("ReactiveFallback"));
  await draw.choose(told("goTo"));
  await draw.answer("place", told("{prize(0)}"));
  await draw.fill("gait", "walk");
  await draw.fill("Name", told("Steal"));
  await draw.choose(told("Sequence"));
  await draw.selected("Sequence");
  await draw.fill("Name", told("Flee"));
  await draw.choose(told("isWatched"));
  await draw.selected("isWatched");
  await draw.choose("goTo");
  await draw.answer("place", told("{cover}"));
  await draw.fill("gait", "run");
  await draw.save("brains/sneak.xml");

  game.kill();
  await once(game, "exit");
  const [, lines] = await start(studio.folder, "heist --thief brains/sneak.xml --studio 4748", port);
  assert.equal((await lines.next()).value, told("After 13.5 s, dot catches the thief."));
  await page.getByText("Saved.", { exact: true }).waitFor();
  await page.getByLabel("Time", { exact: true }).and(page.locator("[max='812']")).waitFor();
  await page
    .getByLabel("Characters")
    .getByRole("button", { name: told("thief/sneak.xml") })
    .click();
  await page.getByLabel("Time", { exact: true }).fill(told("200"));
  await studio.shows(200);
  await draw.item("Steal").and(page.locator("[data-live=running]")).waitFor();

  await whyNot("Flee", told("comes before it"));
  await draw.select("Flee");
  await draw.drag(await draw.pointOf("Flee"), await draw.pointOf("Steal", [0.5, 0.1]));
  assert.equal(await draw.save("brains/sneak.xml"), TREE);
  await studio.press(told("Fork here"));
  const parting = page.getByText(/thief.*now chooses.*Flee/);
  await parting.waitFor();
  await studio.press("Pause");
  await page
    .getByLabel("Time", { exact: true })
    .fill(String(Number(/At tick (\d+)/.exec(await parting.innerText())[1]) + 1));
  await draw.item("Flee").and(page.locator("[data-live=running]")).waitFor();
  await picture("drawing-tree");
});
