import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
beforeEach(async () => {
  studio = await openStudio(browser, "deathmatch");
  page = studio.page;
});
afterEach(() => studio.close());

const me = (test) => studio.until("frame", ({ scene }) => test(scene.players[0])).then(({ scene }) => scene.players[0]);

async function fight() {
  await studio.go("play/deathmatch");
  const started = studio.until("started", ({ person }) => person === 0);
  await page.getByRole("button", { name: "Fight" }).click();
  await started;
  await page.waitForFunction(() => document.pointerLockElement);
  // The controls are live once the page has drawn the match and heard of the lock.
  await page.getByRole("list", { name: "Frags" }).waitFor({ state: "attached" });
  await page.locator('[aria-label="Paused"], .unattended').waitFor({ state: "detached" });
}

test("a person aims with the mouse, runs, jumps, fires and changes weapon, and pauses by letting go", async () => {
  studio.edit("deathmatch.toml", (text) => text.replace("health = 100", "health = 9000"));
  await fight();
  const start = await me(() => true);
  await page.evaluate(() => document.dispatchEvent(new MouseEvent("mousemove", { movementX: 100, movementY: -100 })));
  const aimed = await me(({ pitch }) => pitch > start.pitch + 0.1);
  assert.ok(Math.abs(Math.sin(start.yaw - aimed.yaw) - Math.sin(0.225)) < 0.01);

  await page.keyboard.down("KeyW");
  await me(({ velocity: [x, y], yaw }) => x * Math.cos(yaw) + y * Math.sin(yaw) > 250);
  await page.keyboard.up("KeyW");
  // A slow page skips frames, and may miss the whole of one jump.
  const jumped = me(({ velocity }) => velocity[2] > 100);
  do await page.keyboard.press("Space");
  while (!(await Promise.race([jumped, page.waitForTimeout(900)])));
  await page.keyboard.down("KeyF");
  await me(({ kit }) => kit.ammo[1] < 100);
  await page.keyboard.press("Digit1");
  await page.locator(".rounds", { hasText: "Shield gun" }).waitFor();
  assert.equal(studio.latest.frame.scene.players[1].kit, null);

  await page.keyboard.down("Tab");
  await page.getByRole("region", { name: "Scores" }).getByText("cases, skill 3").waitFor();
  await Promise.all([studio.until("frame", ({ paused }) => paused), page.evaluate(() => document.exitPointerLock())]);
  await Promise.all([
    studio.until("frame", ({ paused }) => !paused),
    page.getByRole("button", { name: "Resume" }).click(),
  ]);
});

test("a match ends at the frag limit with a scoreboard, and another can be played", async () => {
  studio.edit("deathmatch.toml", (text) =>
    text.replace("frag_limit = 25", "frag_limit = 1").replace("health = 100", "health = 5"),
  );
  await fight();
  await page.getByRole("button", { name: "Play again" }).waitFor();
  assert.match(await page.getByRole("list", { name: "Frags" }).innerText(), /▸/);
  await Promise.all([studio.until("started"), page.getByRole("button", { name: "Play again" }).click()]);
});

test("the mind panel shows the case base, and the learner remembers between visits", async () => {
  await studio.go("watch/deathmatch");
  await studio.until("frame");
  await page.getByRole("button", { name: "4×" }).click();
  await studio.until("mind", ({ mind }) => mind?.state.lessons >= 2 && mind.state.path.length > 0);
  for (const [region, text] of [
    ["Case base", "the window of 25 ends here"],
    ["Distance", "all_ammo"],
    ["Behaviour", /^enemy(Visible|Known)$/],
    ["Last reward", "frags"],
    ["Markers over time", /^#\d+$/],
  ])
    await page.getByRole("region", { name: region }).getByText(text).first().waitFor();

  await page.getByRole("link", { name: "Cunning" }).click();
  await page.getByRole("heading", { name: "Gut Feeling" }).waitFor();
  const remembered = studio.until("mind", ({ mind }) => mind);
  await studio.go("watch/deathmatch");
  assert.ok((await remembered).mind.state.lessons >= 2);
  assert.match(studio.cunning("cases", "list", "deathmatch-cases-watched.db"), /optimistic markers/);
});

test("from above, any bot's view, route and memory are drawn even with the panel shut", async () => {
  await studio.go("watch/deathmatch");
  await page.getByRole("switch", { name: "Mind" }).click();
  await page.locator(".race").getByRole("button", { name: "jade" }).click();
  await studio.until("mind", ({ agent, mind }) => agent === 2 && mind?.overlay.route.length > 0);
  await Promise.all([studio.until("frame", ({ paused }) => paused), page.keyboard.press("KeyP")]);
  const eyes = await page.locator(".sight canvas").screenshot();
  await page.keyboard.press("KeyV");
  await page.locator(".reticle").waitFor({ state: "detached" });
  assert.notDeepEqual(await page.locator(".sight canvas").screenshot(), eyes);
});

test("a picked map is played, and a broken one is refused with its line", async () => {
  await studio.go("watch/deathmatch");
  await page.getByRole("img", { name: "Foundry" }).waitFor();
  const text = studio.edit("cistern.map", (map) => map.replace('"Cistern"', '"<b>Mine</b>"'));
  const pick = (map) =>
    page
      .getByLabel("Open .map")
      .setInputFiles({ name: "my own.map", mimeType: "text/plain", buffer: Buffer.from(map) });
  await pick(text);
  await page.getByRole("img", { name: "<b>Mine</b>" }).waitFor();
  await page.getByRole("button", { name: "my own.map" }).click();
  await pick(text.replaceAll("info_player_deathmatch", "info_null"));
  await page.getByText("the level has no spawn point").waitFor();
  await page.getByText("my own.map:4").waitFor();
});

test("the pause screen is up only while the match is paused", async () => {
  studio.edit("deathmatch.toml", (text) => text.replace("health = 100", "health = 9000"));
  await fight();
  const paused = page.getByRole("region", { name: "Paused" });
  for (const run of [() => studio.press("Run"), () => page.keyboard.press("p")]) {
    await page.evaluate(() => document.exitPointerLock());
    await paused.waitFor();
    await Promise.all([studio.until("frame", ({ paused }) => !paused), run()]);
    await paused.waitFor({ state: "detached" });
    await page.getByRole("button", { name: "take the controls" }).click();
    await page.waitForFunction(() => document.pointerLockElement);
  }
});

test("after an option is renamed, Watch plays on without the memory that has the old name, and leaves it whole", async () => {
  await Promise.all([studio.until("frame", ({ tick }) => tick > 200), studio.go("watch/deathmatch")]);
  await Promise.all([studio.until("home"), studio.go("")]);
  for (const file of ["behaviours.toml", "cases.csv"])
    studio.edit(file, (text) => text.replaceAll("attack-3", "charge"));
  const cases = () => studio.cunning("cases", "list", "deathmatch-cases-watched.db");
  const before = cases();
  await Promise.all([studio.until("frame", ({ tick }) => tick > 200), studio.go("watch/deathmatch")]);
  await page.getByText("deathmatch-cases-watched.db").first().waitFor();
  assert.match(JSON.stringify(studio.latest.mind), /charge/);
  await Promise.all([studio.until("home"), studio.go("")]);
  assert.equal(cases(), before);
});
