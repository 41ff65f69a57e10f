import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

async function open(game, viewport) {
  studio = await openStudio(browser, game, viewport);
  page = studio.page;
}

const write = (file, text) => writeFileSync(join(studio.folder, file), text);

test("a start that fails on a damaged memory brings the menu back, with the reason", async () => {
  await open("deathmatch");
  write("deathmatch-cases-1.db", "this is no database, though it is long enough to be taken for one");
  await studio.go("play/deathmatch");
  await studio.until("frame");
  const refused = studio.until("refused").then(() => studio.until("started"));
  await studio.press("Fight");
  await refused;
  await page.getByLabel("Opponents").selectOption("stock");
  await page.getByRole("alert").getByText("deathmatch-cases-1.db").waitFor();
  await Promise.all([studio.until("started", ({ person }) => person === 0), studio.press("Fight")]);
  await page.getByRole("alert").waitFor({ state: "detached" });
});

test("a game whose remembered choices cannot start offers the usual ones", async () => {
  await open("trainer");
  mkdirSync(join(studio.folder, ".cunning"));
  write(".cunning/studio.json", JSON.stringify({ format: 1, values: { "trainer.level": "nobody" } }));
  await studio.go("play/trainer");
  await studio.press("Dismiss");
  await studio.press("Use the usual settings");
  await page.getByText("Your team").waitFor();
  await page.getByLabel("No match").waitFor({ state: "detached" });
});

for (const viewport of [
  { width: 1100, height: 620 },
  { width: 390, height: 760 },
]) {
  test(`a message covers nothing and can be dismissed, at ${viewport.width} pixels`, async () => {
    await open("rts", viewport);
    await studio.go("watch/rts");
    await studio.until("frame");
    studio.edit("rts.toml", (text) => text.replace('map = ""', 'map = "crater.map"'));
    const cards = page.getByRole("alert");
    await cards.getByText("takes effect in the next match").waitFor();
    assert.equal(studio.latest.reloaded, undefined);
    const [arena, card, bar] = await Promise.all(
      [page.locator(".arena"), cards, page.locator(".transport")].map((part) => part.boundingBox()),
    );
    assert.ok(arena.y + arena.height <= card.y + 0.5 && card.y + card.height <= bar.y + 0.5);
    await studio.press("Dismiss");
    await cards.waitFor({ state: "detached" });
  });
}

for (const [game, seat, menu] of [
  ["brawler", "hero", ".brawler > .screen"],
  ["rts", "cyan", "[aria-label=Briefing]"],
  ["deathmatch", "amber", "[aria-label=Briefing]"],
  ["dungeon", "Paladin", ".gate"],
]) {
  test(`taking over behind the ${game}'s menu puts it away until the fork is left`, async () => {
    await open(game);
    await studio.go(`play/${game}`);
    await page.locator(menu).waitFor();
    const mind = page.getByRole("switch", { name: "Mind" });
    if (!(await mind.isChecked())) await mind.click();
    await studio.press(`Take over ${seat}`);
    await page.getByText("you in a seat").waitFor();
    await page.locator(menu).waitFor({ state: "detached" });
    assert.ok(studio.latest.started.isFork);
    await studio.press("Leave the fork");
    await page.locator(menu).waitFor();
  });
}
