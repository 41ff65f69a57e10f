// What holds for Play and Watch in every game.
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
  studio = await openStudio(browser, game, { width: 1280, height: 720 });
  page = studio.page;
}

for (const [game, choices] of Object.entries({
  trainer: [
    ["Far", "Opponent", "master"],
    ["Format", "Format", "tournament"],
    ["CP limit", "CP limit", "2500"],
  ],
  rts: [["Map", "Map", "crater"]],
  deathmatch: [
    ["Map", "Map", "spire"],
    ["Skill", "Skill", "7"],
  ],
  dungeon: [["Brains", "Rivals", "aimless"]],
}))
  test(`a choice in Watch leaves Play as it was, in ${game}`, async () => {
    await open(game);
    const field = (label) => page.getByRole("combobox", { name: new RegExp(`^${label}`) });
    await studio.go(`watch/${game}`);
    for (const [label, , value] of choices) await field(label).selectOption(value);
    await studio.go(`play/${game}`);
    await page.locator(".crumb", { hasText: "play" }).waitFor();
    for (const [, label, value] of choices) assert.notEqual(await field(label).inputValue(), value);
    await studio.go(`watch/${game}`);
    await page.locator(".crumb", { hasText: "watch" }).waitFor();
    for (const [label, , value] of choices) assert.equal(await field(label).inputValue(), value);
  });

test("a choice in Watch leaves Play as it was, in brawler", async () => {
  await open("brawler");
  await studio.go("watch/brawler");
  await Promise.all([studio.until("frame", ({ scene }) => scene.mode === "waves"), studio.press("waves")]);
  await studio.go("play/brawler");
  await page.getByRole("region", { name: "Intro" }).click();
  await page.getByRole("button", { name: "Mode ‹ classic ›" }).waitFor();
});
