import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { designer } from "./drawing.mjs";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const BARKS = `[bark]
question = "What shall I say?"
pick = "best"
inertia = 0.25
"Stop, thief!" = { near = { input = "distance(position, foe)", from = 12, to = 0, high = 9 }, cooldown.seconds = 100 }
"All quiet." = { calm = { input = "jewels", curve = "power", exponent = 2, to = 3, low = 0.1 } }
"Got you!" = { when = "jewels > 3", sure = { input = "awareness", curve = "logistic" } }
`;

/** The heist with these barks, at a tick when one guard has just spoken. */
async function listenToCy(t, barks) {
  const folder = mkdtempSync(join(tmpdir(), "heist-"));
  cpSync(new URL("../../../../examples/heist", import.meta.url), folder, { recursive: true });
  writeFileSync(join(folder, "brains/barks.toml"), barks);
  const flags = ["--seed", "19", "--studio", "0", "--speed", "50"];
  const game = spawn(join(dirname(BINARY), "heist"), flags, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const browser = await launchBrowser();
  let studio;
  t.after(async () => {
    game.kill();
    await studio?.close().finally(() => browser.close());
    await browser.close();
    rmSync(folder, { recursive: true });
  });
  const port = (await once(createInterface(game.stdout), "line"))[0].split(" ").at(-1);
  studio = await openStudio(browser, (own) => cpSync(folder, own, { recursive: true }) ?? ["--attach", port], {
    width: 1300,
    height: 800,
  });
  const { page } = studio;
  const played = studio.until("frame", ({ end }) => end > 2400);
  await studio.go("attach");
  await played;
  await page.getByLabel("Characters").getByRole("button", { name: "cy/barks.toml", exact: true }).click();
  await page.getByLabel("Time", { exact: true }).fill("2300");
  await studio.shows(2300);
  return studio;
}

test("a guard's curves follow his input, and the debugger explains his cooldowns and his senses", async (t) => {
  const studio = await listenToCy(t, BARKS);
  const { page } = studio;
  await studio.tab("Mind");
  const calm = page.getByRole("figure", { name: "calm: jewels is 1, which gives 0.2" });
  assert.match(await calm.locator(".present").getAttribute("cx"), /^33\.3/);
  assert.equal(await page.getByRole("figure", { name: "sure: awareness was not read" }).locator("circle").count(), 0);
  assert.match(await page.locator(".ticket.won .odds").innerText(), /All quiet\./);
  await page.locator(".ticket.out .cooldown", { hasText: /ready in \d+\.\d s/ }).waitFor();

  await studio.tab("Why");
  await page.getByLabel("Something that it did not do").fill("Stop, thief!");
  await page.getByText(/cooling down, with [\d.]+ s left of 100 s; it would have had weight/).waitFor();
  await studio.tab("Knew");
  await page.getByRole("row", { name: /sight of thief not seen: .* since tick \d+/ }).waitFor();
});

test("dragging a curve changes his chances at once, to those that the engine then gives", async (t) => {
  const barks = `[bark]
floor = "0.1 + 0.1"
"Hm?" = { base = 0.01 } # rare
"All quiet." = { calm = { input = "jewels", curve = "power", exponent = 2, to = 3, low = 0.1 } }
"Who's there?".fear = { input = "jewels", curve = "logistic", from = 3, to = 0 }
"Halt!" = { left = "jewels / 4", near = { input = "jewels", points = [[0, 1], [2, 3]] } }
`;
  const studio = await listenToCy(t, barks);
  const [{ page }, draw] = [studio, designer(studio)];
  await studio.tab("Draw");
  await page.getByLabel("File", { exact: true }).selectOption("brains/barks.toml");
  const shown = async () => (await page.locator(".chance output").allInnerTexts()).map(Number.parseFloat);
  const assertAreThoseOf = (percents, { mind }) =>
    assert.deepEqual(
      percents,
      mind.state.draws[0].tickets.map(({ chance }) => Number((100 * chance).toPrecision(2))),
    );
  await page.locator(".chance output").nth(3).waitFor();
  const before = await shown();
  assertAreThoseOf(before, studio.latest.mind);

  const { x, y } = await page.getByRole("slider", { name: "All quiet. calm, from" }).boundingBox();
  await page.mouse.move(x + 7, y + 7);
  await page.mouse.down();
  await page.mouse.move(x + 7, y - 45, { steps: 3 });
  await page
    .locator(".chance output")
    .nth(1)
    .filter({ hasNotText: `${before[1]}%` })
    .waitFor();
  assert.equal(studio.read("brains/barks.toml"), barks);
  await Promise.all([studio.until("written"), page.mouse.up()]);
  const [, low] = /low = ([\d.]+)/.exec(studio.read("brains/barks.toml"));
  assert.ok(low > 0.5);
  assert.equal(studio.read("brains/barks.toml"), barks.replace("low = 0.1", `low = ${low}`));
  await Promise.all([
    studio.until("written"),
    page.getByRole("slider", { name: "Halt! near, point 2" }).press("ArrowDown"),
  ]);
  await draw.fill("bark Hm? base", "0.3");
  const text = await draw.save("brains/barks.toml");
  assert.match(text, /base = 0.3 } # rare.*\[\[0, 1\], \[2, 2.9\]\]/s);
  const foretold = await shown();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/drawing-weights.png` });

  await page.getByLabel("Time", { exact: true }).fill("2290");
  await studio.shows(2290);
  const isEdited = ({ mind }) => mind?.state.draws[0]?.tickets[0].factors[0].value === 0.3;
  const [mind] = await Promise.all([studio.until("mind", isEdited), studio.press("Fork here")]);
  assertAreThoseOf(foretold, mind);
});
