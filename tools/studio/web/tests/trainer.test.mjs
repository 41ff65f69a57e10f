import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

const region = (name) => page.getByRole("region", { name, exact: true });
const button = (name) => page.getByRole("button", { name });
const scene = (test) => studio.until("frame", (frame) => test(frame.scene));

async function open(route, viewport) {
  studio = await openStudio(browser, "trainer", viewport);
  page = studio.page;
  await studio.go(route);
}

async function recruit(...names) {
  for (const [place, name] of names.entries()) {
    await page.locator(".yours .tile").nth(place).click();
    await page.getByLabel("Search").fill(name);
    await page.locator(".shelf .tile", { hasText: name }).click();
  }
}

/** Plays a round at speed, pressing for each question the keys that answer it. */
async function fight() {
  await button("4×").click();
  const keys = { charge: "jjjjjjjj", shield: "s", replace: "12" };
  while (!studio.latest.frame.scene.report) {
    assert.ok(studio.latest.frame.tick < 1500, "the round does not end");
    for (const key of keys[studio.latest.frame.scene.question] ?? "j") await page.keyboard.press(key, { delay: 20 });
  }
  await region("Review").waitFor();
}

const fitsTheWidth = () =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .top, .transport, .trainer > *")].every(
      (part) => part.scrollWidth <= part.clientWidth,
    ),
  );

test("a person builds a team, fights by keys with the mind hidden, and gets the timeline and the coach", async () => {
  await open("play/trainer");
  await recruit("Drippet", "Loafer", "Galeward");
  await page.getByLabel("Second charged move").selectOption("");
  const [{ scene: first }] = await Promise.all([scene(({ field }) => field), button("Battle").click()]);
  const { members } = first.field.teams[0];
  assert.deepEqual(
    members.map(({ kind, moves }) => [kind.name, moves.length]),
    [
      ["Drippet", 3],
      ["Loafer", 3],
      ["Galeward", 2],
    ],
  );
  assert.equal(await page.locator(".mind").count(), 0);

  await scene(({ question }) => question === "order");
  await Promise.all([scene(({ field }) => field.teams[0].active === 1), page.keyboard.press("1")]);
  await fight();
  const { marks } = studio.latest.frame.scene.report;
  assert.ok(marks.some(({ side, kind }) => side === 0 && kind === "hit"));
  assert.ok(marks.some(({ side, kind }) => side === 1 && kind === "shielded"));
  await page.getByRole("img", { name: "Timeline" }).waitFor();
  await page.getByRole("heading", { name: "Coach" }).waitFor();

  await button("Again").click();
  await page.locator(".yours .tile", { hasText: "Galeward" }).waitFor();
});

test("at phone width, a tournament is picked and fought by taps", async () => {
  await open("play/trainer", { width: 380, height: 740 });
  await Promise.all([
    scene(({ format }) => format === "tournament"),
    page.getByLabel("Format").selectOption("tournament"),
  ]);
  await recruit("Loafer");
  assert.ok(await fitsTheWidth());
  await button("Battle").click();
  for (const place of [6, 8, 11]) await region("Picks").locator(".tile").nth(place).click();
  await button("Battle").click();
  await button("4×").click();
  // The fight does not wait, so a tap may find its button gone, or its fighter fainted.
  const taps = page.locator('.charged:enabled, [aria-label="Replace"] .tile').or(button("Take it"));
  while (studio.latest.frame.scene.question !== "charge") {
    assert.ok(!studio.latest.frame.scene.report, "the round ended with no charged move");
    await taps
      .last()
      .click({ timeout: 500 })
      .catch((error) => assert.equal(error.name, "TimeoutError"));
  }
  const thrown = scene(({ field }) => field.cues.some(({ side, blow }) => side === 0 && blow?.turns === 0));
  await page.mouse.move(190, 300);
  await page.mouse.down();
  assert.ok(await fitsTheWidth());
  await thrown;
  await page.mouse.up();
  await fight();
  assert.ok(await fitsTheWidth());
  await button("Next round").click();
  await region("Picks").getByText("Round 2").waitFor();
});

test("a creature over the CP limit cannot be fielded until it is put right", async () => {
  await open("play/trainer");
  await page.getByLabel("Level").fill("50");
  await page.keyboard.press("Tab");
  await page.getByRole("alert").getByText("Over the limit of 1500").waitFor();
  assert.ok(await button("Battle").isDisabled());
  await button("Best").click();
  await button("Battle").click();
  await region("Near side").waitFor();
});

test("a picked data file replaces the creatures, and a cut-off one is refused by name", async () => {
  await open("play/trainer");
  await page.locator(".shelf .tile").first().waitFor();
  const text = studio.edit("creatures.json", (data) => `${data}\n`).replace('"Loafer"', '"<b>Idler</b>"');
  const pick = (name, text) =>
    page.getByLabel("Load data").setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  await pick("cut.json", text.slice(0, 5000));
  await page.locator(".problem", { hasText: /cut\.json.*cut off/ }).waitFor();
  await pick("mine.json", text + " ".repeat(2 << 20));
  await recruit("<b>Idler</b>");
  await button("Battle").click();
  await region("Near side").getByText("<b>Idler</b>").waitFor();
});

