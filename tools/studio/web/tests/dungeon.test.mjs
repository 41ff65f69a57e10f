import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
beforeEach(async () => {
  studio = await openStudio(browser, "dungeon");
  page = studio.page;
});
afterEach(() => studio.close());

async function take(name) {
  await studio.go("play/dungeon");
  await page.getByRole("region", { name: "Choose a character" }).getByRole("button", { name }).click();
  await page.getByText("Step with the arrow keys").waitFor();
}

test("a person steps with the arrows, sees only what is in sight, and finds a trap by treading on it", async () => {
  await take("Goblin");
  const lefts = await page.locator(".dungeon .roster li").evaluateAll((rows) => rows.map((row) => row.offsetLeft));
  assert.deepEqual(lefts, Array(4).fill(lefts[0]), "the four characters are listed in one column");
  const first = studio.latest.frame.scene;
  assert.deepEqual([first.figures.map(({ seat }) => seat), first.things], [[0], []]);
  for (const [key, x, y] of [
    ["Right", 3, 2],
    ["Down", 3, 3],
    ["Down", 3, 4],
    ["Down", 3, 5],
  ]) {
    const arrived = studio.until(
      "frame",
      ({ scene }) => scene.figures[0].cell.x === x && scene.figures[0].cell.y === y,
    );
    await page.keyboard.press(`Arrow${key}`);
    await arrived;
  }
  await page.getByLabel("Chronicle").getByText("springs a trap").waitFor();
  const { figures, things } = studio.latest.frame.scene;
  assert.ok(figures[0].life >= 90 && figures[0].life <= 96);
  assert.deepEqual(things, [{ name: "Trap", cell: { x: 3, y: 5 } }]);
});

test("a battle can be won, and another begun", async () => {
  studio.edit("dungeon.map", () => "PGTR");
  studio.edit("dungeon.toml", (text) => text.replace(/(\[paladin\]\nlife = )200/, "$19000"));
  await take("Paladin");
  await page.keyboard.down("ArrowRight");
  await page.getByRole("heading", { name: "You are the last one standing" }).waitFor();
  await page.keyboard.up("ArrowRight");
  await Promise.all([studio.until("started"), page.getByRole("button", { name: "New battle" }).click()]);
});

test("both centres are shown live, with what rolled back and why, and the laws can be edited", async () => {
  await studio.go("watch/dungeon");
  await page.getByLabel("Tuples of hell").getByText("'Dungeon'(20,20)").waitFor();
  await page
    .getByLabel("Tuples of arena")
    .getByText(/^'Paladin'\(/)
    .waitFor();
  await page
    .getByLabel("Reactions of arena")
    .locator(".blocked", { hasText: "rolled back: rd('Trap'(X, Y)) failed" })
    .waitFor();
  await page.getByLabel("Reactions of hell").locator(".blocked", { hasText: "inside(X, Y)" }).waitFor();

  const slowed = studio.until("frame", ({ speed }) => speed < 0.11);
  await page.getByLabel("Step delay").press("End");
  await slowed;
  await page.getByText("2.0 s").waitFor();

  studio.edit("arena.rsp", (text) => `${text}\nreaction(time(0), true, out('<i>Well'(2, 4))).`);
  await page.getByLabel("Tuples of arena").getByText("'<i>Well'(2,4)").waitFor();
  studio.edit("arena.rsp", (text) => text.replace("rand_float", "rand_flot"));
  await page.getByRole("alert").getByText("rand_float/1").waitFor();
});

test("a watched battle is a draw at the limit, which does not bind a person, even one who takes over", async () => {
  studio.edit("dungeon.toml", (text) => text.replace("limit = 12000", "limit = 3"));
  await studio.go("watch/dungeon");
  await page.getByText("Nobody wins").waitFor();
  assert.equal(studio.latest.frame.tick, 3);

  const isPastTheLimit = async () => {
    const past = studio.until("frame", ({ tick, outcome }) => tick > 3 && !outcome);
    do for (const key of ["ArrowRight", "ArrowLeft"]) await page.keyboard.press(key, { delay: 50 });
    while (!(await Promise.race([past, page.waitForTimeout(100)])));
  };
  await studio.press("Back a tick");
  await studio.shows(2);
  await studio.press("Take over Paladin");
  await page.getByText("you in a seat").waitFor();
  await studio.press("Run");
  await isPastTheLimit();
  await take("Goblin");
  await isPastTheLimit();
});
