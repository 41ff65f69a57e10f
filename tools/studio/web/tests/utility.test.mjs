import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const BARKS = `[bark]
question = "What shall I say?"
pick = "best"
inertia = 0.25
"Stop, thief!" = { near = { input = "distance(position, foe)", from = 12, to = 0, high = 9 }, cooldown.seconds = 100 }
"All quiet." = { calm = { input = "jewels", curve = "power", exponent = 2, to = 3, low = 0.1 } }
"Got you!" = { when = "jewels > 3", sure = { input = "awareness", curve = "logistic" } }
`;

test("a guard's curves follow his input, and the debugger explains his cooldowns and his senses", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "heist-"));
  cpSync(new URL("../../../../examples/heist", import.meta.url), folder, { recursive: true });
  writeFileSync(join(folder, "brains/barks.toml"), BARKS);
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
  studio = await openStudio(browser, () => ["--attach", port], { width: 1300, height: 800 });
  const { page } = studio;
  const played = studio.until("frame", ({ end }) => end > 2400);
  await studio.go("attach");
  await played;
  await page.getByLabel("Characters").getByRole("button", { name: "cy/barks.toml", exact: true }).click();
  await page.getByLabel("Time", { exact: true }).fill("2300");
  await studio.shows(2300);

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
