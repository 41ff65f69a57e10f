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
  await page.addLocatorHandler(region("Shield"), () => button("Take it").click());
  await page.locator(".charged:enabled").first().click();
  await region("Charge").waitFor();
  assert.ok(await fitsTheWidth());
  await page.mouse.move(190, 300);
  await Promise.all([
    scene(({ field }) => field.cues.some(({ side, blow }) => side === 0 && blow?.turns === 0)),
    page.mouse.down(),
  ]);
  await page.mouse.up();
  await page.removeLocatorHandler(region("Shield"));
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
