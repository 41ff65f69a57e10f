import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

test("with only bots' replays, and a damaged one, it says how to make a person's", async () => {
  studio.cunning("match", "deathmatch", "--set", "minutes=0.3", "--record", "bots.replay");
  writeFileSync(join(studio.folder, "damaged.replay"), "not a replay");
  await studio.go("");
  await page.getByRole("link", { name: "Person or bot?" }).click();
  await page.getByText("This folder has no replay of a person against bots").waitFor();
  assert.ok(await page.getByRole("button", { name: "Bot B" }).isDisabled());
});

test("it shows clips of a saved match, says who played each after the guess, and keeps the tally", async () => {
  studio.edit("deathmatch.toml", (text) => text.replace('map = "foundry.map"', 'map = "sluice.map"'));
  await studio.go("play/deathmatch");
  const started = studio.until("started", ({ person }) => person === 0);
  await page.getByRole("button", { name: "Fight" }).click();
  await started;
  await page.keyboard.down("KeyW");
  await studio.until("frame", ({ tick }) => tick > 520);
  await page.evaluate(() => document.exitPointerLock());
  await Promise.all([studio.until("saved"), studio.press("Save replay")]);

  let arrives = studio.until("clip");
  await studio.go("guess/deathmatch");
  const players = [];
  // Each side has an even chance, so one of them is missing from 20 clips twice in a million runs.
  while (players.length < 20 && (players.length < 3 || new Set(players).size < 2)) {
    const { clip } = await arrives;
    assert.equal(clip.scenes.length, 480);
    assert.equal(clip.player === "person", clip.seat === 0);
    assert.equal(clip.scenes[0].movers.length, clip.scenery.movers.length);
    await page.getByRole("button", { name: "Bot B" }).waitFor();
    assert.doesNotMatch(await page.locator(".quiz").innerText(), /scripted|cases|amber|cobalt/i);
    await page.getByRole("button", { name: "Bot B" }).click();
    await page.getByText(clip.seat === 0 ? "Wrong: it was a person." : "Right: it was a bot.").waitFor();
    players.push(clip.seat === 0);
    arrives = studio.until("clip");
    await page.keyboard.press("KeyN");
  }
  await arrives;
  assert.equal(new Set(players).size, 2);

  const [right, all] = [players.filter((isPerson) => !isPerson).length, players.length];
  await studio.restart({ movesPort: true });
  await studio.go("guess/deathmatch");
  await page.getByText(`${right} of ${all} right`).waitFor();
  await studio.press("Start again");
  await page.getByText("No guesses yet").waitFor();
  await page.getByRole("button", { name: "Person P" }).click();
  await page.getByText(/95% interval of (21% to 100%|0% to 79%)\. A coin could do as well\./).waitFor();
});
