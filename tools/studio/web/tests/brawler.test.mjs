import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
beforeEach(async () => {
  studio = await openStudio(browser, "brawler");
  page = studio.page;
});
afterEach(() => studio.close());

const hero = (test) => studio.until("frame", ({ scene }) => test(scene.figures[0], scene));
const screen = (name) => page.getByRole("region", { name, exact: true });
const peaceful = () => studio.edit("brawler.toml", (rules) => rules.replace(/^speed = 2\.5/m, "speed = 0.1"));

/** Presses a key, and waits for what it should cause. */
async function press(key, result) {
  await page.keyboard.press(key);
  return result;
}

async function enterMenu() {
  await studio.go("play/brawler");
  await screen("Intro").waitFor();
  await press("q", screen("Menu").waitFor());
}

async function startFight() {
  await enterMenu();
  await press(
    "Enter",
    studio.until("started", ({ person }) => person === 0),
  );
  await page.locator(".hud").waitFor();
}

test("from home, a person walks, jumps, kicks and lets off the shock wave by key", async () => {
  peaceful();
  await studio.go("");
  await page.locator(".card", { hasText: "Statecharts" }).getByRole("link", { name: "Play" }).click();
  await screen("Intro").waitFor();
  await startFight();
  const [x, , z] = (await hero(() => true)).scene.figures[0].position;
  for (const [key, hasMoved] of [
    ["ArrowLeft", (at) => at[0] < x - 1],
    ["s", (at) => at[2] > z + 0.5],
  ]) {
    await page.keyboard.down(key);
    await hero(({ position }) => hasMoved(position));
    await page.keyboard.up(key);
  }
  await press(
    "j",
    hero(({ strike }) => strike?.animation === "jab"),
  );
  await hero(({ pose }) => pose === "stand");
  await page.keyboard.down("z");
  await page.locator(".bar.power.full").waitFor();
  await Promise.all([hero(({ strike }) => strike?.animation === "shockWave"), page.keyboard.up("z")]);
  await hero(({ pose }) => pose === "stand");
  await page.getByRole("button", { name: "¼×" }).click();
  await press(
    "Space",
    hero(({ pose }) => pose === "jump"),
  );
  await press(
    "j",
    hero(({ strike }) => strike?.animation === "flyingKick"),
  );
});

test("the mouse and a gamepad work the hero", async () => {
  peaceful();
  await page.addInitScript(() => {
    window.pad = { axes: [0, 0], buttons: [] };
    navigator.getGamepads = () => [null, window.pad];
  });
  await startFight();
  await Promise.all([hero(({ pose }) => pose === "strike"), page.mouse.click(300, 300)]);
  await hero(({ pose }) => pose === "stand");
  await Promise.all([hero(({ pose }) => pose === "jump"), page.mouse.click(300, 300, { button: "right" })]);
  await page.evaluate("pad.axes[0] = -0.9");
  await hero(({ pose, facing }) => pose === "walk" && facing === -1);
  await Promise.all([hero(({ pose }) => pose === "strike"), page.evaluate("pad.buttons[2] = { pressed: true }")]);
  await page.evaluate("pad.buttons[9] = { pressed: true }");
  await screen("Paused").waitFor();
});

test("blows score, and the HUD shows the score and the enemy hit", async () => {
  await startFight();
  while (!(studio.latest.frame.scene.score > 0)) {
    assert.ok(studio.latest.frame.tick < 3600, "no blow landed in a minute");
    await page.keyboard.press("j", { delay: 80 });
  }
  await page.locator(".foe", { hasText: "Hood" }).waitFor();
  assert.ok(Number(await page.getByLabel("Score").textContent()) > 0);
});

test("the menu sets the mode and the gang's skill, and pause has continue, help and quit", async () => {
  await enterMenu();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowDown", "ArrowRight", "ArrowUp", "ArrowUp"])
    await page.keyboard.press(key);
  const { seats } = await press(
    "Enter",
    studio.until("started", ({ person }) => person === 0),
  );
  assert.match(seats[1], /skill=0\.9/);
  await hero((_, { mode }) => mode === "waves");

  await press("Escape", Promise.all([studio.until("frame", ({ paused }) => paused), screen("Paused").waitFor()]));
  await page.getByRole("button", { name: "Help" }).click();
  await screen("Instructions").waitFor();
  await press("Escape", screen("Paused").waitFor());
  await press(
    "Enter",
    studio.until("frame", ({ paused }) => !paused),
  );
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Quit" }).click();
  await screen("Menu").waitFor();
});

