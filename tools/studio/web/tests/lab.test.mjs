import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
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

const press = (name) => page.getByRole("button", { name, exact: true }).click();

test("a tournament shows the command's ratings with a plot, saves its report, and opens its matches", async () => {
  await studio.go("lab");
  await page.getByLabel("Seeds for each pair").fill("10");
  await press("Run");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save report" }).click(),
  ]);
  const [best] = JSON.parse(
    studio.cunning("tournament", "trainer", "random", "novice", "rival", "elite", "--seeds", "10", "--json"),
  ).ratings;
  await page.getByRole("heading", { name: `${best.brain} rates highest, over 120 matches.` }).waitFor();
  assert.ok(await page.getByRole("img", { name: "Ratings" }).evaluate((image) => image.naturalWidth > 0));
  assert.match(readFileSync(await download.path(), "utf8"), /<svg[\s\S]*lab\.db@/);

  await page.locator(".findings summary").click();
  const [started] = await Promise.all([
    studio.until("started"),
    page.getByRole("link", { name: "seed 3" }).first().click(),
  ]);
  assert.deepEqual([started.game, started.seed, started.length > 0], ["trainer", "3", true]);
  await page.goBack();
  await page.getByRole("img", { name: "Ratings" }).waitFor();
});

test("a long job shows drafts as it goes, and can be stopped", async () => {
  await studio.go("lab");
  await press("calibrate");
  await page.getByLabel("Game").selectOption("deathmatch");
  await page.getByLabel("Rule changes").fill("frag_limit=3");
  await press("Run");
  await page.getByRole("img", { name: "The score at each value" }).waitFor();
  await page
    .getByRole("status")
    .getByText(/[1-9]\d* matches/)
    .waitFor();
  await press("Stop");
  await page.getByText("run it again to resume").waitFor();
});

test("a form follows the choice of a game at once, so that what is typed next is for that game", async () => {
  await studio.go("lab");
  const shown = await page.getByLabel("Game").evaluate(async (choice) => {
    window.requestAnimationFrame = () => 0;
    choice.value = "deathmatch";
    choice.dispatchEvent(new Event("change"));
    await new Promise((resolve) => setTimeout(resolve));
    return document.getElementById("lab-set").value;
  });
  assert.equal(shown, "frag_limit=3");
});

test("a mistake in a job or an experiment is shown with its place", async () => {
  await studio.go("lab");
  await press("compare");
  await page.getByLabel("Against").fill("<i>elit</i>");
  await press("Run");
  await page.getByText("<i>elit</i>").first().waitFor();
  await page.getByLabel("First seed").fill("many");
  await press("Run");
  await page.getByText("“First seed” needs a whole number").waitFor();

  await press("experiment");
  const field = page.getByLabel("The experiment");
  const text = await field.inputValue();
  await field.fill(text.replace("{brain}", "{brian}"));
  await press("Run");
  await page.getByText("experiment:4:").waitFor();
  await field.fill(text);
  await press("Run");
  await page.getByRole("cell", { name: "brain=novice" }).waitFor();
});

test("a saved report links to the studio that made it, without its token, and the links open", async () => {
  await studio.go("lab");
  await page.getByLabel("Seeds for each pair").fill("2");
  await press("Run");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save report" }).click(),
  ]);
  const [report, { origin, searchParams }] = [readFileSync(await download.path(), "utf8"), studio.address()];
  const links = [...report.matchAll(/href="([^"]*)"/g)].map((found) => found[1]);
  assert.equal(links.length, 24);
  assert.ok(links.every((link) => link.startsWith(`${origin}/#/replay/`)));
  assert.ok(!report.includes(searchParams.get("token")) && !report.includes(studio.folder));
  await Promise.all([studio.until("started", ({ game }) => game === "trainer"), page.goto(links[0])]);
});

/** Its first study is over at once, and its second takes minutes. */
const LONG_EXPERIMENT = `game = "deathmatch"
[[study]]
seats = ["scripted"]
set = ["minutes=0.1"]
repeats = 2
[[study]]
seats = ["scripted"]
repeats = 5000`;

for (const [how, end, told] of [
  ["stopped", () => press("Stop"), "You stopped this job before it finished."],
  ["cut off by a restart", () => studio.restart(), "The studio stopped before this job finished."],
])
  test(`an experiment that is ${how} says so, claims only what it played, and can be resumed`, async () => {
    await studio.go("lab");
    await press("experiment");
    await page.getByLabel("The experiment").fill(LONG_EXPERIMENT);
    await press("Run");
    const headline = page.getByRole("heading", { name: "Draft 2 of 5002 matches of deathmatch, so far." });
    await headline.waitFor();
    await end();
    await page.getByRole("alert").getByText(told).waitFor();
    await headline.waitFor();
    assert.equal(await page.getByRole("link", { name: "Save report" }).count(), 0);
    await press("Resume");
    await page.getByRole("status").getByText("of 5002 matches").waitFor();
  });

