import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { unreachableControls } from "./reach.mjs";
import { launchBrowser, openStudio } from "./studio.mjs";

const SIZES = [
  [1280, 720],
  [1090, 620],
  [1024, 768],
  [900, 620],
  [820, 1100],
  [780, 390],
  [640, 800],
  [390, 780],
  [360, 640],
];

let browser, studio, page, faults;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

function layoutTest(name, game, visit) {
  test(`every control of ${name} can be pressed, from a phone to a laptop`, async () => {
    studio = await openStudio(browser, game);
    [page, faults] = [studio.page, []];
    await visit();
    assert.deepEqual(faults, []);
  });
}

async function check(screen) {
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${screen}-${width}.png` });
    faults.push(...(await unreachableControls(page)).map((fault) => `${screen} at ${width}: ${fault}`));
  }
  await page.setViewportSize({ width: 1100, height: 620 });
}

async function watch(game) {
  await Promise.all([studio.until("frame", ({ tick }) => tick > 12), studio.go(`watch/${game}`)]);
  await studio.press("Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await studio.press("Back a tick");
  await page.getByRole("button", { name: "To now" }).waitFor();
  await check(`${game}-watch`);
}

const region = (name) => page.getByRole("region", { name, exact: true });
const played = (act) => Promise.all([studio.until("started", ({ person }) => person !== null), act]);

layoutTest("home and the lab", "trainer", async () => {
  await studio.go("");
  await page.locator(".card").first().waitFor();
  await check("home");
  await studio.go("lab");
  await page.getByLabel("Seeds for each pair").fill("2");
  await studio.press("Run");
  await page.getByRole("link", { name: "Save report" }).waitFor();
  await check("lab");
  await studio.press("experiment");
  await page.getByLabel("The experiment").waitFor();
  await check("lab-experiment");
});

layoutTest("the brawler and the debugger", "brawler", async () => {
  await watch("brawler");
  for (const tab of ["Why", "Knew", "Stops", "Draw", "Source", "Coverage"]) {
    await studio.tab(tab);
    await check(`debugger-${tab}`);
  }
  await studio.tab("Mind");
  await studio.press("Take over hero");
  await page.getByText("you in a seat").waitFor();
  await check("brawler-fork");
  await studio.go("play/brawler");
  await region("Intro").click();
  await region("Menu").waitFor();
  await check("brawler-menu");
  await played(studio.press("Play"));
  await page.keyboard.press("Escape");
  await region("Paused").waitFor();
  await check("brawler-paused");
});

layoutTest("the trainer", "trainer", async () => {
  await watch("trainer");
  await studio.go("play/trainer");
  await page.getByLabel("Opponent").selectOption("adaptive");
  await page.getByLabel("Your wins").waitFor();
  await check("trainer-builder");
  await Promise.all([studio.until("frame", ({ scene }) => scene.field), studio.press("Battle")]);
  await studio.press("Pause");
  await check("trainer-battle");

  studio.edit("trainer.toml", (text) => text.replace("time_limit = 240000", "time_limit = 1000"));
  await studio.press("Run");
  await region("Review").waitFor();
  await check("trainer-review");
  await studio.press("Again");
  await Promise.all([
    studio.until("frame", ({ scene }) => scene.format === "tournament"),
    page.getByLabel("Format").selectOption("tournament"),
  ]);
  await check("trainer-six");
  await studio.press("Battle");
  await region("Picks").waitFor();
  await check("trainer-picks");
});

layoutTest("the RTS", "rts", async () => {
  await watch("rts");
  await studio.go("play/rts");
  await page.getByLabel("Opponent").selectOption("adaptive");
  await check("rts-briefing");
  await played(studio.press("Begin"));
  await page.getByRole("button", { name: "collector" }).waitFor();
  await studio.press("Pause");
  await check("rts-play");
  await page.getByRole("switch", { name: "Mind" }).click();
  await check("rts-play-mind");
  studio.edit("rts.toml", (text) => text.replace("after = 3000", "after = 1").replace("limit = 6000", "limit = 2"));
  await page.getByRole("button", { name: "Play again" }).waitFor();
  await check("rts-verdict");
});

layoutTest("the deathmatch", "deathmatch", async () => {
  await watch("deathmatch");
  await studio.go("play/deathmatch");
  await page.getByLabel("Opponents").selectOption("adaptive");
  await check("deathmatch-briefing");
  await played(studio.press("Fight"));
  await page.waitForFunction(() => document.pointerLockElement);
  await page.evaluate(() => document.exitPointerLock());
  await region("Paused").waitFor();
  await check("deathmatch-paused");
  studio.edit("deathmatch.toml", (text) => text.replace("minutes = 30", "minutes = 0.02"));
  await studio.press("Resume");
  await page.getByRole("button", { name: "Play again" }).waitFor();
  await check("deathmatch-scores");
});

layoutTest("the dungeon", "dungeon", async () => {
  await watch("dungeon");
  await studio.go("play/dungeon");
  await region("Choose a character").waitFor();
  await check("dungeon-gate");
  await played(page.getByRole("button", { name: "Goblin" }).first().click());
  await page.getByText("Step with the arrow keys").waitFor();
  await check("dungeon-play");

  await page.setViewportSize({ width: 360, height: 640 });
  const { width, height } = await page.getByRole("img", { name: "The dungeon" }).boundingBox();
  assert.ok(width === 360 && height > 300, `the map is ${width} by ${height} on a phone`);
});