test("a hero who does not fight loses his partner and the game, and can try again", async () => {
  studio.edit("brawler.toml", (rules) =>
    rules.replace("health = 100", "health = 10").replace("carry_speed = 1.7", "carry_speed = 4"),
  );
  await startFight();
  await page.getByRole("button", { name: "4×" }).click();
  await screen("Game over").getByText("0 points").waitFor();
  assert.equal(studio.latest.frame.scene.partnerGone, true);
  await press(
    "Enter",
    hero(({ health }, { lost }) => health > 0 && !lost),
  );
  await screen("Game over").waitFor({ state: "detached" });
});

test("the mind panel shows active states, variables, transitions and guards that said no", async () => {
  await studio.go("watch/brawler");
  await page.locator(".history details").first().waitFor();
  await page.locator(".variables", { hasText: "patience" }).waitFor();
  await page.locator(".agents").getByRole("button", { name: "partner" }).click();
  await page.locator(".state.active.leaf", { hasText: "Watch" }).waitFor();
  await page.locator("li.blocked", { hasText: "ThrowBottle" }).locator(".reading").first().waitFor();
});

test("a saved chart changes the living enemies, and a broken one shows its line while the game goes on", async () => {
  await startFight();
  const { agent } = await studio.until("mind", ({ mind }) => mind !== null);
  const nap = '<state id="Nap"/><state id="Hit">';
  const withNap = studio.edit("enemy.scxml", (chart) =>
    chart.replace('<state id="Hit">', nap).replace(/<state id="NotHit"[^>]*>/, '$&<transition target="Nap"/>'),
  );
  await page.locator(".state.active.leaf", { hasText: "Nap" }).waitFor();
  assert.equal(studio.latest.mind.agent, agent);

  studio.edit("enemy.scxml", (chart) => chart.replace('target="Nap"', 'target="Napp"'));
  const line = withNap.split("\n").findIndex((text) => text.includes('target="Nap"')) + 1;
  await page.locator(".problem", { hasText: `enemy.scxml:${line}:` }).waitFor();
  const { tick } = studio.latest.frame;
  await studio.until("frame", (frame) => frame.tick > tick + 30);

  studio.edit("enemy.scxml", () => withNap);
  await page.locator(".problem.error").waitFor({ state: "detached" });
});

test("a saved replay verifies, and shows the same scene when sought", async () => {
  await startFight();
  await page.keyboard.down("ArrowRight");
  const seen = await studio.until("frame", ({ tick }) => tick > 90);
  await page.keyboard.up("ArrowRight");
  await studio.until("frame", ({ tick }) => tick > seen.tick + 30);
  await page.getByRole("button", { name: "Save replay" }).click();
  await page.getByRole("link", { name: "Open" }).click();
  assert.match(studio.cunning("replay", studio.latest.saved.name, "--verify"), /verif/i);

  await page.locator(".clock", { hasText: "/" }).waitFor();
  await press(
    "p",
    studio.until("frame", ({ paused }) => paused),
  );
  const [again] = await Promise.all([
    studio.until("frame", ({ tick, paused }) => paused && tick === seen.tick),
    page.getByLabel("Time").fill(String(seen.tick)),
  ]);
  assert.deepEqual(again.scene, seen.scene);
});

test("text from a user's file stays text", async () => {
  studio.edit("brawler.toml", (rules) => rules.replace("Johnny Thunder", "<i>Jo</i>"));
  await studio.go("watch/brawler");
  assert.equal(await page.locator(".fighter.hero b").textContent(), "<i>Jo</i>");
});

test("a best score is kept when the player pauses and quits, and is shown on the menu", async () => {
  await startFight();
  const scored = hero((_, { score }) => score > 0);
  do await page.keyboard.press("j");
  while (!(await Promise.race([scored, page.waitForTimeout(150)])));
  const { scene } = await press(
    "Escape",
    studio.until("frame", ({ paused }) => paused),
  );
  await screen("Paused").getByText(`Your best: ${scene.score}`).waitFor();
  await studio.press("Quit");
  await screen("Menu").getByText(`Your best: ${scene.score}`).waitFor();
  await page.reload();
  await screen("Intro").click();
  await screen("Menu").getByText(`Your best: ${scene.score}`).waitFor();
});