test("every form of every game runs as it first appears", async () => {
  await studio.go("lab");
  let runs = 0;
  for (const game of ["brawler", "trainer", "rts", "deathmatch", "dungeon"]) {
    await page.getByLabel("Game").selectOption(game);
    for (const kind of ["tournament", "compare", "calibrate", "balance", "experiment"]) {
      await press(kind);
      await page.getByRole("button", { name: kind, pressed: true }).waitFor();
      if (game === "dungeon" && kind === "calibrate") {
        await page.getByText("nothing to calibrate").waitFor();
        assert.ok(await page.getByRole("button", { name: "Run" }).isDisabled());
        continue;
      }
      const run = ++runs;
      await press("Run");
      // A job checks all that it was given before it plays a match.
      const said = (type) => (studio.latest[type]?.run === run ? studio.latest[type] : undefined);
      while (!(said("labProgress") ?? said("labReport") ?? said("labFailed"))) await page.waitForTimeout(50);
      assert.equal(said("labFailed"), undefined, `${kind} of ${game}`);
    }
  }
});

test("the form outlasts a reload, until it is reset", async () => {
  await studio.go("lab");
  await page.getByLabel("Game").selectOption("rts");
  await press("compare");
  const usual = await page.getByLabel("Against").inputValue();
  await page.getByLabel("Against").fill("boom");
  await page.reload();
  assert.equal(await page.getByLabel("Against").inputValue(), "boom");
  await press("Reset");
  await page.getByRole("button", { name: "Reset", disabled: true }).waitFor();
  assert.equal(await page.getByLabel("Against").inputValue(), usual);
});

test("on a phone, Run brings the results into sight", async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  await studio.go("lab");
  await page.getByLabel("Seeds for each pair").fill("2");
  await press("Run");
  await page.getByRole("link", { name: "Save report" }).waitFor();
  const { y, height } = await page.getByRole("heading", { name: "rates highest" }).boundingBox();
  assert.ok(y > 0 && y + height < 400, `the headline is at ${y}`);
});

test("the adaptive opponent weakens after a loss, heeds the wanted rate, and remembers the player", async () => {
  studio.edit("deathmatch.toml", (text) =>
    text.replace("frag_limit = 25", "frag_limit = 1").replace("health = 100", "health = 5"),
  );
  const skillAfter = async (button) => {
    const [{ seats }] = await Promise.all([studio.until("started", ({ person }) => person === 0), press(button)]);
    return Number(/^scripted:skill=(.+)$/.exec(seats[1])[1]);
  };
  await studio.go("play/deathmatch");
  await page.getByLabel("Opponents").selectOption("adaptive");
  await page.getByLabel("How many").selectOption("1");
  const even = await skillAfter("Fight");
  await page.reload();
  await page.getByLabel("Your wins (not rated yet)").selectOption("25%");
  const first = await skillAfter("Fight");
  assert.ok(first > even);

  const told = await page.locator(".rating-change").innerText();
  const [, before, after, next] = /(\d+) → (\d+).*skill (\d+(?:\.\d+)?)/s.exec(told).map(Number);
  const isDrawn = studio.latest.frame.outcome.winner === null;
  assert.ok(isDrawn ? after > before && next > first : after < before && next < first, `${first}, and ${told}`);
  await page.reload();
  await page.getByLabel(`Your wins (rated ${after})`).waitFor();
  assert.ok(Math.abs((await skillAfter("Fight")) - next) <= 0.005);
});

test("the RTS and the trainer seat an adaptive opponent too, and one's page never gets the other's frames", async () => {
  await studio.go("play/rts");
  await page.getByLabel("Opponent").selectOption("adaptive");
  const [rts] = await Promise.all([studio.until("started", ({ person }) => person === 0), press("Begin")]);
  assert.match(rts.seats.join(), /^person,bdi:skill=0\.\d+$/);
  await studio.until("frame", ({ tick }) => tick > 5);

  await studio.go("play/trainer");
  await page.getByText("Your team").waitFor();
  const adapted = studio.until("started", ({ seats }) => seats[1].startsWith("tuned:level="));
  const [even] = await Promise.all([adapted, page.getByLabel("Opponent").selectOption("adaptive")]);
  const [harder] = await Promise.all([studio.until("started"), page.getByLabel("Your wins").selectOption("25%")]);
  const level = ({ seats }) => Number(seats[1].split("=")[1]);
  assert.ok(level(harder) > level(even), `${even.seats} and then ${harder.seats}`);
});

test("the folder's own program is measured once Run is pressed with its command shown", async () => {
  cpSync(new URL("../../../cli/tests/inputs/heist", import.meta.url), studio.folder, { recursive: true });
  await studio.go("lab");
  await page.getByLabel("Game").selectOption("heist (this folder)");
  await page.getByText('["node","game.mjs"]').waitFor();
  assert.ok(!existsSync(join(studio.folder, "starts.log")));
  await page.getByLabel("Brains", { exact: true }).fill("sneaky\nbold\nwatch");
  for (const [job, headline] of [
    ["calibrate", /^watch:skill=0\.\d+ scores .* against sneaky/],
    ["experiment", /^40 matches of heist/],
    ["tournament", /^bold rates highest/],
  ]) {
    await press(job);
    await press("Run");
    await page.getByRole("heading", { name: headline }).waitFor();
  }
  await page.locator(".findings summary").click();
  await page.getByRole("cell", { name: "seed 3", exact: true }).first().waitFor();
  assert.equal(await page.getByRole("link", { name: "seed 3" }).count(), 0);
});