test("the mind panel shows scenario scores, beliefs and the lottery as bars", async () => {
  await open("watch/trainer");
  await page.locator(".lottery section", { hasText: "Scenario scores" }).locator(".measured").first().waitFor();
  await page.locator(".lottery section", { hasText: "What it believes" }).getByText("not seen").first().waitFor();
  await region("strategy").locator(".ticket.won").waitFor();
  await region("strategy").getByText("can('baiting')").waitFor();
});

const teamNames = () => page.locator(".yours .tile b").allInnerTexts();
const drawn = () =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

test("Shuffle replaces the three in sight, and keeps the three that only a tournament shows", async () => {
  await open("play/trainer");
  const show = async (format, size) => {
    await page.getByLabel("Format").selectOption(format);
    await page.waitForFunction((size) => document.querySelectorAll(".yours .tile").length === size, size);
    return teamNames();
  };
  const before = await show("tournament", 6);
  await show("single", 3);
  await button("Shuffle").click();
  const after = await show("tournament", 6);
  assert.deepEqual([after.slice(3), new Set(after).size], [before.slice(3), 6]);
  assert.notDeepEqual(after.slice(0, 3), before.slice(0, 3));
});

test("the builder never gives a creature one move twice, and keeps a typed level when an IV changes", async () => {
  await open("play/trainer");
  await recruit("Drippet");
  const [first, second] = [page.getByLabel("Charged move", { exact: true }), page.getByLabel("Second charged move")];
  const [one, other] = [await first.inputValue(), await second.inputValue()];
  await second.selectOption(one);
  await drawn();
  assert.deepEqual([await first.inputValue(), await second.inputValue()], [other, one]);
  await second.selectOption("");
  await second.locator(`option[value="${other}"]`).waitFor({ state: "detached" });

  const type = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Tab");
    await drawn();
    return page.getByLabel("Level").inputValue();
  };
  const best = await page.getByLabel("Level").inputValue();
  assert.ok(Number(await type("Attack", "15")) < Number(best));
  await type("Level", "12");
  assert.equal(await type("Attack", "3"), "12");
});

test("a creature cannot join a team that has its shadow, but can take its place", async () => {
  studio = await openStudio(browser, "trainer");
  page = studio.page;
  studio.edit("creatures.json", (text) => {
    const data = JSON.parse(text);
    const plain = data.creatures.find(({ speciesId }) => speciesId === "drippet");
    data.creatures.push({ ...plain, speciesId: "drippet_shadow", speciesName: "Gloomet", tags: ["shadow"] });
    return JSON.stringify(data);
  });
  await studio.go("play/trainer");
  await recruit("Drippet", "Loafer");
  await page.getByLabel("Search").fill("Gloomet");
  const shadow = page.locator(".shelf .tile", { hasText: "Gloomet" });
  assert.ok(await shadow.isDisabled());
  await page.locator(".yours .tile").first().click();
  await shadow.click();
  await page.locator(".yours .tile", { hasText: "Gloomet" }).waitFor();
  assert.ok(!(await teamNames()).includes("Drippet"));
  await Promise.all([scene(({ field }) => field), button("Battle").click()]);
});

test("on a phone, no order lies under the shield prompt, and a tap that runs on from it switches nobody", async () => {
  await open("play/trainer", { width: 380, height: 740 });
  await button("Battle").click();
  await button("4×").click();
  await page.addLocatorHandler(region("Replace"), () => region("Replace").getByRole("button").first().click());
  const shield = region("Shield").getByRole("button", { name: "Shield" });
  await shield.click({ trial: true });
  const [prompt, orders] = [await region("Shield").boundingBox(), await page.getByLabel("Orders").boundingBox()];
  assert.ok(prompt.y + prompt.height <= orders.y + 1);
  const { active } = studio.latest.frame.scene.field.teams[0];
  const { x, y, width, height } = await shield.boundingBox();
  await region("Shield").evaluate((prompt) => {
    const observer = new MutationObserver(() => {
      if (prompt.isConnected) return;
      observer.disconnect();
      document.querySelector(".reserve:enabled").click();
    });
    observer.observe(prompt.parentElement, { childList: true });
  });
  await page.mouse.click(x + width / 2, y + height / 2);
  await region("Shield").waitFor({ state: "detached" });
  await page.mouse.click(x + width / 2, y + height / 2);
  await scene(({ question }) => question === "order");
  const { field } = (await scene(() => true)).scene;
  assert.deepEqual([field.teams[0].active, field.teams[0].shields], [active, 1]);
});

test("a loaded data file and its team outlast a reload and a restart, until it is unloaded", async () => {
  await open("play/trainer");
  const buffer = Buffer.from(studio.read("creatures.json").replace('"Loafer"', '"Idler"'));
  await page.getByLabel("Load data").setInputFiles({ name: "gamemaster.json", mimeType: "application/json", buffer });
  await button("Unload gamemaster.json").waitFor();
  await recruit("Idler");
  const idler = page.locator(".yours .tile", { hasText: "Idler" });
  await idler.waitFor();
  await page.reload();
  await idler.waitFor();
  await studio.restart({ movesPort: true });
  await studio.go("play/trainer");
  await idler.waitFor();

  await button("Unload gamemaster.json").click();
  await page.getByLabel("Load data").waitFor({ state: "attached" });
  await page.reload();
  await page.locator(".shelf .tile", { hasText: "Loafer" }).waitFor();
});
